import fc from "fast-check";
import { expect, test } from "vitest";
import { asFact } from "../../src/cluster/facts.ts";
import { ClusterFacts, keptIn } from "../../src/engine/cluster-facts.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { factFields } from "../../src/engine/fact-fields.ts";
import { Source } from "../../src/manifest/source.ts";
import { inlineBundle } from "../../src/policy/built-in.ts";
import { select } from "../../src/policy/selection.ts";
import { change, configMap, moduleWith, resource } from "../support/objects.ts";

const sourceOf = (object) => new Source("input", JSON.stringify(object));
const selecting = (...policies) => select({ modules: "" }, { inline: inlineBundle(policies.map(sourceOf)) });
const printing = (expression, kind = "example.com/Widget") =>
  selecting(
    moduleWith([{ name: "print", each: "ConfigMap", require: "false", message: `\${${expression}}` }], {
      facts: { all: { kind } },
      variables: { it: "facts.all.list()[0]" },
    }),
  );

const inShop = (object) => change(object, { "metadata.namespace": "shop", "metadata.labels": { app: "web" } });
const widget = inShop(
  resource("example.com/v1", "Widget", "a", {
    spec: {
      a: { a: 1, b: [{ a: "x", b: 2 }] },
      b: [[{ a: 1, b: 2 }], [{ a: null }]],
      selector: { matchLabels: { x: "y" } },
    },
  }),
);

/** `keeping` is the selection whose fields the facts have. Without it they are whole. */
function resultOn(selection, object, kind, keeping = undefined) {
  const fields = keeping && factFields(keeping).get(kind);
  const fact = fields ? asFact(object, keptIn(fields, "shop")) : object;
  const cluster = ClusterFacts.of([fact], [{ kind, namespace: "", freshUntil: Infinity, fields }]);
  const [{ findings, skipped }] = evaluate({
    manifests: [sourceOf(configMap)],
    selection,
    cluster,
    now: new Date(),
  }).results;
  return { fact, messages: findings.map(({ message }) => message), skipped };
}

function keptFor(expression) {
  const selection = printing(expression);
  const { fact, ...result } = resultOn(selection, widget, "example.com/Widget", selection);
  expect(resultOn(selection, widget, "example.com/Widget"), expression).toMatchObject(result);
  return fact;
}

test.each([
  ["facts.all.get('a').hasValue()", undefined],
  ["variables.it.spec.a.a", { a: { a: 1 } }],
  ["variables.it.spec['a'].?b[0].a.orValue('')", { a: { b: [{ a: "x" }] } }],
  ["variables.it.spec.a.map(name, name)", { a: { a: "", b: "" } }],
  ["'a' in variables.it.spec", { a: "", b: "", selector: "" }],
  ["has(variables.it.spec.a)", { a: {} }],
  ["size(variables.it.spec.b)", { b: [[], []] }],
  ["variables.it.spec.b.flatten().map(each, each.?b)", { b: [[{ b: 2 }], [{}]] }],
  ["variables.it.spec.a", { a: widget.spec.a }],
  ["facts.all.where('spec.a.b[].a', 'x').size()", { a: { b: [{ a: "x" }] } }],
  ["facts.all.where('spec.a' + '.a', '1').size()", widget.spec],
  ["facts.all.selecting({'x': 'y'}).size()", { selector: widget.spec.selector }],
  ["{'all': facts.all}.all.list()[0].spec.a.a", widget.spec],
])("%s keeps only what it reads", (expression, spec) => {
  expect(keptFor(expression).spec).toEqual(spec);
});

const FORMS = [
  ..."$.a $.b $.?a.orValue($) $['b'] $[0] $[?1] $[$] has($.a) size($) [$,$] ($+$) {'a':$}".split(" "),
  ..."$.flatten() $.first() $.last().value() optional.of($).optMap(x,x.a) type($) quote($) $.distinct()".split(" "),
  ..."$.map(x,x) $.map(x,x.?a) $.filter(x,has(x.b)) $.transformList(k,x,x.a) $.transformMap(k,x,x)".split(" "),
  ..."$.exists(x,x==$) cel.bind(x,$,[x.a,x.b]) ($==$) ($==[]) ($!=null) (has($.b)?$:$) $.sortBy(x,size(x))".split(" "),
  "($ in $)",
];

