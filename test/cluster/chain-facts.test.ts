import { expect, test } from "vitest";
import { validating } from "../support/admission-policies.ts";
import { eventually } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { change, configMap, definitionOf, deployment, resource } from "../support/objects.ts";

const MARKER = "marker-5c20e1";
const guarded = await guardedCluster({
  profile: { modules: [{ use: "admission-chain" }, { use: "pod-security-baseline" }] },
  existing: [
    change(configMap, { "data.note": MARKER }),
    resource("v1", "ResourceQuota", "budget", { spec: { hard: { "limits.cpu": "1", "limits.memory": "1Gi" } } }),
    resource("v1", "LimitRange", "defaults", { spec: { limits: [{ type: "Container", default: { cpu: "1" } }] } }),
    ...validating("mode", "deployments", "params.data.mode == 'safe' || object.metadata.name != 'web'", {
      paramKind: { apiVersion: "v1", kind: "ConfigMap" },
      binding: { paramRef: { name: "settings", namespace: "default", parameterNotFoundAction: "Deny" } },
    }),
  ],
});

async function inCi() {
  const { results, notes = [] } = (await guarded.call("POST", "/v1/evaluate?cluster=east", deployment)).body;
  return [...results[0].findings.map(({ rule }) => rule).sort(), ...results[0].skipped, ...notes];
}

const FOUND = ["admission-chain/quota-demands", "mode/validation-1"];

test("CI is judged by the quotas, LimitRanges, policies and parameters that the agent gathers", async () => {
  await expect.poll(inCi, { timeout: 60_000, interval: 500 }).toEqual(FOUND);
  const stored = (await guarded.call("GET", "/v1/export")).body;
  expect(stored).not.toContain(MARKER);
  expect(guarded.agent.log()).not.toMatch(/forbidden|Warning/);
});

test("a policy engine that comes later is followed with no new installation", async () => {
  await guarded.apply(
    change(definitionOf("policies.kyverno.io", "ValidatingPolicy", "Cluster", "v1"), {
      "metadata.name": "validatingpolicies.policies.kyverno.io",
      "spec.names.plural": "validatingpolicies",
    }),
  );
  const { matchConstraints, validations } = validating("never", "deployments", "false")[0].spec;
  const spec = { matchConstraints, validations, validationActions: ["Deny"] };
  await eventually(
    async () =>
      (await guarded.apply(resource("policies.kyverno.io/v1", "ValidatingPolicy", "never", { spec }))).status === 0,
  );
  await expect.poll(inCi, { timeout: 60_000, interval: 500 }).toEqual([...FOUND, "never/validation-1"]);
});
