import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/primitives/limits.ts";
import { change, configMap, moduleWith, pod, privilegedPod, review } from "../support/objects.ts";
import { form, worker } from "../support/worker.ts";

const { send, post } = worker({ KUBEVERDICT_PUBLIC: "true" });
const BASELINE = "/v1/evaluate?modules=pod-security-baseline";
const shop = readFileSync("examples/shop.yaml", "utf8");

test.each([
  ["4.17", "1.30"],
  ["4.22", "1.35"],
  ["5.0", "1.36"],
  ["v5.1.3", "1.37"],
])("OpenShift %s is Kubernetes %s", async (openshift, kubernetes) => {
  expect((await (await post(`/v1/evaluate?openshift=${openshift}`, pod)).json()).kubernetes).toBe(kubernetes);
});

test("a plain body gets a verdict with each finding's place and fix", async () => {
  const response = await post(`${BASELINE}&kubernetes=1.34`, shop, {
    "content-type": "application/x-www-form-urlencoded",
  });
  expect(response.status).toBe(200);
  expect(await response.json()).toMatchObject({
    verdict: "deny",
    allowed: false,
    kubernetes: "1.34",
    modules: [
      { name: "pod-security-baseline", version: "1.0.0", digest: expect.stringMatching(/^sha256:[\da-f]{64}$/) },
    ],
    summary: { objects: 2, denied: 1, warned: 0 },
    results: [
      {
        apiVersion: "apps/v1",
        kind: "Deployment",
        namespace: "default",
        name: "shop",
        line: 1,
        findings: [
          {
            rule: "pod-security-baseline/privileged",
            action: "deny",
            path: "spec.template.spec.containers[0].securityContext.privileged",
            fix: expect.stringContaining("Remove privileged"),
            line: 21,
            column: 25,
          },
        ],
      },
      { kind: "Service", line: 23, verdict: "allow", findings: [], exempted: [], skipped: [] },
    ],
  });
});

test("a form names its files, and a broken document hides no other", async () => {
  const body = form(["manifest", "a: [\n", "broken.yaml"], ["manifest", privilegedPod, "pod.json"]);
  const { results } = await (await post(BASELINE, body)).json();
  expect(results.map(({ findings: [{ file, rule }] }) => [file, rule])).toEqual([
    ["broken.yaml", "manifest/syntax"],
    ["pod.json", "pod-security-baseline/privileged"],
  ]);
});

test("policy, fact and previous parts all take effect", async () => {
  const policy = moduleWith([
    { name: "team", each: "ConfigMap", require: "namespaceObject.metadata.labels.team == 'web'" },
    { name: "frozen", each: "ConfigMap", fields: { data: { immutable: true } } },
  ]);
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels: { team: "data" } } };
  const body = form(
    ["manifest", configMap],
    ["policy", policy],
    ["fact", namespace],
    ["previous", change(configMap, { "data.mode": "slow" })],
  );
  const { results } = await (await post("/v1/evaluate?namespace=shop", body)).json();
  expect(results[0].findings.map(({ rule }) => rule)).toEqual(["own/team", "own/frozen"]);
});

test("an AdmissionReview is judged as admission would", async () => {
  const { results } = await (await post(BASELINE, review(privilegedPod, { oldObject: privilegedPod }))).json();
  expect(results).toMatchObject([{ kind: "Pod", namespace: "shop", name: "web", verdict: "warn" }]);
});

test.each([
  ["deny", privilegedPod, 422],
  ["deny", pod, 200],
  ["warn", review(privilegedPod, { oldObject: privilegedPod }), 422],
  ["deny,skipped", change(pod, { "spec.containers": "web" }), 422],
])("fail=%s chooses the status, and keeps the verdict as the body", async (fail, body, status) => {
  const response = await post(`${BASELINE}&fail=${fail}`, body);
  expect([response.status, (await response.json()).summary.objects]).toEqual([status, 1]);
});

test("format=text has the source line and no colour", async () => {
  const response = await post(`${BASELINE}&format=text`, shop);
  expect(response.headers.get("content-type")).toBe("text/plain; charset=utf-8");
  expect(await response.text()).toContain("21 |             privileged: true\n");
});

describe("a refusal is problem+json that names the cause", () => {
  const problem = async (response) => {
    expect(response.headers.get("content-type")).toBe("application/problem+json");
    const body = await response.json();
    expect(body.status).toBe(response.status);
    return `${response.status} ${body.detail}`;
  };

  test.each([
    ["?module=kubernetes", pod, /^400 .*Did you mean "modules"/],
    ["?modules=a&modules=b", pod, /^400 .*given twice/],
    ["?modules=pod-security-baselin", pod, /^400 .*Did you mean "pod-security-baseline"/],
    ["?modules=kubernetes@^9", pod, /^400 .*not in "\^9"/],
    ["?kubernetes=latest", pod, /^400 .*such as 1.33/],
    ["?kubernetes=1.30&openshift=4.17", pod, /^400 .*not both/],
    ["?namespace=Not_One", pod, /^400 .*namespace/],
    ["?format=xml", pod, /^400 .*no format "xml"/],
    ["?fail=always", pod, /^400 .*"always"/],
    ["?profile=absent", pod, /^400 .*no profile "absent"/],
    ["", "# only a comment\n", /^400 .*no object/],
    ["", form(["manifests", pod]), /^400 .*no part "manifests"/],
    ["", form(["manifest", pod], ["policy", "kind: [\n"]), /^400 policy.yaml, line 1/],
    ["", form(["manifest", pod], ["policy", ""]), /^400 .*hold no PolicyModule/],
    ["", form(["manifest", pod], ["fact", "a: b\n"]), /^400 fact.yaml, line 1/],
    ["", { ...review(pod), request: { uid: "1" } }, /^400 .*AdmissionReview.*kind is required/],
    ["", "apiVersion: v1\nkind: Pod\n---\n".repeat(LIMITS.objects + 1), /^413 .*objects/],
  ])("%s (%#)", async (query, body, expected) => {
    expect(await problem(await post(`/v1/evaluate${query}`, body))).toMatch(expected);
  });

  test("a form that is not one", async () => {
    const response = await post("/v1/evaluate", "text", { "content-type": "multipart/form-data" });
    expect(await problem(response)).toMatch(/^400 .*multipart/);
  });

  test("a body past the limit, sent without a length", async () => {
    const response = await post("/v1/evaluate", new Blob([new Uint8Array(LIMITS.bodyBytes + 1)]).stream());
    expect(await problem(response)).toMatch(/^413 .*16 MiB/);
  });

  test("another method or path", async () => {
    expect(await problem(await send("/v1/evaluate"))).toMatch(/^405 .*POST/);
    expect(await problem(await send("/v2"))).toMatch(/^404/);
  });
});
