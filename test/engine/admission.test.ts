import { describe, expect, test } from "vitest";
import { findingsOf, resultOf } from "../support/judge.ts";
import {
  change,
  deployment,
  moduleWith,
  pod,
  privilegedPod,
  profileWith,
  resource,
  review,
} from "../support/objects.ts";

const baseline = { modules: "pod-security-baseline" };
const strictly = (strict) => ({ policy: profileWith({ modules: [{ use: "pod-security-baseline" }], strict }) });
const verdictOf = (body, options = baseline) => resultOf(body, options).verdict;
const pods = { group: "", version: "v1", resource: "pods" };
const privileged = (name) => ({ name, image: "busybox", securityContext: { privileged: true } });

describe("rules are chosen by the request's kind", () => {
  const policy = moduleWith([
    { name: "never", each: ["Pod", "apps/Deployment", "Object", "ObjectMeta"], require: "false" },
  ]);

  test.each([
    ["eviction", review(resource("policy/v1", "Eviction", "web"), { resource: pods, subResource: "eviction" })],
    ["binding", review(resource("v1", "Binding", "web"), { resource: pods, subResource: "binding" })],
    ["status", review(pod, { oldObject: change(pod, { "spec.nodeName": "a" }), subResource: "status" })],
    [
      "exec",
      review(
        { apiVersion: "v1", kind: "PodExecOptions" },
        { resource: pods, subResource: "exec", operation: "CONNECT" },
      ),
    ],
    [
      "scale",
      review(resource("autoscaling/v1", "Scale", "web"), {
        resource: { group: "apps", version: "v1", resource: "deployments" },
        subResource: "scale",
      }),
    ],
    ["delete", review(null, { oldObject: pod, operation: "DELETE" })],
  ])("%s reaches no pod rule", (_name, body) => {
    expect(findingsOf(body, { policy })).toEqual([]);
  });

  test("a new debug container is judged, and the old ones are excused", () => {
    const debugged = change(privilegedPod, { "spec.ephemeralContainers": [privileged("debug")] });
    expect(
      findingsOf(review(debugged, { oldObject: privilegedPod, subResource: "ephemeralcontainers" }), baseline),
    ).toEqual([
      "warn pod-security-baseline/privileged spec.containers[0].securityContext.privileged",
      "deny pod-security-baseline/privileged spec.ephemeralContainers[0].securityContext.privileged",
    ]);
  });

  test("a rule can ask for a subresource, its kind, or deletion", () => {
    const asking = (rule) => ({ policy: moduleWith([{ name: "never", require: "false", ...rule }]) });
    const eviction = review(resource("policy/v1", "Eviction", "web"), { resource: pods, subResource: "eviction" });
    expect(verdictOf(eviction, asking({ each: "Eviction" }))).toBe("deny");
    expect(verdictOf(review(pod, { subResource: "status" }), asking({ each: "Pod", subresources: ["status"] }))).toBe(
      "deny",
    );
    const deletion = review(null, { oldObject: pod, operation: "DELETE" });
    expect(
      verdictOf(deletion, asking({ each: "Pod", operations: ["DELETE"], require: "self.metadata.name != 'web'" })),
    ).toBe("deny");
  });
});

describe.each([
  ["at admission", (object, old, options) => verdictOf(review(object, { oldObject: old }), options)],
  ["through previous", (object, previous, options = baseline) => verdictOf(object, { ...options, previous })],
])("an update %s", (_name, update) => {
  const adding = (...add) => change(pod, { "spec.containers[0].securityContext.capabilities.add": add });

  test("only warns about what the old object had, even after it moved", () => {
    const moved = change(privilegedPod, {
      "spec.containers": [{ name: "proxy", image: "envoy" }, ...privilegedPod.spec.containers],
    });
    expect(update(moved, privilegedPod)).toBe("warn");
  });

  test("denies the same violation in another container", () => {
    expect(update(change(pod, { "spec.containers": [privileged("other")] }), privilegedPod)).toBe("deny");
  });

  test("denies another value at the same place, and a second copy", () => {
    expect(update(adding("SYS_ADMIN"), adding("NET_RAW"))).toBe("deny");
    expect(update(adding("NET_RAW", "NET_RAW"), adding("NET_RAW"))).toBe("deny");
  });

  test("can be strict, but removing a finalizer always passes", () => {
    const strict = strictly({ oldViolations: true });
    const finalized = change(privilegedPod, { "metadata.finalizers": ["example.com/cleanup"] });
    expect(update(privilegedPod, privilegedPod, strict)).toBe("deny");
    expect(update(privilegedPod, finalized, strict)).toBe("warn");
  });

  test("cannot bring a new violation along with removing a finalizer", () => {
    expect(update(privilegedPod, change(pod, { "metadata.finalizers": ["example.com/cleanup"] }))).toBe("deny");
  });
});

test("what the server writes does not make a violation on a whole object new", () => {
  const policy = moduleWith([{ name: "never", each: "apps/Deployment", require: "false" }]);
  const updated = change(deployment, { "metadata.resourceVersion": "2", "status.replicas": 1 });
  expect(verdictOf(review(updated, { oldObject: deployment }), { policy })).toBe("warn");
});

describe("a controller's object", () => {
  const owned = change(privilegedPod, {
    "metadata.ownerReferences": [{ kind: "ReplicaSet", name: "web", controller: true }],
  });
  const sentBy = (username) => review(owned, { userInfo: { username } });
  const controller = "system:serviceaccount:kube-system:replicaset-controller";

  test("only warns, unless the profile is strict", () => {
    expect(verdictOf(sentBy(controller))).toBe("warn");
    expect(verdictOf(sentBy(controller), strictly({ controllers: true }))).toBe("deny");
  });

  test.each([
    "developer",
    "system:serviceaccount:shop:replicaset-controller",
    "system:serviceaccount:kube-system:default",
  ])("is not known by an ownerReference that %s wrote", (username) => expect(verdictOf(sentBy(username))).toBe("deny"));
});
