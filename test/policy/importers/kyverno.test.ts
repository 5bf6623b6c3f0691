import { describe, expect, test } from "vitest";
import { configuration, mutating, patch } from "../../support/admission-policies.ts";
import { kyverno, outcomeOf, policyException, rulesFor, validatingPolicy } from "../../support/foreign-policies.ts";
import { resultOf, verdictOn } from "../../support/judge.ts";
import { mutated } from "../../support/mutated.ts";
import { change, configMap, definitionOf, deployment, pod, resource } from "../../support/objects.ts";

const outcome = (policy, object = pod, options = {}) =>
  outcomeOf(resultOf(object, { policy, modules: "", ...options }));
const DENIED = ["deny own/validation-1"];
const NO_HOST_NETWORK = "!object.spec.?hostNetwork.orValue(false)";
const onHost = change(deployment, { "spec.template.spec.hostNetwork": true });
const cronJob = resource("batch/v1", "CronJob", "web", {
  spec: { schedule: "0 0 * * *", jobTemplate: { spec: { template: onHost.spec.template } } },
});

describe("a ValidatingPolicy", () => {
  test.each(["v1", "v1beta1", "v1alpha1"])("of %s denies unless it says otherwise", (version) => {
    expect(outcome(validatingPolicy("false", { version }))).toEqual(DENIED);
    expect(outcome(validatingPolicy("true", { version }))).toEqual([]);
  });

  test.each([
    [{ validationActions: ["Audit", "Warn"] }, ["warn own/validation-1"]],
    [{ validationActions: ["Audit"] }, ["audit own/validation-1"]],
    [{ validationActions: null, matchConditions: null }, DENIED],
    [{ evaluation: { admission: { enabled: false } } }, ["audit own/validation-1"]],
    [{ namespace: "default" }, DENIED],
    [{ namespace: "shop" }, []],
    [{ matchConditions: [{ name: "no", expression: "false" }] }, []],
    [{ auditAnnotations: [{ key: "note", valueExpression: "'seen'" }] }, DENIED],
  ])("with %j gives %j", (spec, expected) => {
    expect(outcome(validatingPolicy("false", spec))).toEqual(expected);
  });

  test("has Kyverno's way with failures and messages", () => {
    const broken = "object.spec.nodeName == 'a'";
    expect(outcome(validatingPolicy(broken, { failurePolicy: "Ignore" }))).toEqual(["error deny own/validation-1"]);
    const matchConditions = [{ name: "broken", expression: broken }];
    expect(outcome(validatingPolicy("false", { failurePolicy: "Ignore", matchConditions }))).toEqual([
      "failure-ignored own/match",
    ]);
    const guarded = [{ expression: "has(object.spec.nodeName)", messageExpression: "'a\\nb'" }, { expression: broken }];
    const { findings } = resultOf(pod, { policy: kyverno("ValidatingPolicy", { validations: guarded }), modules: "" });
    expect(findings.map(({ message }) => message)).toEqual(["a\nb"]);
  });

  test("about Pods reaches their controllers, and is listed once", () => {
    const policy = validatingPolicy(NO_HOST_NETWORK);
    const { results, modules } = verdictOn([deployment, onHost, cronJob], { policy, modules: "" });
    expect(results.map(outcomeOf)).toEqual([[], DENIED, DENIED]);
    expect(modules.map(({ name }) => name)).toEqual(["own"]);
    const labelled = "object.metadata.labels.app == 'web' && object.metadata.namespace == 'default'";
    expect(outcome(validatingPolicy(labelled), deployment)).toEqual([]);
  });

  test.each([
    { autogen: { podControllers: { controllers: [] } } },
    { autogen: { podControllers: { controllers: ["cronjobs"] } } },
    { matchConstraints: rulesFor("pods", "", { objectSelector: { matchLabels: { app: "web" } } }) },
  ])("with %j leaves a Deployment alone", (spec) => {
    const labelled = change(onHost, { "metadata.labels": { app: "web" } });
    expect(outcome(validatingPolicy(NO_HOST_NETWORK, spec), labelled)).toEqual([]);
  });

  test("gets a note for a field that no Pod has", () => {
    const { notes } = verdictOn(pod, { policy: validatingPolicy("!has(object.spec.hostNetwrok)"), modules: "" });
    expect(notes).toEqual([expect.stringContaining('Did you mean "hostNetwork"?')]);
  });

  const digest = `sha256:${"a".repeat(64)}`;
  test.each([
    "image('nginx').registry() == 'index.docker.io' && image('nginx').repository() == 'library/nginx'",
    "image('nginx').tag() == 'latest' && image('docker.io/a/b:1').identifier() == '1'",
    "parseImageReference('localhost:5000/a/b').registry() == 'localhost:5000'",
    `image('ghcr.io/a/b:1@${digest}').tag() == '' && image('ghcr.io/a/b@${digest}').containsDigest()`,
    "!isImage('Nginx') && !isImage('') && !isImage('a b') && isImage('a/b/c:1.0')",
    "parseServiceAccount('system:serviceaccount:shop:web').Namespace == 'shop'",
    "user.parseServiceAccount('someone').Name == ''",
    "request.object.metadata.name == 'web' && request.oldObject == null && request.operation == 'CREATE'",
    "object.spec.containers.orValue([]).size() == 1 && request.name.orValue('') == 'web'",
    "string(base64.decode('aGk')) == 'hi' && base64.encode(b'hi') == 'aGk='",
    "json.unmarshal('{\"a\": [1]}').a[0] == 1 && yaml.parse('a: b').a == 'b'",
    "md5('a').startsWith('0cc175b9') && sha1('a').startsWith('86f7e437') && hash.sha256('a').startsWith('ca978112')",
    "math.greatest(1, 3, 2) == 3 && math.least([2, 1]) == 1 && math.round(-2.5) == -3.0 && math.abs(-2) == 2",
    "time.now() == timestamp('2030-01-01T00:00:00Z')",
    "time.truncate(timestamp('2030-01-01T10:30:00Z'), duration('1h')).getMinutes() == 0",
    "cel.bind(a, [2, 1].sort(), a[0] == 1)",
    "object.spec.containers.map(c, c.image).all(image, image.contains(':'))",
  ])("can say %s", (expression) => {
    const options = { kubernetes: "1.29" };
    expect(outcome(validatingPolicy(expression), pod, options)).toEqual([]);
    expect(outcome(validatingPolicy(`!(${expression})`), pod, options)).toEqual(DENIED);
  });
});

