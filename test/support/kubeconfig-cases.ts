import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { expect, onTestFinished } from "vitest";
import { issue } from "./authority.ts";
import { folderWith } from "./cli.ts";
import { fakeCluster, INTERMEDIATE, kubeconfigOf, ROOT } from "./fake-cluster.ts";

const [CLIENT, STRANGER] = [await issue("jane", ROOT, ["jane"]), await issue("stranger")];
const EXEC = "client.authentication.k8s.io/v1";

const exec = (more) => ({ exec: { apiVersion: EXEC, command: "./plugin", interactiveMode: "Never", ...more } });
const plugin = (status, before = "") => ({
  ".kube/plugin": `#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" > "$HOME/told"\n${before}\ncat <<END\n${JSON.stringify({ apiVersion: EXEC, kind: "ExecCredential", status })}\nEND\n`,
});
const byName = ({ port }) => ({ server: `https://cluster.localhost:${port}` });

/**
 * Each case changes the `cluster` or the `user` of ~/.kube/config. `seen` is what the server then sees of the client,
 * and a case without it fails. The same cases are put to kubectl, which need not word a `message` as we do.
 */
export const KUBECONFIG_CASES = {
  "a token": () => ({ seen: { authorization: "Bearer token" } }),
  "an empty KUBECONFIG": () => ({ env: { KUBECONFIG: "" }, seen: { authorization: "Bearer token" } }),
  "several files, of which the first to have a name counts, with paths from its own folder": () => ({
    files: { "a/config": { users: [{ name: "test", user: { tokenFile: "token" } }] }, "a/token": "first\n", empty: "" },
    env: { KUBECONFIG: ":absent:empty:a/config:.kube/config" },
    seen: { authorization: "Bearer first" },
  }),
  "an intermediate as the only authority": () => ({
    cluster: { "certificate-authority-data": btoa(INTERMEDIATE.cert) },
    seen: { authorization: "Bearer token" },
  }),
  "another authority": () => ({
    cluster: { "certificate-authority-data": btoa(STRANGER.cert) },
    message: /certificate/,
  }),
  "an authority that is not PEM": () => ({ cluster: { "certificate-authority-data": btoa("x") }, message: /not PEM/ }),
  "insecure-skip-tls-verify": () => ({
    cluster: { "certificate-authority-data": "", "insecure-skip-tls-verify": true },
    seen: { authorization: "Bearer token" },
  }),
  "a tls-server-name that the certificate lacks": () => ({
    cluster: { "tls-server-name": "other" },
    message: /altnames/,
  }),
  "tokenFile beside token": () => ({
    user: { token: "old", tokenFile: "token" },
    files: { ".kube/token": "new\r\n" },
    seen: { authorization: "Bearer new" },
  }),
  "token beside a tokenFile that is missing": () => ({
    user: { token: "old", tokenFile: "token" },
    seen: { authorization: "Bearer old" },
  }),
  "only a tokenFile that is missing": () => ({ user: { tokenFile: "token" }, message: /Cannot open .*token: no such/ }),
  "a client certificate": () => ({
    user: { "client-certificate": "jane.crt", "client-key-data": btoa(CLIENT.key) },
    files: { ".kube/jane.crt": CLIENT.cert },
    seen: { client: "jane" },
  }),
  "a password": () => ({
    user: { username: "jane", password: "a:b" },
    seen: { authorization: `Basic ${btoa("jane:a:b")}` },
  }),
  impersonation: () => ({
    user: { token: "token", as: "zoë", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": { "x.io/y": ["z"] } },
    seen: {
      authorization: "Bearer token",
      "impersonate-user": Buffer.from("zoë").toString("latin1"),
      "impersonate-uid": "7",
      "impersonate-group": "a, b",
      "impersonate-extra-x.io%2fy": "z",
    },
  }),
  "a plugin, with its arguments, variables and standard error": () => ({
    user: exec({ args: ["one"], env: [{ name: "MORE", value: "two" }] }),
    files: plugin({ token: "$1-$MORE" }, "echo Open the login page. >&2"),
    seen: { authorization: "Bearer one-two", told: { interactive: false } },
    stderr: "Open the login page.",
  }),
  provideClusterInfo: ({ entry }) => ({
    cluster: {
      "tls-server-name": "cluster.localhost",
      extensions: [{ name: "client.authentication.k8s.io/exec", extension: { audience: "a" } }],
    },
    user: exec({ provideClusterInfo: true }),
    files: plugin({ token: "token" }),
    seen: {
      authorization: "Bearer token",
      told: {
        interactive: false,
        cluster: { ...entry, "tls-server-name": "cluster.localhost", config: { audience: "a" } },
      },
    },
  }),
  "a plugin that gives a certificate": () => ({
    user: exec(),
    files: plugin({ clientCertificateData: CLIENT.cert, clientKeyData: CLIENT.key }),
    seen: { client: "jane", told: { interactive: false } },
  }),
  "a token, which outweighs a plugin": () => ({
    user: { token: "token", ...exec() },
    files: plugin({ token: "other" }),
    seen: { authorization: "Bearer token" },
  }),
  "a plugin that fails": () => ({
    user: exec(),
    files: plugin({}, "echo The session has expired. >&2; exit 3"),
    stderr: "The session has expired.",
    message: /exit code 3/,
  }),
  "a plugin that gives nothing": () => ({ user: exec(), files: plugin({}), message: /printed no ExecCredential/ }),
  "a plugin that is not installed": () => ({
    user: exec({ command: "kubeverdict-absent-plugin", installHint: "Ask the platform team." }),
    stderr: "Ask the platform team.",
    message: /was not found/,
  }),
  "a plugin that needs a terminal": () => ({
    user: exec({ interactiveMode: "Always" }),
    files: plugin({ token: "token" }),
    message: /needs a terminal/,
  }),
  "proxy-url with a password, which NO_PROXY does not touch": ({ port, http }) => ({
    cluster: { "proxy-url": `http://jane:p%40ss@${http}` },
    env: { NO_PROXY: "*" },
    seen: { authorization: "Bearer token", tunnel: `127.0.0.1:${port} Basic ${btoa("jane:p@ss")}` },
  }),
  "a proxy, and an address that the certificate lacks": ({ port, http }) => ({
    cluster: { "proxy-url": `http://${http}`, server: `https://127.0.0.2:${port}` },
    message: /through the proxy.*altnames/,
  }),
  "a SOCKS proxy, which looks the name up": (given) => ({
    cluster: { ...byName(given), "proxy-url": `socks5://${given.socks}` },
    seen: { authorization: "Bearer token", tunnel: "socks cluster.localhost" },
  }),
  "a proxy of an unknown kind": ({ http }) => ({ cluster: { "proxy-url": `ftp://${http}` }, message: /socks5 URL/ }),
  "HTTPS_PROXY with no scheme": (given) => ({
    cluster: byName(given),
    env: { HTTPS_PROXY: given.http, NO_PROXY: "ster.localhost,.cluster.localhost,cluster.localhost:1" },
    seen: { authorization: "Bearer token", tunnel: `cluster.localhost:${given.port}` },
  }),
  "HTTPS_PROXY, which loopback does not use": ({ http }) => ({
    env: { HTTPS_PROXY: `http://${http}` },
    seen: { authorization: "Bearer token" },
  }),
};

/** An HTTP and a SOCKS proxy. Whatever they are asked for, they lead to this port. */
async function proxiesTo(port, onTunnel) {
  const splice = (socket) => pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
  const http = createHttpServer().on("connect", ({ url, headers }, socket) => {
    onTunnel(`${url} ${headers["proxy-authorization"] ?? ""}`.trim());
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    splice(socket);
  });
  const socks = createServer(async (socket) => {
    await once(socket, "data");
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, "data");
    onTunnel(`socks ${request.subarray(5, -2)}`);
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    splice(socket);
  });
  const addressOf = async (server) => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close());
    return `127.0.0.1:${server.address().port}`;
  };
  return { http: await addressOf(http), socks: await addressOf(socks) };
}

