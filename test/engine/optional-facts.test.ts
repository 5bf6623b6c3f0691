import { describe, expect, test } from "vitest";
import { ClusterFacts } from "../../src/engine/cluster-facts.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { factNeeds } from "../../src/engine/fact-needs.ts";
import { requestNeeds } from "../../src/engine/request-needs.ts";
import { Catalog } from "../../src/kubernetes/kinds.ts";
import { Source } from "../../src/manifest/source.ts";
import { inlineBundle } from "../../src/policy/built-in.ts";
import { select } from "../../src/policy/selection.ts";
import { sources } from "../support/judge.ts";
import { change, moduleWith, profileWith, resource } from "../support/objects.ts";

const reader = (key, name = "settings") =>
  resource("v1", "Pod", "web", {
    spec: {
      containers: [{ name: "web", image: "web:1", env: [{ name: "A", valueFrom: { secretKeyRef: { name, key } } }] }],
    },
  });
const secret = (key, name = "settings") => resource("v1", "Secret", name, { stringData: { [key]: "a" } });
const selecting = (policy = [], choice = {}) =>
  select(choice, { inline: inlineBundle(sources("policy.yaml", policy)) });

/** `files` holds objects by file name. Gives each finding as `file rule`, and each skip as `rule reason`. */
function judged(files, { policy, modules, facts, ...rest } = {}) {
  const { results } = evaluate({
    manifests: Object.entries(files).map(
      ([name, objects]) => new Source(name, objects.map((each) => JSON.stringify(each)).join("\n")),
    ),
    facts: sources("facts.yaml", facts),
    selection: selecting(policy, { modules }),
    now: new Date(),
    ...rest,
  });
  return results.flatMap(({ file, findings, skipped }) => [
    ...findings.map(({ rule }) => `${file} ${rule}`),
    ...skipped.filter(({ reason }) => reason !== "no-schema").map(({ rule, reason }) => `${rule} ${reason}`),
  ]);
}

const whole = { name: "live", complete: true };
const WRONG_KEY = "app.yaml workload-wiring/secret-key";
const MISSING = "app.yaml missing-objects/secret";

describe("which manifests are compared", () => {
  test("those of other folders, while nothing is defined twice", () => {
    expect(judged({ "app.yaml": [reader("a")], "base/secret.yaml": [secret("b")] })).toEqual([WRONG_KEY]);
  });

  const twoClusters = {
    "test/app.yaml": [reader("a")],
    "test/secret.yaml": [secret("a")],
    "live/app.yaml": [reader("c")],
    "live/secret.yaml": [secret("b")],
  };

  test("only those of one folder, when two define the same object", () => {
    expect(judged(twoClusters)).toEqual(["live/app.yaml workload-wiring/secret-key"]);
  });

  test("only those of one file, when a folder does", () => {
    expect(judged({ "test.yaml": [reader("a"), secret("a")], "live.yaml": [reader("b"), secret("b")] })).toEqual([]);
  });

  test("all of an environment, where the later copy counts", () => {
    expect(judged(twoClusters, { environment: whole })).toHaveLength(2);
  });
});

describe("a value that is still to come in the other object", () => {
  const withUnknown = (unknown, pod = reader("a")) =>
    judged(
      { "app.yaml": [pod, secret("b")] },
      { environment: whole, unknowns: new Map([[1, [{ reason: "needs-rendering", message: "Later.", ...unknown }]]]) },
    );

  test("does not matter in a field that is not read", () => {
    expect(withUnknown({ path: ["stringData", "b"] })).toEqual([WRONG_KEY]);
  });

  test("skips the rule in one that is", () => {
    expect(withUnknown({ path: ["stringData", "b"], atKey: true })).toEqual([
      "workload-wiring/secret-key needs-rendering",
    ]);
  });

  test("keeps another from counting as missing, when it is the name", () => {
    expect(withUnknown({ path: ["metadata", "name"] }, reader("a", "other"))).toEqual([]);
    expect(withUnknown({ path: ["stringData", "b"] }, reader("a", "other"))).toEqual([MISSING]);
  });

  test("a patch contradicts nothing", () => {
    const unknowns = new Map([[1, [{ path: [], isPartial: true, reason: "needs-rendering", message: "A patch." }]]]);
    expect(judged({ "app.yaml": [reader("a"), secret("b")] }, { unknowns })).toEqual([]);
  });
});

