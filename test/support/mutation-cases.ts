import { configuration, mutating, patch } from "./admission-policies.ts";
import { change, deployment, pod } from "./objects.ts";

const withContainers = (...names) =>
  change(pod, { "spec.containers": names.map((name) => ({ name, image: "app:1" })) });
const containers = (...names) =>
  configuration(
    `Object{spec: Object.spec{containers: [${names.map((name) => `Object.spec.containers{name: '${name}', image: 'new:2'}`)}]}}`,
  );
const label = (key, value) => configuration(`Object{metadata: Object.metadata{labels: {'${key}': ${value}}}}`);
const appending = label("count", "object.metadata.labels.?count.orValue('') + 'x'");
const IGNORING = { failurePolicy: "Ignore" };

/** Name, mutations, a field path and its value afterwards or else `refused`, the object, and more of the policy. */
const TABLE = [
  ["a label is merged in", label("team", "'shop'"), ["metadata.labels.team", "shop"]],
  ["a container is merged by its name", containers("web"), ["spec.containers[0].image", "new:2"]],
  ["a new container goes last", containers("proxy"), ["spec.containers[1].name", "proxy"]],
  [
    "a new container goes last, though it follows a known one",
    containers("a", "n"),
    ["spec.containers[2].name", "n"],
    withContainers("a", "b"),
  ],
  [
    "a new container precedes a known one",
    containers("n", "b"),
    ["spec.containers[1].name", "n"],
    withContainers("a", "b", "c"),
  ],
  [
    "the applied order counts",
    containers("c", "a"),
    ["spec.containers[0].name", "b"],
    withContainers("a", "b", "c", "d"),
  ],
  ["one key twice", containers("a", "a"), "refused"],
  [
    "an atomic list",
    configuration("Object{spec: Object.spec{tolerations: [Object.spec.tolerations{operator: 'Exists'}]}}"),
    "refused",
  ],
  ["an atomic map", configuration("Object{spec: Object.spec{nodeSelector: {'a': 'b'}}}"), "refused"],
  ["an unknown field", configuration("Object{spec: Object.spec{hostNetwrk: true}}"), "refused"],
  [
    "an unknown field, ignored",
    configuration("Object{spec: Object.spec{hostNetwrk: true}}"),
    ["metadata.name", "web"],
    pod,
    IGNORING,
  ],
  ["a wrong type", configuration("Object{spec: Object.spec{hostNetwork: 'yes'}}"), "refused"],
  [
    "a set",
    configuration("Object{metadata: Object.metadata{finalizers: ['a.io/b']}}"),
    ["metadata.finalizers.length", 2],
    change(pod, { "metadata.finalizers": ["a.io/a"] }),
  ],
  [
    "defaults are filled in again",
    patch("op: 'add', path: '/spec/containers/0/resources/limits', value: {'cpu': '0.5'}"),
    ["spec.containers[0].resources.requests.cpu", "500m"],
  ],
  [
    "a Pod has its default tolerations",
    patch("op: 'add', path: '/spec/tolerations/-', value: Object.spec.tolerations{key: 'a', operator: 'Exists'}"),
    ["spec.tolerations[2].key", "a"],
  ],
  ["a missing parent", patch("op: 'add', path: '/metadata/annotations/a', value: 'b'"), "refused"],
  [
    "an escaped key",
    patch("op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('a.io/b'), value: 'c'"),
    ['metadata.labels["a.io/b"]', "c"],
  ],
  ["replacing a missing key", patch("op: 'replace', path: '/spec/hostname', value: 'h'"), ["spec.hostname", "h"]],
  ["removing a missing key", patch("op: 'remove', path: '/spec/hostname'"), "refused"],
  [
    "an index from the end",
    patch("op: 'remove', path: '/spec/containers/-1'"),
    ["spec.containers.length", 1],
    withContainers("a", "b"),
  ],
  ["an index past the end", patch("op: 'replace', path: '/spec/containers/1/image', value: 'b'"), "refused"],
  [
    "a test that fails",
    patch("op: 'add', path: '/spec/hostname', value: 'h'", "op: 'test', path: '/metadata/name', value: 'other'"),
    ["spec.hostname", undefined],
  ],
  [
    "a test that holds",
    patch(
      "op: 'test', path: '/metadata/name', value: 'web'",
      "op: 'copy', from: '/metadata/name', path: '/spec/hostname'",
    ),
    ["spec.hostname", "web"],
  ],
  [
    "a move",
    patch("op: 'move', from: '/spec/containers/0', path: '/spec/containers/-'"),
    ["spec.containers[1].name", "a"],
    withContainers("a", "b"),
  ],
  [
    "an undecodable patch is never ignored",
    patch("op: 'add', path: '/spec/hostNetwrk', value: true"),
    "refused",
    pod,
    IGNORING,
  ],
  ["what is invalid afterwards", label("team", "'not a label'"), "refused"],
  [
    "what is valid only afterwards",
    containers("web"),
    ["spec.containers[0].image", "new:2"],
    change(pod, { "spec.containers[0].image": null }),
  ],
  [
    "a mutation sees the one before",
    [label("a", "'1'"), label("b", "object.metadata.labels.a")],
    ["metadata.labels.b", "1"],
  ],
  [
    "a mutation runs after one that failed",
    [label("a", "object.spec.hostname"), label("b", "'2'")],
    ["metadata.labels.b", "2"],
    pod,
    IGNORING,
  ],
  [
    "variables are computed for each mutation",
    [label("a", "variables.size"), label("b", "variables.size")],
    ["metadata.labels.b", "2"],
    pod,
    { variables: [{ name: "size", expression: "string(size(object.metadata.labels))" }] },
  ],
  [
    "a condition that is false",
    label("a", "'1'"),
    ["metadata.labels.a", undefined],
    pod,
    { matchConditions: [{ name: "no", expression: "false" }] },
  ],
  [
    "a condition that fails",
    label("a", "'1'"),
    "refused",
    pod,
    { matchConditions: [{ name: "no", expression: "object.spec.hostname == ''" }] },
  ],
  ["no reinvocation", appending, ["metadata.labels.count", "x"]],
  ["one reinvocation", appending, ["metadata.labels.count", "xx"], pod, { reinvocationPolicy: "IfNeeded" }],
  ["no uid yet", label("a", "string(has(object.metadata.uid))"), ["metadata.labels.a", "false"]],
  [
    "a number",
    configuration("Object{spec: Object.spec{replicas: object.spec.replicas + 2}}"),
    ["spec.replicas", 3],
    deployment,
  ],
];

/** Each policy selects its own object alone, so that a server can hold them all. */
export const MUTATION_CASES = TABLE.map(([name, mutations, outcome, object = pod, spec = {}], index) => {
  const id = `case-${index}`;
  const binding = { matchResources: { objectSelector: { matchLabels: { case: id } } } };
  return {
    name,
    outcome,
    object: change(object, { "metadata.labels": { case: id } }),
    policy: mutating(id, ["pods", "deployments"], mutations, { ...spec, binding }),
  };
});