describe("resource.Get and resource.List", () => {
  const elsewhere = change(configMap, { "metadata.namespace": "shop", "metadata.labels": { team: "a" } });
  const facts = [configMap, elsewhere, definitionOf("example.com", "Tier", "Cluster", "v1")];
  facts.push(resource("example.com/v1", "Tier", "gold"));

  test.each([
    "resource.Get('v1', 'configmaps', 'default', 'settings').data.mode == 'fast'",
    "resource.get(resource.toGVR('v1', 'ConfigMap'), 'shop', 'settings').metadata.labels.team == 'a'",
    "resource.Get('v1', 'configmaps', 'default', 'other') == null",
    "resource.List('v1', 'configmaps', '').items.size() == 2",
    "resource.List('v1', 'configmaps', 'shop').items.size() == 1",
    "resource.list('v1', 'configmaps', '', {'team': 'b'}).items.size() == 0",
    "resource.Get('example.com/v1', 'tiers', '', 'gold').kind == 'Tier'",
  ])("%s holds with facts, and is skipped without", (expression) => {
    expect(outcome(validatingPolicy(expression), pod, { facts })).toEqual([]);
    expect(outcome(validatingPolicy(`!(${expression})`), pod, { facts })).toEqual(DENIED);
    expect(outcome(validatingPolicy(expression))).toEqual([expect.stringMatching(/^no-(facts|schema) own/)]);
  });

  test("in a namespaced policy keep to its namespace", () => {
    const expression = "resource.List('v1', 'configmaps').items.map(c, c.metadata.namespace) == ['default']";
    expect(outcome(validatingPolicy(expression, { namespace: "default" }), pod, { facts })).toEqual([]);
  });

  test("do not take a manifest for a fact", () => {
    const policy = validatingPolicy("resource.Get('v1', 'configmaps', 'default', 'settings') != null");
    expect(outcome(policy, [pod, configMap])).toEqual(["no-facts own/validation-1"]);
  });
});