describe("an absent object", () => {
  const files = { "app.yaml": [reader("a")] };
  const partial = { name: "live", complete: false };

  test.each([
    ["loose files", {}, []],
    ["loose facts", { facts: secret("a", "other") }, []],
    ["an environment that was not rendered whole", { environment: partial }, []],
    ["one with a snapshot", { environment: partial, facts: secret("a", "other") }, [MISSING]],
    ["one whose snapshot has it", { environment: partial, facts: secret("a") }, []],
    ["a whole one", { environment: whole }, [MISSING]],
    [
      "references, which speaks alone",
      { environment: whole, modules: "missing-objects,references" },
      ["app.yaml references/secret"],
    ],
  ])("with %s", (_, options, findings) => {
    expect(judged(files, options)).toEqual(findings);
  });

  const database = resource("example.com/v1", "Database", "db", { spec: { login: "settings" } });
  const creating = (entry) => moduleWith([], { creates: [{ by: "example.com/Database", ...entry }] });
  const withDatabase = (entry, object = database) =>
    judged({ "app.yaml": [reader("a"), object] }, { environment: whole, policy: creating(entry) });

  test("a module says what its own kinds create", () => {
    const named = { kind: "Secret", names: "[self.spec.login]" };
    expect(withDatabase(named)).toEqual([]);
    expect(withDatabase({ ...named, keys: "['user']" })).toEqual([WRONG_KEY]);
    expect(withDatabase(named, change(database, { "spec.login": "other" }))).toEqual([MISSING]);
    expect(withDatabase({ ...named, when: "false" })).toEqual([MISSING]);
    expect(withDatabase({})).toEqual([MISSING]);
  });

  test("a creator whose expression fails may create anything", () => {
    expect(withDatabase({ kind: "Secret", names: "[self.spec.absent]" })).toEqual([]);
  });

  test.each([
    [{ kind: "Secret", names: "'one'" }, "Expected list"],
    [{ kind: "Secrt" }, 'Did you mean "Secret"'],
    [{ names: "['a']" }, "Give the kind"],
  ])("%j is refused", (entry, message) => {
    expect(() => selecting(creating(entry))).toThrow(message);
  });
});

describe("a cluster", () => {
  const mirroring = profileWith({ modules: [{ use: "workload-wiring", mirrorFacts: true }] });
  const clusterUntil = (freshUntil) =>
    ClusterFacts.of(
      [change(secret("b"), { "metadata.namespace": "default" })],
      [{ kind: "core/Secret", namespace: "", freshUntil }],
    );
  const resourcesFor = (selection) => requestNeeds(selection, new Catalog()).flatMap(({ resources }) => resources);

  test("is asked for no more facts by the default profile than before it compared objects", () => {
    const earlier = selecting([], { modules: "kubernetes,admission-chain,node-maintenance" });
    expect(factNeeds(selecting())).toEqual(factNeeds(earlier));
    expect(resourcesFor(selecting())).toContain("roles");
    for (const unwanted of ["secrets", "serviceaccounts", "*"])
      expect(resourcesFor(selecting())).not.toContain(unwanted);
  });

  test("is asked for them by a profile that says so", () => {
    expect(factNeeds(selecting(mirroring))).toContainEqual({ kind: "core/Secret", namespace: "" });
    expect(resourcesFor(selecting(mirroring))).toContain("serviceaccounts");
  });

  test("has a say only then, however stale it is", () => {
    const files = { "app.yaml": [reader("a")] };
    expect(judged(files, { cluster: clusterUntil(Infinity) })).toEqual([]);
    expect(judged(files, { cluster: clusterUntil(0) })).toEqual([]);
    expect(judged(files, { cluster: clusterUntil(Infinity), policy: mirroring })).toEqual([WRONG_KEY]);
    expect(judged(files, { cluster: clusterUntil(0), policy: mirroring })).toEqual([
      "workload-wiring/secret-key stale-facts",
    ]);
  });
});

test("needs names an optional entry", () => {
  const policy = moduleWith([{ name: "rule", each: "Pod", needs: "nodes", require: "true" }], {
    facts: { nodes: { kind: "Node" } },
  });
  expect(() => selecting(policy)).toThrow('"nodes" is no optional entry of facts');
});