test("any expression gives the same on the fields that are kept as on the whole object", () => {
  const leaves = fc.constantFrom(
    ..."spec spec.a spec.b spec.a.b".split(" ").map((path) => `variables.it.${path}`),
    "'a'",
  );
  const built = (depth) =>
    depth === 0
      ? leaves
      : fc
          .tuple(
            fc.constantFrom(...FORMS),
            fc.array(fc.oneof(leaves, built(depth - 1)), { minLength: 3, maxLength: 3 }),
          )
          .map(([form, parts]) => parts.reduce((text, part) => text.replace("$", `dyn(${part})`), form));
  fc.assert(
    fc.property(built(3), (expression) => void keptFor(expression)),
    { numRuns: 500 },
  );
});

test("a module that is loaded twice reads the same", () => {
  for (const _ of [1, 2]) expect(keptFor("variables.it.spec.a.a + 1").spec).toEqual({ a: { a: 1 } });
});

test("a default does not take the place of a field that was left out", () => {
  const selection = printing("has(variables.it.spec.volumes[0].emptyDir)", "Pod");
  const stored = inShop(resource("v1", "Pod", "a", { spec: { volumes: [{ name: "a", hostPath: { path: "/" } }] } }));
  expect(resultOn(selection, stored, "core/Pod", selection).messages).toEqual(["false"]);
});

test.each(["variables.it.spec.b", "variables.it.spec.a", "size(variables.it.spec.a)"])(
  "%s is skipped on facts that were kept for another field",
  (expression) => {
    const reads = `size([${expression}].map(each, quote(each))) > 0`;
    const rule = { name: "rule", each: "ConfigMap", require: reads };
    const selection = selecting(
      moduleWith([rule], { facts: { all: { kind: "example.com/Widget" } }, variables: { it: "facts.all.list()[0]" } }),
    );
    expect(resultOn(selection, widget, "example.com/Widget", printing("variables.it.spec.a.a"))).toMatchObject({
      messages: [],
      skipped: [{ reason: "stale-facts", message: expect.stringContaining("lack a field") }],
    });
  },
);

test("what is read in one namespace is kept only there", () => {
  const fields = factFields(select({ modules: "node-maintenance,references" }, {})).get("core/Pod");
  const running = resource("v1", "Pod", "a", { spec: { nodeName: "a" } });
  expect(["openshift-etcd", "shop"].map((name) => asFact(running, keptIn(fields, name)).spec)).toEqual([
    running.spec,
    {},
  ]);
});

test("of a policy's parameters, what it reads is kept", () => {
  const GROUP = "admissionregistration.k8s.io/v1";
  const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] }];
  const selection = selecting(
    resource(GROUP, "ValidatingAdmissionPolicy", "own", {
      spec: {
        paramKind: { apiVersion: "example.com/v1", kind: "Widget" },
        matchConstraints: { resourceRules },
        variables: [{ name: "a", expression: "params.spec.a" }],
        validations: [{ expression: "variables.a.a == 2", messageExpression: "string(variables.a.b[0].b)" }],
      },
    }),
    resource(GROUP, "ValidatingAdmissionPolicyBinding", "own", {
      spec: {
        policyName: "own",
        validationActions: ["Deny"],
        paramRef: { namespace: "shop", selector: { matchLabels: { app: "web" } }, parameterNotFoundAction: "Deny" },
      },
    }),
  );
  const { fact, messages } = resultOn(selection, widget, "example.com/Widget", selection);
  expect([fact.spec, messages]).toEqual([{ a: { a: 1, b: [{ b: 2 }] } }, ["2"]]);
});

test("stale facts are not taken for none", () => {
  const scaled = resource("apps/v1", "Deployment", "web", { spec: { replicas: 1 } });
  const cluster = ClusterFacts.of([], [{ kind: "autoscaling/HorizontalPodAutoscaler", namespace: "", freshUntil: 0 }]);
  const selection = select({ modules: "high-availability" }, {});
  const [{ findings, skipped }] = evaluate({
    manifests: [sourceOf(scaled)],
    selection,
    cluster,
    now: new Date(),
  }).results;
  expect(findings.map(({ rule }) => rule)).not.toContain("high-availability/replicas");
  expect(skipped).toContainEqual(
    expect.objectContaining({ rule: "high-availability/replicas", reason: "stale-facts" }),
  );
});
