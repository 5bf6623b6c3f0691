import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { dump } from "js-yaml";
import { expect, onTestFinished, test } from "vitest";
import { ClusterApi } from "../../src/cluster/api.ts";
import { connectionFor } from "../../src/cluster/kubeconfig.ts";
import { proxyFromEnvironment } from "../../src/cluster/proxy.ts";
import { folderWith, runAsync } from "../support/cli.ts";
import { fakeCluster, kubeconfigOf, refuse } from "../support/fake-cluster.ts";
import { expectCase, KUBECONFIG_CASES } from "../support/kubeconfig-cases.ts";

const apiWith = (config) => new ClusterApi(connectionFor({ kubeconfig: join(folderWith({ config }), "config") }));

test.each(Object.entries(KUBECONFIG_CASES))("a kubeconfig with %s", async (_, given) => {
  const { stderr, message } = await expectCase(given, (options) => runAsync(["audit"], options));
  expect(stderr).toMatch(message ?? /The cluster holds nothing/);
});

test("a kubeconfig may be saved with a byte order mark and CRLF", async () => {
  const { kubeconfig } = await fakeCluster();
  expect(await apiWith(`\ufeff${dump(kubeconfig).replaceAll("\n", "\r\n")}`).release()).toBe(34);
});

test.each([
  ["a: [", /is not a kubeconfig/],
  [{}, /names no context/],
  [{ ...kubeconfigOf({}), "current-context": "other" }, /has no context "other"/],
  [kubeconfigOf({}), /server must be an http or https URL/],
  [kubeconfigOf({ server: "https://127.0.0.1" }, { "auth-provider": { name: "oidc" } }), /cannot follow auth-provider/],
])("%j is refused with its cause", (config, cause) => {
  expect(() => apiWith(config)).toThrow(cause);
});

test("no credentials go to a server without TLS", async () => {
  const server = createServer(({ headers }, response) => response.end(JSON.stringify(headers))).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const { authorization, ...headers } = await apiWith(kubeconfigOf({ server: host }, { token: "token" })).send(
    "GET",
    "/",
  );
  expect([headers.host, authorization]).toEqual([host, undefined]);
});

test.each([
  ["once for all calls, until the server refuses its token", undefined, [1, 1, 2]],
  ["again when its token has expired", "2020-01-01T00:00:00Z", [1, 3, 4]],
])("a plugin runs %s", async (_, expirationTimestamp, expected) => {
  const [cluster, log] = [await fakeCluster(), join(folderWith({}), "runs")];
  const output = JSON.stringify({ status: { token: "token", expirationTimestamp } });
  const exec = { command: "sh", args: ["-c", 'printf x >> "$0"; echo "$1"', log, output] };
  const api = apiWith(kubeconfigOf(cluster.entry, { exec }));
  const runsAfter = (...calls) => Promise.allSettled(calls).then(() => readFileSync(log).length);
  const runs = [await runsAfter(api.release(), api.release())];
  await api.release();
  cluster.intercept = (_url, response) => refuse(response, 401);
  expect([...runs, await runsAfter(api.release()), await runsAfter(api.release())]).toEqual(expected);
});

test.each([
  ["api.example.com", "", true],
  ["api.example.com", "other.com, EXAMPLE.com", false],
  ["api.example.com", "ample.com", true],
  ["api.example.com", "*.example.com", false],
  ["example.com", ".example.com", true],
  ["example.com", "example.com:443", false],
  ["example.com:6443", "example.com:443", true],
  ["example.com", "*", false],
  ["10.96.0.1", "10.96.0.0/12", false],
  ["10.96.0.1", "10.0.0.0/16,0.1,10.96.0.0/99,10.96.0.0/,::/0", true],
  ["10.96.0.1:6443", "10.96.0.1:6443", false],
  ["[fd00::1]", "fd00::/8", false],
  ["[fd00::1]:6443", "[fd00::1]:6443", false],
  ["localhost", "", false],
  ["[::1]", "", false],
])("%s with NO_PROXY=%s takes the proxy: %s", (host, no_proxy, isTaken) => {
  const proxy = proxyFromEnvironment(new URL(`https://${host}`), { https_proxy: "proxy:3128", no_proxy });
  expect(proxy).toBe(isTaken ? "http://proxy:3128" : undefined);
});
