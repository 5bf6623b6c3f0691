import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/library/index.ts";
import { findingsOf, resultOf, verdictOn } from "../support/judge.ts";
import { moduleWith, privilegedPod } from "../support/objects.ts";

const profile = (name, spec) => ({ apiVersion: "kubeverdict/v1", kind: "Profile", metadata: { name }, spec });
const namesIn = (options) => verdictOn(privilegedPod, options).modules.map(({ name }) => name);

const limits = moduleWith([
  { name: "size", each: "ConfigMap", require: "size(self.data) <= params.most + params.spare" },
]);
limits.spec.params = { most: { type: "integer", default: 0 }, spare: { type: "integer", default: 0 } };
const twoKeysIn = (namespace) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "a", namespace },
  data: { a: "", b: "" },
});

describe("a list of modules", () => {
  test("adds to the profile when each has a plus", () => {
    expect(namesIn({ modules: "+pod-security-baseline, +references" })).toEqual([
      ...namesIn({}),
      "pod-security-baseline",
      "references",
    ]);
  });

  test("replaces it otherwise, and says when the server's checks are gone", async () => {
    const { modules, notes } = await evaluate(privilegedPod, { modules: "runnable,+references" });
    expect(modules.map(({ name }) => name)).toEqual(["runnable", "references"]);
    expect(notes).toEqual([expect.stringContaining("leaves out kubernetes")]);
    expect((await evaluate(privilegedPod, { modules: "+references" })).notes).toBeUndefined();
  });
});

describe("a profile that extends", () => {
  test("the default has its modules", () => {
    const policy = profile("own", { extends: "default", modules: [{ use: "references" }] });
    expect(namesIn({ policy }).sort()).toEqual([...namesIn({}), "references"].sort());
  });

  test("another keeps the settings that it does not change", () => {
    const base = profile("base", {
      kubernetes: "1.31",
      modules: [{ use: "own", action: "warn", params: { most: 1 } }],
    });
    const judged = (params) =>
      verdictOn(twoKeysIn("shop"), {
        policy: [limits, profile("live", { extends: "base", modules: [{ use: "own", params }] }), base],
      });
    expect(judged({ spare: 0 })).toMatchObject({ verdict: "warn", kubernetes: "1.31", profile: { name: "live" } });
    expect(judged({ spare: 1 }).verdict).toBe("allow");
  });

  test.each([
    [[profile("a", { extends: "defualt" })], /no profile "defualt" to extend. Did you mean "default"/],
    [[profile("a", { extends: "a" })], /no profile "a" to extend/],
    [[profile("a", { extends: "b" }), profile("b", { extends: "a" })], /extend each other/],
    [
      [profile("a", { extends: "b" }), profile("b", { extends: "c" }), profile("c", { extends: "b" })],
      /no profile "b"/,
    ],
    [[profile("a", { modules: [] }), profile("b", { modules: [] })], /Only one Profile/],
    [[profile("a", {})], /modules/],
  ])("is refused when its base is unclear: %#", (policy, message) =>
    expect(() => namesIn({ policy })).toThrow(message),
  );
});

describe("the params of an override", () => {
  const policyWith = (...overrides) => [
    limits,
    profile("live", { modules: [{ use: "own", params: { most: 1 }, overrides }] }),
  ];

  test("hold in its namespaces, beside the module's", () => {
    const policy = policyWith({ namespaces: ["team-*"], params: { spare: 1 } });
    expect(["team-a", "shop"].map((name) => findingsOf(twoKeysIn(name), { policy }))).toEqual([[], ["deny own/size"]]);
  });

  test("need the Namespace when they go by its labels", () => {
    const policy = policyWith({ namespaceSelector: { matchLabels: { size: "large" } }, params: { most: 2 } });
    const labelled = (size) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels: { size } } });
    const judged = (facts) => resultOf(twoKeysIn("shop"), { policy, facts });
    expect(["large", "small"].map((size) => judged(labelled(size)).verdict)).toEqual(["allow", "deny"]);
    expect(judged()).toMatchObject({ findings: [], skipped: [{ rule: "own/size", reason: "no-facts" }] });
  });

  test.each([
    [{ params: { most: "many" } }, /Parameter most of own/],
    [{ params: { most: 2 }, rules: ["size"] }, /leave out rules/],
    [{}, /give an action or params/],
  ])("are checked: %j", (override, message) =>
    expect(() => namesIn({ policy: policyWith({ namespaces: ["a"], ...override }) })).toThrow(message),
  );
});
