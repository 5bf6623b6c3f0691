import { expect, test } from "vitest";
import { change, pod, privilegedPod, profileWith, review } from "../support/objects.ts";
import { worker } from "../support/worker.ts";

const profile = profileWith({ modules: [{ use: "kubernetes" }, { use: "pod-security-baseline" }] });
const { post } = worker({ KUBEVERDICT_PUBLIC: "true", KUBEVERDICT_POLICY: JSON.stringify(profile) });
const misconfigured = worker({ KUBEVERDICT_PUBLIC: "true", KUBEVERDICT_POLICY: "kind: [" });

const answer = async (body, query = "") => (await (await post(`/v1/admit${query}`, body)).json()).response;

test("a denial has the request's uid, the field and the fix, whatever the query says", async () => {
  expect(await answer(review(privilegedPod), "?timeout=10s&modules=")).toEqual({
    uid: "7f0b2c1e",
    allowed: false,
    auditAnnotations: { profile: "own", modules: expect.stringContaining("pod-security-baseline@1.0.0#sha256:") },
    status: {
      code: 403,
      reason: "Forbidden",
      message: expect.stringMatching(/^\[pod-security-baseline\/privileged\] spec.containers\[0\].*Remove privileged/),
    },
  });
});

test("the kubernetes module does not run", async () => {
  expect(await answer(review(change(pod, { "spec.fieldOfTheFuture": 1 })))).toEqual({
    uid: "7f0b2c1e",
    allowed: true,
    auditAnnotations: { profile: "own" },
  });
});

test("the reply has the review's own version", async () => {
  const reply = await (await post("/v1/admit", { ...review(pod), apiVersion: "admission.k8s.io/v1beta1" })).json();
  expect(reply).toMatchObject({ apiVersion: "admission.k8s.io/v1beta1", kind: "AdmissionReview" });
});

test("warnings fit what the server passes on", async () => {
  const containers = Array.from({ length: 200 }, (_, index) => ({
    name: `c\n${index}`,
    securityContext: { privileged: true },
  }));
  const old = change(pod, { "spec.containers": containers });
  const { allowed, warnings } = await answer(review(old, { oldObject: old }));
  expect(allowed).toBe(true);
  expect(warnings.join("").length).toBeLessThanOrEqual(4096);
  expect(warnings.join("")).not.toContain("\n");
  expect(warnings.at(-1)).toBe(`And ${201 - warnings.length} more findings.`);
});

test("an object past a limit is denied, since an error would pass a webhook that fails open", async () => {
  const deep = JSON.parse(`${'{"a":'.repeat(300)}1${"}".repeat(300)}`);
  expect(await answer(review({ ...pod, deep }))).toMatchObject({
    allowed: false,
    status: { message: expect.stringContaining("nests deeper") },
  });
});

test.each(["", "{", "null", "[]", JSON.stringify(pod), JSON.stringify(review(pod, { object: null }))])(
  "a body that is no review is refused: %s",
  async (body) => {
    const response = await post("/v1/admit", body);
    expect([response.status, (await response.json()).detail]).toEqual([
      400,
      expect.stringContaining("AdmissionReview"),
    ]);
  },
);

test("a policy that does not load makes the service unhealthy, not lenient", async () => {
  expect((await misconfigured.post("/v1/admit", review(pod))).status).toBe(503);
  expect((await misconfigured.send("/healthz")).status).toBe(503);
});
