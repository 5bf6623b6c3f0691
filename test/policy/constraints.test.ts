import { expect, test } from "vitest";
import { resultOf } from "../support/judge.ts";
import { change, moduleWith, pod } from "../support/objects.ts";

const messages = (fields, changes, previous) => {
  const policy = moduleWith([{ name: "rule", each: "PodSpec", fields }]);
  return resultOf(change(pod, changes), { modules: "", policy, previous }).findings.map(({ message }) => message);
};

test.each([
  [{ nodeName: { required: true } }, { "spec.nodeName": "a" }, { "spec.nodeName": "" }, "nodeName is required."],
  [{ nodeName: { forbidden: true } }, {}, { "spec.nodeName": "a" }, "nodeName is not allowed here."],
  [
    { dnsPolicy: { enum: ["ClusterFirst"] } },
    {},
    { "spec.dnsPolicy": "clusterFirst" },
    'dnsPolicy cannot be "clusterFirst". Did you mean "ClusterFirst"?',
  ],
  [
    { priority: { min: 0, max: 9 } },
    { "spec.priority": 9 },
    { "spec.priority": 10 },
    "priority is 10, but must be from 0 to 9.",
  ],
  [
    { hostname: { maxSize: 2 } },
    { "spec.hostname": "é" },
    { "spec.hostname": "éa" },
    "hostname has 3 bytes, but must have at most 2.",
  ],
  [
    { "hostname, subdomain": { format: "dns-label" } },
    { "spec.hostname": "a" },
    { "spec.subdomain": "A" },
    '"A" is not a DNS label.',
  ],
  [
    { nodeSelector: { keyFormat: "qualified-name" } },
    { "spec.nodeSelector.a": "" },
    { "spec.nodeSelector.a-": "" },
    'The key "a-" is not a qualified name.',
  ],
  [
    { "containers[].image": { pattern: ":" } },
    {},
    { "spec.containers[0].image": "nginx" },
    '"nginx" is not in the required form.',
  ],
  [
    { containers: { unique: "name" } },
    {},
    { "spec.containers[1].name": "web" },
    'containers[0] already has name "web".',
  ],
  [
    { ".": { exactlyOne: ["nodeName", "hostname"] } },
    { "spec.hostname": "a" },
    {},
    "spec needs one of nodeName or hostname.",
  ],
  [
    { ".": { atMostOne: ["nodeName", "hostname"] } },
    {},
    { "spec.hostname": "a", "spec.nodeName": "a" },
    "nodeName and hostname cannot be set together.",
  ],
])("%j", (fields, good, bad, message) => {
  expect(messages(fields, good)).toEqual([]);
  expect(messages(fields, bad)).toEqual([message]);
});

test("immutableExcept lets only the listed paths change", () => {
  const fields = { ".": { immutableExcept: ["containers[].image"] } };
  expect(messages(fields, { "spec.containers[0].image": "nginx:1.28" }, pod)).toEqual([]);
  expect(messages(fields, { "spec.containers[0].tty": true }, pod)).toEqual([
    "containers[0].tty cannot change once the object exists.",
  ]);
});

test("uniqueBy reports the later of two items", () => {
  const policy = moduleWith([
    { name: "rule", each: "PodSpec", checks: [{ each: "containers[]", uniqueBy: "self.name.lowerAscii()" }] },
  ]);
  const paths = (name) =>
    resultOf(change(pod, { "spec.containers[1].name": name }), { modules: "", policy }).findings.map(
      ({ path }) => path,
    );
  expect([paths("db"), paths("WEB")]).toEqual([[], ["spec.containers[1]"]]);
});

test("immutable compares as the server does", () => {
  const fields = { "containers[].resources": { immutable: true } };
  const memory = (amount) => ({ "spec.containers[0].resources.limits.memory": amount });
  const previous = change(pod, memory("1Gi"));
  expect(messages(fields, memory("1073741824"), previous)).toEqual([]);
  expect(messages(fields, memory("2Gi"), previous)).toEqual(["resources cannot change once the object exists."]);
});