describe("a PolicyException", () => {
  const policy = validatingPolicy(NO_HOST_NETWORK);

  test.each([
    ["object.metadata.name == 'web'", {}, []],
    ["object.metadata.name == 'other'", {}, DENIED],
    ["object.metadata.labels.missing == 'a'", {}, DENIED],
    ["true", { expiresAt: "2030-01-02T00:00:00Z" }, []],
    ["true", { expiresAt: "2029-12-31T00:00:00Z" }, DENIED],
  ])("for %s with %j gives %j", (expression, spec, expected) => {
    expect(outcome([policy, policyException(expression, spec)], onHost)).toEqual(expected);
  });

  test("that lists images or values only hands them to the policy", () => {
    const listed = validatingPolicy("object.spec.containers.all(c, c.image in exceptions.allowedImages)");
    expect(outcome(listed)).toEqual(DENIED);
    expect(outcome([listed, policyException("true", { images: ["nginx:1.27"] })])).toEqual([]);
    expect(outcome([listed, policyException("false", { images: ["nginx:1.27"] })])).toEqual(DENIED);
    expect(outcome([listed, policyException("true", { allowedValues: ["nginx:1.27"] })])).toEqual(DENIED);
  });
});

describe("a MutatingPolicy", () => {
  const mutatingPolicy = (mutations, spec = {}) =>
    kyverno("MutatingPolicy", { mutations: [mutations].flat(), ...spec });
  const label = configuration(
    "Object{metadata: Object.metadata{labels: {'image': image(object.spec.containers[0].image).tag()}}}",
  );

  test("changes a Pod, and the template of its controller", () => {
    const policy = mutatingPolicy(label);
    expect(mutated(pod, policy).metadata.labels).toEqual({ image: "1.27" });
    const { metadata, spec } = mutated(deployment, policy);
    expect([metadata.labels, spec.template.metadata.labels]).toEqual([undefined, { app: "web", image: "1.27" }]);
    expect(mutated(pod, [policy, policyException("true", {}, "MutatingPolicy")]).metadata.labels).toBeUndefined();
  });

  test("comes before a ValidatingPolicy, and after the server's own policies", () => {
    const rename = (name) => patch(`op: 'add', path: '/spec/hostname', value: '${name}'`);
    const policies = [
      mutatingPolicy(rename("late"), { name: "webhook" }),
      ...mutating("server", "pods", rename("early")),
      validatingPolicy("object.spec.hostname == 'late'"),
    ];
    expect(outcome(policies)).toEqual([]);
  });

  test("is one step, in which an empty mapping lasts and a failure undoes all", () => {
    const steps = [
      patch("op: 'add', path: '/metadata/labels', value: {}"),
      patch("op: 'add', path: '/metadata/labels/a', value: 'b'"),
    ];
    expect(mutated(pod, mutatingPolicy(steps)).metadata.labels).toEqual({ a: "b" });
    const failing = [...steps, patch("op: 'remove', path: '/spec/missing'")];
    expect(mutated(pod, mutatingPolicy(failing))).toBe("refused");
    expect(mutated(pod, mutatingPolicy(failing, { failurePolicy: "Ignore" })).metadata.labels).toBeUndefined();
  });

  test("does not move a JSON patch to a controller, which drops the field", () => {
    const policy = mutatingPolicy(patch("op: 'add', path: '/spec/hostname', value: 'a'"));
    expect(mutated(deployment, policy).spec).toEqual(mutated(deployment, []).spec);
  });

  test("sets an atomic list only with useServerSideApply", () => {
    const tolerate = configuration(
      "Object{spec: Object.spec{tolerations: [Object.spec.tolerations{operator: 'Exists'}]}}",
    );
    expect(mutated(pod, mutatingPolicy(tolerate))).toBe("refused");
    const policy = mutatingPolicy(tolerate, { evaluation: { useServerSideApply: true } });
    expect(mutated(pod, policy).spec.tolerations).toEqual([{ operator: "Exists" }]);
  });
});
