import { describe, expect, test } from "vitest";
import { ClusterFacts } from "../../src/engine/cluster-facts.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { select } from "../../src/policy/selection.ts";
import { configuration, mutating, patch, validating } from "../support/admission-policies.ts";
import { findingsOf, resultOf, sources, verdictOn } from "../support/judge.ts";
import {
  change,
  configMap,
  deployment,
  pod,
  privilegedPod,
  profileWith,
  resource,
  review,
} from "../support/objects.ts";

const namespace = (labels) =>
  change(resource("v1", "Namespace", "default"), {
    "metadata.labels": Object.fromEntries(
      Object.entries(labels).map(([key, value]) => [`pod-security.kubernetes.io/${key}`, value]),
    ),
  });
const [baseline, restricted] = [namespace({ enforce: "baseline" }), namespace({ enforce: "restricted" })];
const range = (limit, name = "bounds") =>
  resource("v1", "LimitRange", name, { spec: { limits: [{ type: "Container", ...limit }] } });
const quota = (hard) => resource("v1", "ResourceQuota", "budget", { spec: { hard } });
const running = (one) => change(deployment, { "spec.template.spec": one.spec });
const webhook = (resources, rest = {}) =>
  resource("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "injector", {
    webhooks: [
      {
        name: "a.example.com",
        rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources }],
        ...rest,
      },
    ],
  });

const PRIVILEGED = "spec.containers[0].securityContext.privileged";
const DENIED = [`deny admission-chain/pod-security ${PRIVILEGED}`];
const actionsOf = (object, options) => [...new Set(resultOf(object, options).findings.map(({ action }) => action))];
const LIVE = { name: "live", complete: true };

describe("Pod Security", () => {
  test("each mode has its action, and the strictest speaks", () => {
    for (const [mode, action] of Object.entries({ enforce: "deny", warn: "warn", audit: "audit" }))
      expect(actionsOf(privilegedPod, { facts: namespace({ audit: "baseline", [mode]: "baseline" }) })).toEqual([
        action,
      ]);
  });

  test("a pinned version has the rules of its release", () => {
    const probing = change(pod, { "spec.containers[0].livenessProbe.tcpSocket": { host: "db", port: 80 } });
    const verdictAt = (version) =>
      resultOf(probing, { facts: namespace({ enforce: "baseline", "enforce-version": version }) }).verdict;
    expect(["v1.33", "v1.34", "latest"].map(verdictAt)).toEqual(["allow", "deny", "deny"]);
  });

  test("a workload is denied at its template, and the finding says that it would be stored", () => {
    const job = { spec: { template: { spec: { ...privilegedPod.spec, restartPolicy: "Never" } } } };
    const cronJob = resource("batch/v1", "CronJob", "nightly", { spec: { schedule: "@daily", jobTemplate: job } });
    expect(resultOf(cronJob, { facts: baseline }).findings).toMatchObject([
      {
        action: "deny",
        path: `spec.jobTemplate.spec.template.${PRIVILEGED}`,
        message: expect.stringMatching(
          /^The CronJob would be stored, but each Pod that it makes would be refused: Container/,
        ),
      },
    ]);
  });

  test("it does not run on a review, nor without the module", () => {
    expect(findingsOf(review(privilegedPod, { namespace: "default" }), { facts: baseline })).toEqual([]);
    expect(findingsOf(privilegedPod, { facts: baseline, modules: "kubernetes" })).toEqual([]);
  });

  test("a Pod that runs is judged again only for a new image", () => {
    const options = { facts: baseline, previous: privilegedPod };
    expect(findingsOf(change(privilegedPod, { "metadata.labels.a": "b" }), options)).toEqual([]);
    expect(findingsOf(change(privilegedPod, { "spec.containers[0].image": "nginx:2" }), options)).toEqual(DENIED);
  });

  test("a fault of the base only warns, unless the change brings the label", () => {
    const workload = running(privilegedPod);
    expect(actionsOf([workload, baseline], { base: [workload, baseline] })).toEqual(["warn"]);
    expect(actionsOf([workload, baseline], { base: [workload, namespace({})] })).toEqual(["deny"]);
  });

  test("a manifest of the Namespace changes its labels, and removes only those that it had", () => {
    expect(findingsOf([privilegedPod, namespace({ enforce: "privileged" })], { facts: baseline })).toEqual([]);
    expect(findingsOf([privilegedPod, namespace({})], { facts: baseline })).toEqual(DENIED);
    expect(findingsOf([privilegedPod, namespace({})], { facts: baseline, base: baseline })).toEqual([]);
  });

  test("two versions of a Namespace among loose files only warn", () => {
    expect(actionsOf([privilegedPod, namespace({}), baseline])).toEqual(["warn"]);
    expect(actionsOf([privilegedPod, baseline, baseline])).toEqual(["deny"]);
  });

  test("a value that is still to come is skipped", () => {
    const unknowns = new Map([
      [0, [{ path: ["spec", "template", "spec", "containers", 0], reason: "variable", message: "" }]],
    ]);
    const result = resultOf(running(privilegedPod), { facts: baseline, unknowns });
    expect(result).toMatchObject({ verdict: "allow", skipped: [{ rule: "admission-chain/pod-security" }] });
  });

  test("stale facts are a skip", () => {
    const cluster = ClusterFacts.of([baseline], [{ kind: "core/Namespace", namespace: "", freshUntil: 0 }]);
    const { results } = evaluate({
      manifests: sources("a", running(privilegedPod)),
      cluster,
      selection: select({}, {}),
      now: new Date(),
    });
    expect(results[0]).toMatchObject({
      verdict: "allow",
      skipped: [{ rule: "admission-chain", reason: "stale-facts" }],
    });
  });
});

