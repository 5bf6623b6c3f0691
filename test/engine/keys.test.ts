import { describe, expect, test } from "vitest";
import { findingsOf } from "../support/judge.ts";
import { change, configMap, definitionOf, moduleWith, pod, profileWith, resource } from "../support/objects.ts";

/** As text, since an object literal would take `__proto__` for its prototype. */
const withKey = (key, value) => JSON.stringify(value).replaceAll("KEY", key);

const definition = change(definitionOf("example.com", "Widget", "Namespaced", "v1"), {
  "spec.versions[0].schema.openAPIV3Schema": {
    type: "object",
    properties: {
      spec: { type: "object", required: ["KEY"], properties: { KEY: { type: "integer" } } },
      defaulted: { type: "object", properties: { KEY: { type: "integer", default: 1 } } },
      closed: { type: "object" },
    },
  },
});

describe.each(["plain", "__proto__", "constructor", "toString", "hasOwnProperty"])("the key %s", (key) => {
  const found = (object, inputs = {}, modules) =>
    findingsOf(withKey(key, object), {
      ...Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, withKey(key, value)])),
      modules,
    }).map((text) => text.replaceAll(key, "KEY"));
  const rule = (rest, spec) => ({ policy: moduleWith([{ name: "rule", each: "ConfigMap", ...rest }], spec) });
  const holding = change(configMap, { "data.KEY": "x" });
  const widget = (rest) => resource("example.com/v1", "Widget", "one", rest);

  test("is an unknown field of a type", () => {
    expect(found(change(pod, { "spec.KEY": { hostPID: true } }))).toEqual(["deny kubernetes/unknown-field spec.KEY"]);
  });

  test("is checked as a key of a map", () => {
    expect(found(holding)).toEqual([]);
    expect(found(change(configMap, { "data.KEY": 1 }))).toEqual(["deny kubernetes/wrong-type data.KEY"]);
  });

  test("is read from YAML", () => {
    const text = `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  ${key}: 1\n`;
    expect(findingsOf(text)).toEqual([`deny kubernetes/wrong-type data.${key}`]);
  });

  test.each([
    { require: "has(self.data.KEY)" },
    { require: "'KEY' in self.data" },
    { require: "self.data.?KEY.hasValue()" },
    { require: "self.data.exists(name, name == 'KEY')" },
    { require: "self.data.transformMap(k, v, v)[?'KEY'].hasValue()" },
    { require: "{'matchLabels': {'KEY': 'x'}}.selects(self.data)" },
    { fields: { "data.KEY": { required: true } } },
  ])("is there for %j only when it is written", (check) => {
    expect([found(holding, rule(check)).length, found(configMap, rule(check)).length]).toEqual([0, 1]);
  });

  test("is compared with the earlier version", () => {
    const frozen = (object) => change(object, { immutable: true });
    expect(found(frozen(holding), { previous: frozen(holding) })).toEqual([]);
    expect(found(frozen(holding), { previous: frozen(configMap) })).toHaveLength(1);
  });

  test("is a property of a custom resource", () => {
    const facts = { facts: definition };
    const defaulted = rule({ each: "example.com/Widget", require: "self.defaulted.KEY == 1" });
    expect(found(widget({ spec: { KEY: 1 }, defaulted: {} }), { ...facts, ...defaulted })).toEqual([]);
    expect(found(widget({ spec: { KEY: "x" } }), facts)).toEqual(["deny kubernetes/wrong-type spec.KEY"]);
    expect(found(widget({ spec: {} }), facts)).toMatchObject([expect.stringMatching(/^deny .* spec.KEY$/)]);
    expect(found(widget({ closed: { KEY: 1 } }), facts)).toEqual(["deny kubernetes/unknown-field closed.KEY"]);
  });

  test("is a key of a parameter", () => {
    const { policy } = rule(
      { require: "params.names.KEY == 2" },
      { params: { names: { type: "object", additionalProperties: { type: "integer" }, default: {} } } },
    );
    const profile = profileWith({ modules: [{ use: "own", params: { names: { KEY: 2 } } }] });
    expect(findingsOf(configMap, { policy: [withKey(key, policy), withKey(key, profile)] })).toEqual([]);
  });

  test("is no obstacle in a mapping that stands where text should", () => {
    const odd = { KEY: 1 };
    const annotated = { "metadata.annotations": { a: odd }, "metadata.labels": { a: odd } };
    const object = change(pod, {
      ...annotated,
      "spec.containers[0].name": odd,
      "spec.terminationGracePeriodSeconds": odd,
    });
    const findings = found(object, { previous: object }, "kubernetes,references,high-availability");
    expect(findings.filter((text) => text.includes("wrong-type"))).toHaveLength(4);
  });

  test("is a kind like any other", () => {
    expect(found(resource("example.com/v1", "KEY", "one"))).toEqual([]);
    expect(found(resource("v1", "KEY", "one"))).toHaveLength(1);
  });
});
