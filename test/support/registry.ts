import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { folderWith } from "./cli.ts";
import { digestOf, webServer } from "./remotes.ts";

/** Debian's docker-registry, behind a relay that counts requests. With a `state.login`, the relay asks for that. */
export async function registry() {
  const folder = folderWith({});
  const storage = { filesystem: { rootdirectory: folder } };
  const config = { version: "0.1", storage, http: { addr: "127.0.0.1:0", relativeurls: true } };
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  const child = spawn("docker-registry", ["serve", join(folder, "config.json")], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => child.kill());
  await once(child, "spawn");
  let direct = "";
  for await (const line of createInterface(child.stderr)) {
    direct = /listening on ([\d.:]+)/.exec(line)?.[1];
    if (direct) break;
  }
  child.stderr.resume();

  const state = { login: undefined };
  const relay = await webServer(async ({ url, method, headers: { accept = "*/*", authorization } }, response) => {
    if (state.login && authorization !== `Basic ${btoa(state.login)}`)
      return response.writeHead(401, { "www-authenticate": 'Basic realm="test"' }).end();
    const answer = await fetch(`http://${direct}${url}`, { method, headers: { accept } });
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(Buffer.from(await answer.arrayBuffer()));
  });

  const pushChart = (helm, archive) => {
    writeFileSync(join(folder, "chart.tgz"), archive);
    execFileSync(helm, ["push", join(folder, "chart.tgz"), `oci://${direct}/charts`, "--plain-http"], {
      stdio: "pipe",
    });
  };
  const upload = async (name, mediaType, body) => {
    const { headers } = await fetch(`http://${direct}/v2/${name}/blobs/uploads/`, { method: "POST" });
    await fetch(`http://${direct}${headers.get("location")}&digest=${digestOf(body)}`, { method: "PUT", body });
    return { mediaType, digest: digestOf(body), size: body.length };
  };
  /** In the form that `flux push artifact` gives it. Returns the digest. */
  const pushArtifact = async (name, tag, archive) => {
    const mediaType = "application/vnd.oci.image.manifest.v1+json";
    const body = JSON.stringify({
      schemaVersion: 2,
      mediaType,
      config: await upload(name, "application/vnd.cncf.flux.config.v1+json", Buffer.from("{}")),
      layers: [await upload(name, "application/vnd.cncf.flux.content.v1.tar+gzip", archive)],
    });
    const headers = { "content-type": mediaType };
    await fetch(`http://${direct}/v2/${name}/manifests/${tag}`, { method: "PUT", headers, body });
    return digestOf(body);
  };
  return { url: `oci://${relay.host}`, host: relay.host, requests: relay.requests, state, pushChart, pushArtifact };
}