/** Holds a client to a case. `start` runs it so that it calls the cluster, and the result has its standard error. */
export async function expectCase(describe, start) {
  const fake = await fakeCluster();
  const tunnels = [];
  const proxies = await proxiesTo(fake.port, (target) => tunnels.push(target));
  const {
    cluster,
    user = { token: "token" },
    files = {},
    env,
    seen,
    stderr: printed = "",
    message,
  } = describe({ ...fake, ...proxies });
  const HOME = folderWith({ ".kube/config": kubeconfigOf({ ...fake.entry, ...cluster }, user), ...files });
  if (files[".kube/plugin"]) chmodSync(join(HOME, ".kube/plugin"), 0o755);

  const { stderr } = await start({ cwd: HOME, env: { PATH: process.env.PATH, HOME, ...env } });
  const [first] = fake.requests;
  const told = existsSync(join(HOME, "told")) ? JSON.parse(readFileSync(join(HOME, "told"), "utf8")).spec : undefined;
  const headers = Object.entries(first?.headers ?? {}).filter(([name]) => /^(authorization|impersonate-)/.test(name));
  expect(first && { ...Object.fromEntries(headers), client: first.client, tunnel: tunnels[0], told }, stderr).toEqual(
    seen,
  );
  expect(stderr).toContain(printed);
  return { stderr, message };
}
