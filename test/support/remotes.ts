import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { create } from "tar";
import { onTestFinished } from "vitest";
import { Fetcher } from "../../src/fetch/fetcher.ts";
import { commit, write } from "../repository/support.ts";
import { folderWith } from "./cli.ts";

export const digestOf = (bytes) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

/** It reaches nothing but loopback. */
export const fetcherWith = (settings = {}) =>
  new Fetcher({ folder: folderWith({}), isOnline: true, hosts: ["127.0.0.1"], ...settings });

export const textIn = ({ path, lack }, name = "") => lack ?? readFileSync(join(path, name), "utf8");

/** Answers with a function, or by a table of paths, whose values are bodies or functions. It lasts for one test. */
export async function webServer(routes, tls) {
  const requests = [];
  const handle = (request, response) => {
    requests.push({ url: request.url, headers: request.headers });
    const route = typeof routes === "function" ? routes : routes[request.url.split("?")[0]];
    if (typeof route === "function") route(request, response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { url: `${tls ? "https" : "http"}://${host}`, host, requests, server };
}

export const redirectTo = (location) => (_, response) => response.writeHead(302, { location }).end();

export function archiveOf(files) {
  const cwd = folderWith(files);
  return create({ cwd, gzip: true, sync: true, portable: true }, readdirSync(cwd)).read();
}

export function chartOf(name, version, files = {}) {
  const all = { "Chart.yaml": `apiVersion: v2\nname: ${name}\nversion: ${version}\n`, ...files };
  return archiveOf(Object.fromEntries(Object.entries(all).map(([file, text]) => [`${name}/${file}`, text])));
}

/** `publish` takes what is to differ in the index from the truth. */
export async function helmRepository(tls) {
  const entries = {};
  const routes = { "/index.yaml": (_, response) => response.end(JSON.stringify({ apiVersion: "v1", entries })) };
  const publish = (name, version, files, listed = {}) => {
    const [archive, file] = [chartOf(name, version, files), `${name}-${version}.tgz`];
    routes[`/${file}`] = archive;
    const entry = { apiVersion: "v2", name, version, urls: [file], digest: digestOf(archive).slice(7), ...listed };
    entries[name] = [...(entries[name] ?? []), entry];
    return archive;
  };
  return { ...(await webServer(routes, tls)), routes, publish };
}

/** A repository behind git's own HTTP server. */
export async function gitServer(files) {
  const folder = folderWith(files);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
      cwd: folder,
      encoding: "utf8",
    }).trim();
  const change = (more) => {
    write(folder, more);
    commit(folder);
    return git("rev-parse", "HEAD");
  };
  const first = change({});
  const server = await webServer(async (request, response) => {
    const [path, query = ""] = request.url.split("?");
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"],
      PATH_INFO: path.replace(/^\/repo(\.git)?\//, "/.git/"),
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin.on("error", () => {}));
    const output = Buffer.concat(await backend.stdout.toArray());
    const end = output.indexOf("\r\n\r\n");
    const lines = output.subarray(0, end).toString().split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  });
  return { ...server, url: `${server.url}/repo`, folder, git, change, first };
}
