import { loadAll } from "js-yaml";
import { expect, test } from "vitest";
import { folderWith, runAsync } from "../support/cli.ts";
import { fakeCluster, refuse } from "../support/fake-cluster.ts";
import { change, deployment, pod, privilegedPod, resource } from "../support/objects.ts";

const PODS = "/api/v1/pods";
const inShop = (object, name = "web") => change(object, { metadata: { name, namespace: "shop" } });
const EXISTING = [resource("v1", "Namespace", "shop"), inShop(deployment), inShop(privilegedPod)];

/** Runs a command against a cluster in which `answer` takes the requests for one path. It gets their number so far. */
async function against(path, answer, args = ["audit", "--format=json"], existing = EXISTING) {
  const cluster = await fakeCluster(existing);
  let calls = 0;
  cluster.intercept = (url, response) => url.pathname === path && answer(response, ++calls, url);
  const cwd = folderWith({ config: cluster.kubeconfig });
  const outcome = await runAsync([...args, "--modules=pod-security-baseline", "--kubeconfig=config"], { cwd });
  return { ...outcome, calls, verdict: outcome.stdout.startsWith("{") && JSON.parse(outcome.stdout) };
}

test.each([
  ["429", (response) => refuse(response, 429, { "retry-after": "0" })],
  ["503", (response) => refuse(response, 503, { "retry-after": "0" })],
  ["a reset", (response) => response.destroy()],
])("audit asks again after %s", async (_, fail) => {
  const { status, calls, verdict } = await against(PODS, (response, count) => count < 3 && fail(response));
  expect([status, calls, verdict.summary]).toMatchObject([1, 3, { denied: 1, skipped: 0 }]);
});

test("it waits as long as it is told to", async () => {
  const times = [];
  await against(PODS, (response) => times.push(Date.now()) === 1 && refuse(response, 429, { "retry-after": "1" }));
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
});

test.each([
  [429, { "retry-after": "0" }, 11],
  [500, {}, 1],
  [403, { "retry-after": "0" }, 1],
])("a kind that ends in %i with %j is skipped, and that is no pass", async (code, headers, expected) => {
  const { status, calls, verdict, stderr } = await against(PODS, (response) => refuse(response, code, headers));
  expect([status, calls, stderr]).toEqual([2, expected, expect.stringContaining("--partial")]);
  expect(verdict.results.at(-1)).toMatchObject({
    kind: "Pod",
    skipped: [{ reason: "not-read", message: expect.stringContaining(`refused with ${code}`) }],
  });
});

test.each([
  ["a denial among the rest", "/apis/apps/v1", ["audit"], 1, "The group apps could not be read"],
  ["--partial", PODS, ["audit", "--partial"], 0, "Pod could not be read"],
  ["facts that no rule missed", "/api/v1/namespaces", ["audit", "--fail="], 0, "Namespace could not be read"],
  ["preview", PODS, ["preview", "--live"], 2, "Pod could not be read"],
])("the exit code after a 403, with %s", async (_, path, args, expected, text) => {
  const { status, stdout } = await against(path, (response) => refuse(response, 403), args);
  expect([status, stdout]).toEqual([expected, expect.stringContaining(text)]);
});

test("facts that a rule missed make it no pass", async () => {
  const cluster = await fakeCluster([
    inShop(change(pod, { "spec.volumes": [{ name: "a", secret: { secretName: "a" } }] })),
  ]);
  cluster.intercept = ({ pathname }, response) => pathname === "/api/v1/secrets" && refuse(response, 403);
  const cwd = folderWith({ config: cluster.kubeconfig });
  const { status, stdout } = await runAsync(["audit", "--modules=references", "--kubeconfig=config"], { cwd });
  expect([status, stdout]).toEqual([2, expect.stringMatching(/skipped\[audit\]: core\/Secret could not be read/)]);
});

test("the report of each namespace says what could not be read", async () => {
  const { stdout } = await against(PODS, (response) => refuse(response, 403), ["audit", "--format=open-report"]);
  expect(loadAll(stdout).find(({ metadata }) => metadata.namespace === "shop")).toMatchObject({
    apiVersion: "openreports.io/v1alpha1",
    kind: "Report",
    summary: { pass: 1, skip: 1 },
  });
});

test("kinds whose objects can be large are listed in small pages", async () => {
  const maps = Array.from({ length: 120 }, (_, index) => inShop(resource("v1", "ConfigMap", "map"), `map-${index}`));
  const cluster = await fakeCluster(maps);
  const cwd = folderWith({ config: cluster.kubeconfig });
  const args = ["audit", "--modules=plaintext-secrets", "--format=json", "--kubeconfig=config"];
  expect(JSON.parse((await runAsync(args, { cwd })).stdout).summary.objects).toBe(120);
  expect(cluster.requests.filter(({ url }) => url.pathname === "/api/v1/configmaps")).toHaveLength(3);
});

test("a listing that expires between its pages starts again, and counts nothing twice", async () => {
  const pods = Array.from({ length: 501 }, (_, index) => inShop(pod, `web-${index}`));
  const expire = (response, _, { searchParams }) => searchParams.get("continue") && refuse(response, 410);
  const { status, calls, verdict } = await against(PODS, expire, undefined, pods);
  expect([status, calls, verdict.summary.objects]).toEqual([0, 3, 501]);
});