describe("LimitRanges and quotas", () => {
  const asking = change(pod, { "spec.containers[0].resources.requests.cpu": "2" });

  test("a default limit below the request makes the Pods invalid, and the finding names the LimitRange", () => {
    for (const object of [asking, running(asking)]) {
      const { findings } = resultOf(object, { facts: range({ default: { cpu: "1" } }) });
      expect(findings).toMatchObject([{ action: "deny", rule: expect.stringMatching(/^kubernetes\//) }]);
      expect(findings[0].message).toContain('by the LimitRange "bounds".');
    }
  });

  test("rival defaults only warn", () => {
    const facts = [range({ default: { cpu: "1" } }), range({ default: { cpu: "4" } }, "wide")];
    for (const object of [asking, running(asking)]) expect(actionsOf(object, { facts })).toEqual(["warn"]);
  });

  test("a default that is still to come denies nothing", () => {
    const path = ["spec", "limits", 0, "default", "cpu"];
    const unknowns = new Map([[1, [{ path, reason: "variable", message: "" }]]]);
    const manifests = [asking, range({ default: { cpu: "$CPU" } }), quota({ "limits.cpu": "4" })];
    expect(actionsOf(manifests, { unknowns })).toEqual(["warn"]);
  });

  test("one that names no namespace and lies in another folder only warns", () => {
    const verdictWith = (folder) => {
      const manifests = [...sources("a/pod.yaml", pod), ...sources(`${folder}/quota.yaml`, quota({ pods: "0" }))];
      return evaluate({ manifests, selection: select({}, {}), now: new Date() }).results[0].verdict;
    };
    expect([verdictWith("a"), verdictWith("b")]).toEqual(["deny", "warn"]);
  });

  test("the claims of a StatefulSet are judged", () => {
    const claim = {
      metadata: { name: "data" },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "9Gi" } } },
    };
    const set = { ...change(deployment, { "spec.volumeClaimTemplates": [claim] }), kind: "StatefulSet" };
    expect(findingsOf(set, { facts: quota({ "requests.storage": "8Gi" }) })).toEqual([
      "deny admission-chain/quota-storage spec.volumeClaimTemplates[0].spec.resources.requests.storage",
    ]);
  });
});

describe("a mutator that cannot be run", () => {
  const limits = quota({ "limits.cpu": "1" });

  test("a webhook that matches may supply what is missing", () => {
    expect(resultOf(deployment, { facts: [limits, webhook(["pods"])] }).findings).toMatchObject([
      {
        action: "warn",
        message: expect.stringContaining('the mutating webhook "injector" may supply what is missing'),
      },
    ]);
    expect(actionsOf(deployment, { facts: [limits, webhook(["services"])] })).toEqual(["deny"]);
    const selective = webhook(["pods"], { namespaceSelector: { matchLabels: { inject: "on" } } });
    expect(actionsOf(deployment, { facts: [limits, baseline, selective] })).toEqual(["deny"]);
  });

  test("it excuses nothing that is written", () => {
    expect(findingsOf(privilegedPod, { facts: [baseline, webhook(["pods"])] })).toEqual(DENIED);
    const big = change(pod, { "spec.containers[0].resources.limits.cpu": "2" });
    expect(actionsOf(big, { facts: [limits, webhook(["pods"])] })).toEqual(["deny"]);
  });

  test("OpenShift supplies a security context, and no limits", () => {
    expect(actionsOf(pod, { facts: restricted })).toEqual(["deny"]);
    expect(actionsOf(pod, { facts: restricted, openshift: "4.17" })).toEqual(["warn"]);
    const annotated = change(restricted, { 'metadata.annotations["openshift.io/sa.scc.uid-range"]': "1000/10000" });
    expect(actionsOf(pod, { facts: annotated })).toEqual(["warn"]);
    expect(actionsOf(pod, { facts: limits, openshift: "4.17" })).toEqual(["deny"]);
  });

  test("a policy's denial warns only if it is for something missing", () => {
    const actionsBy = (expression) =>
      actionsOf(privilegedPod, { facts: [...validating("own", "pods", expression), webhook(["pods"])] });
    expect(actionsBy("has(object.spec.runtimeClassName)")).toEqual(["warn"]);
    expect(
      actionsBy(
        "(object.spec.?initContainers.orValue([]) + object.spec.containers).all(c, !c.securityContext.privileged)",
      ),
    ).toEqual(["deny"]);
  });

  test("a real Pod has a ServiceAccount and its volume", () => {
    const unless = (name) => ({ facts: validating("own", "pods", `object.spec.serviceAccountName != '${name}'`) });
    expect([actionsOf(pod, unless("root")), actionsOf(deployment, unless("default"))]).toEqual([[], ["deny"]]);
    const volume = patch("op: 'add', path: '/spec/volumes/-', value: Object.spec.volumes{name: 'cache'}");
    expect(actionsOf(pod, { facts: mutating("own", "pods", volume) })).toEqual(["warn"]);
  });
});

describe("the cluster's policies", () => {
  const few = validating("few", "deployments", "object.spec.replicas < 3");
  const big = change(deployment, { "spec.replicas": 3 });
  const FEW = ["deny few/validation-1"];

  test("they apply from the facts and from an environment, as bound", () => {
    expect(findingsOf(big, { facts: few })).toEqual(FEW);
    expect(findingsOf([big, ...few], { environment: LIVE })).toEqual(FEW);
    expect(findingsOf(big, { facts: few[0] })).toEqual([]);
    expect(findingsOf(big, { facts: few[1] })).toEqual([]);
  });

  test("among loose files they do not, and a note says how to ask for it", () => {
    const { verdict, notes } = verdictOn([big, ...few]);
    expect([verdict, notes]).toEqual(["allow", [expect.stringContaining("--policy")]]);
  });

  test("a manifest, or a policy that is given, takes the place of the cluster's", () => {
    const many = validating("few", "deployments", "object.spec.replicas < 9");
    expect(findingsOf([big, ...many], { facts: few, environment: LIVE })).toEqual([]);
    expect(findingsOf(big, { facts: few, policy: many })).toEqual([]);
  });

  test("one for Pods refuses a workload, and one for both is named once", () => {
    const [found] = resultOf(deployment, { facts: validating("own", "pods", "false") }).findings;
    expect(found).toMatchObject({ path: "spec.template", message: expect.stringContaining("each Pod that it makes") });
    expect(findingsOf(deployment, { facts: validating("own", "*", "false") })).toEqual(["deny own/validation-1"]);
  });

  test("a mutation of the Pods comes before Pod Security", () => {
    const host = mutating("host", "pods", configuration("Object{spec: Object.spec{hostPID: true}}"));
    const [found] = resultOf(deployment, { facts: [baseline, ...host] }).findings;
    expect(found).toMatchObject({
      path: "spec.template.spec.hostPID",
      message: expect.stringContaining('set by the policy "host"'),
    });
  });

  test("a parameter that is not given is absent only from a complete environment", () => {
    const policy = validating("own", "deployments", "params.data.mode == 'safe'", {
      paramKind: { apiVersion: "v1", kind: "ConfigMap" },
      binding: { paramRef: { name: "settings", parameterNotFoundAction: "Deny" } },
    });
    expect(resultOf(deployment, { facts: policy })).toMatchObject({
      verdict: "allow",
      skipped: [{ rule: "own", reason: "no-facts" }],
    });
    expect(resultOf([deployment, ...policy], { environment: { ...LIVE, complete: false } }).verdict).toBe("allow");
    expect(findingsOf([deployment, ...policy], { environment: LIVE })).toEqual(["deny own/params"]);
    expect(findingsOf([deployment, configMap, ...policy], { environment: LIVE })).toEqual(["deny own/validation-1"]);
  });

  test("a denial that turns on who applies the object only warns", () => {
    const exempting = { matchConditions: [{ name: "people", expression: "request.userInfo.username != 'flux'" }] };
    expect(actionsOf(deployment, { facts: validating("own", "deployments", "false", exempting) })).toEqual(["warn"]);
    expect(actionsOf(deployment, { facts: validating("own", "pods", "false", exempting) })).toEqual(["deny"]);
  });

  test("one with a part that is still to come only warns", () => {
    const unknowns = new Map([
      [1, [{ path: ["spec", "validations", 0, "expression"], reason: "variable", message: "" }]],
    ]);
    expect(actionsOf([big, ...few], { environment: LIVE, unknowns })).toEqual(["warn"]);
  });

  test("so does what a mutation with such a part makes invalid", () => {
    const fill = mutating(
      "fill",
      "deployments",
      configuration("Object{metadata: Object.metadata{labels: {'team': '$TEAM'}}}"),
    );
    const unknowns = new Map([[1, [{ path: ["spec", "mutations"], reason: "variable", message: "" }]]]);
    expect(actionsOf([deployment, ...fill], { environment: LIVE })).toEqual(["deny"]);
    expect(actionsOf([deployment, ...fill], { environment: LIVE, unknowns })).toEqual(["warn"]);
  });

  test("one that cannot be read is skipped, and the others run", () => {
    const result = resultOf(big, { facts: [...few, ...validating("broken", "deployments", "object.spec.replicas <")] });
    expect(result).toMatchObject({ findings: [{ rule: "few/validation-1" }], skipped: [{ rule: "broken" }] });
  });

  test("one that a request brings sees a cluster's facts only if its sender may", () => {
    const printing = validating(
      "own",
      "deployments",
      { expression: "false", messageExpression: "string(params.data.mode)" },
      {
        paramKind: { apiVersion: "v1", kind: "ConfigMap" },
        binding: { paramRef: { name: "settings", parameterNotFoundAction: "Deny" } },
      },
    );
    const messagesOf = (held, brought, hidesCluster) => {
      const cluster = ClusterFacts.of(
        [configMap, ...held],
        [{ kind: "core/ConfigMap", namespace: "", freshUntil: Infinity }],
      );
      const request = {
        manifests: sources("a", [deployment, ...brought]),
        environment: LIVE,
        selection: select({}, {}),
        now: new Date(),
      };
      return evaluate({ ...request, cluster, hidesCluster }).results[0].findings.map(({ message }) => message);
    };
    expect(messagesOf([], printing, false)).toEqual(["fast"]);
    expect(messagesOf([], printing, true)).toEqual([]);
    expect(messagesOf([printing[0]], [printing[1]], true)).toEqual([]);
    expect(messagesOf(printing, printing, true)).toEqual(["fast"]);
  });

  test("those of Kyverno apply too, and one that mutates by a pattern may supply what is missing", () => {
    const { matchConstraints, validations } = validating("own", "pods", "has(object.spec.runtimeClassName)")[0].spec;
    const policy = resource("policies.kyverno.io/v1", "ValidatingPolicy", "own", {
      spec: { matchConstraints, validations, validationActions: ["Deny"] },
    });
    expect(actionsOf(pod, { facts: policy })).toEqual(["deny"]);
    const rule = {
      name: "fill",
      match: { any: [{ resources: { kinds: ["Pod"] } }] },
      mutate: { patchStrategicMerge: {} },
    };
    const filler = resource("kyverno.io/v1", "ClusterPolicy", "filler", { spec: { rules: [rule] } });
    expect(actionsOf(pod, { facts: [policy, filler] })).toEqual(["warn"]);
  });

  test("a profile sets their action and their exceptions through the chain", () => {
    const using = (use, exceptions = []) => ({
      facts: few,
      policy: profileWith({ modules: [{ use: "admission-chain", ...use }], exceptions }),
    });
    expect(actionsOf(big, using({ action: "warn" }))).toEqual(["warn"]);
    expect(actionsOf(big, using({ rules: { few: "ignore" } }))).toEqual([]);
    const exception = { rule: "admission-chain/few", reason: "Agreed.", expires: "2031-01-01" };
    expect(resultOf(big, using({}, [exception])).exempted).toMatchObject([{ rule: "few/validation-1" }]);
  });
});
