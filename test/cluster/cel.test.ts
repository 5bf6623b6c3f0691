import { afterAll, beforeAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { PolicyError } from "../../src/policy/errors.ts";
import { mostRepeats, repeating, SERVER_COSTS, SERVER_TYPES, SERVER_VALUES } from "../cel/server-cases.ts";
import { cases } from "../cel/spec-cases.ts";
import { eventually } from "../support/cluster.ts";
import { resultOf } from "../support/judge.ts";
import { resource } from "../support/objects.ts";

const GROUP = "admissionregistration.k8s.io/v1";
const POLICIES = `/apis/${GROUP}/validatingadmissionpolicies`;
const BINDINGS = `/apis/${GROUP}/validatingadmissionpolicybindings`;

/** A policy that denies one ConfigMap with the expression's value as its message, or with "failed". */
function probe(expression: string, index: number) {
  const name = `case-${index}`;
  const rule = {
    apiGroups: [""],
    apiVersions: ["v1"],
    operations: ["CREATE"],
    resources: ["configmaps"],
    resourceNames: [name],
  };
  const messageExpression = "'value ' + strings.quote('%s'.format([dyn(variables.result)]))";
  const spec = {
    matchConstraints: { resourceRules: [rule] },
    variables: [{ name: "result", expression }],
    validations: [{ expression: "false", message: "failed", messageExpression }],
  };
  return {
    expression,
    policy: resource(GROUP, "ValidatingAdmissionPolicy", name, { spec }),
    binding: resource(GROUP, "ValidatingAdmissionPolicyBinding", name, {
      spec: { policyName: name, validationActions: ["Deny"] },
    }),
    object: resource("v1", "ConfigMap", name),
  };
}

/** The server folds constants, and so refuses some expressions that could only fail. */
const isError = (answer: string) => answer === "failed" || answer === "refused";

/** It refuses a constant index of a type that no key has. We find that out only if the index is reached. */
const INDEXES_BY_NON_KEY = /\[(dyn\(b''\)|null)\]/;

let cluster: Cluster;
beforeAll(async () => {
  cluster = await Cluster.start({ version: "1.34.3" });
});
afterAll(() => cluster?.stop());

function ourAnswer({ policy, object }): string {
  try {
    return resultOf(object, { policy, modules: "", kubernetes: "1.34" }).findings[0].message;
  } catch (error) {
    if (error instanceof PolicyError) return "refused";
    throw error;
  }
}

async function serverAnswer({ object }): Promise<string> {
  const { status, body } = await cluster.send("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", object);
  return status === 201 ? "refused" : String(body.message).replace(/^.*? denied request: /, "");
}

test("each expression of the CEL specification gives what a real server gives", async () => {
  const expressions = new Set(
    cases.filter(({ spec }) => !spec.bindings && !INDEXES_BY_NON_KEY.test(spec.expr)).map(({ spec }) => spec.expr),
  );
  const probes = [...expressions, ...SERVER_VALUES.map(([expression]) => expression), "'the last'"].map(probe);
  for (const { policy, binding } of probes) {
    if ((await cluster.send("POST", POLICIES, policy)).status === 201) await cluster.send("POST", BINDINGS, binding);
  }
  await eventually(async () => (await serverAnswer(probes.at(-1))) !== "refused");
  const disagreements = [];
  for (const each of probes) {
    const [ours, server] = [ourAnswer(each), await serverAnswer(each)];
    if (ours !== server && !(isError(ours) && isError(server)))
      disagreements.push(`${each.expression}: ours ${ours}, server ${server}`);
  }
  expect(disagreements).toEqual([]);
});

async function isStored(crd): Promise<boolean> {
  const { status } = await cluster.send(
    "POST",
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?dryRun=All",
    crd,
  );
  return status === 201;
}

test.each(SERVER_TYPES)("a real server judges the types of %s as the unit tests say", async (rule, refusal) => {
  expect(await isStored(repeating(rule))).toBe(refusal === undefined);
});

test.each(SERVER_COSTS)("a real server estimates %s at %d", async (rule, cost) => {
  expect(await isStored(repeating(rule, mostRepeats(cost)))).toBe(true);
  expect(await isStored(repeating(rule, mostRepeats(cost) + 1))).toBe(false);
});
