import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { dump } from "js-yaml";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { ACTION, step } from "../support/action.ts";
import { commitAll, git } from "../support/checkout.ts";
import { folderWith, serve } from "../support/cli.ts";
import { change, configMap, deployment, privilegedPod } from "../support/objects.ts";
import { webServer } from "../support/remotes.ts";

const token = "secret-token";
const { url, stop } = await serve([], { KUBEVERDICT_ADMIN_TOKEN: token, KUBEVERDICT_PUBLIC: "false" });
afterAll(stop);

const broken = dump(change(deployment, { "spec.replicas": -1 }));
const reselected = dump(
  change(deployment, { "spec.selector.matchLabels.app": "new", "spec.template.metadata.labels.app": "new" }),
);

describe("with a service", () => {
  test("annotates the line, writes a summary, SARIF and outputs", async () => {
    const cwd = folderWith({ "deploy/web.yaml": broken, "deploy/ok.json": configMap, "deploy/values.yaml": "a: 1" });
    const { status, stdout, outputs, summary } = await step(cwd, { url, token, "sarif-file": "out/report.sarif" });
    const line = broken.split("\n").indexOf("  replicas: -1") + 1;
    expect(stdout).toContain(`::add-mask::${token}\n::error file=deploy/web.yaml,line=${line},col=13,`);
    expect([status, outputs]).toMatchObject([1, { verdict: "deny", objects: "2", denied: "1" }]);
    expect(Object.keys(outputs)).toEqual(Object.keys(ACTION.outputs));
    expect(summary).toContain(`deploy/web.yaml:${line}`);
    expect(JSON.parse(readFileSync(join(cwd, outputs["sarif-file"]), "utf8")).runs[0].results).toHaveLength(1);
  });

  test("takes globs, modules and fail-on", async () => {
    const cwd = folderWith({ "a/pod.json": privilegedPod, "b/web.yaml": broken });
    const inputs = { url, token, paths: "a/**/*.json" };
    expect((await step(cwd, inputs)).status).toBe(0);
    expect((await step(cwd, { ...inputs, modules: "pod-security-baseline" })).status).toBe(1);
    expect(await step(cwd, { url, token, "fail-on": "never" })).toMatchObject({ status: 0, outputs: { denied: "1" } });
  });

  test("a base, which a shallow checkout fetches, shows an immutable field and excuses an old fault", async () => {
    const origin = commitAll(folderWith({ "web.yaml": dump(deployment), "pod.json": privilegedPod }));
    const base = git(origin, "rev-parse", "HEAD").trim();
    writeFileSync(join(origin, "web.yaml"), reselected);
    const cwd = folderWith({});
    git(cwd, "clone", "--depth=1", `file://${commitAll(origin)}`, ".");
    const { stdout, outputs } = await step(cwd, { url, token, base, modules: "kubernetes,pod-security-baseline" });
    expect(outputs).toMatchObject({ denied: "1", warned: "1" });
    expect(stdout).toMatch(/::error file=web.yaml.*spec.selector/);
  });

  test("tries again after 429 and 503", async () => {
    const refusals = [429, 503, 502];
    const proxy = createServer((incoming, outgoing) => {
      const { method, headers } = incoming;
      const pass = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
      if (refusals.length > 0) incoming.resume().on("end", () => outgoing.writeHead(refusals.shift()).end());
      else incoming.pipe(request(url + incoming.url, { method, headers }, pass));
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    onTestFinished(() => proxy.close());
    const { status } = await step(folderWith({ "a.json": configMap }), {
      url: `http://127.0.0.1:${proxy.address().port}`,
      token,
    });
    expect([status, refusals]).toEqual([0, []]);
  });

  test.each([
    [{ token: "wrong" }, /401/],
    [{ paths: "absent/*.yaml" }, /No file matches/],
    [{ paths: "large.json" }, /MiB/],
    [{ profile: "absent" }, /no profile/],
    [{ kubernetes: "1.3" }, /in quotes/],
    [{ base: "absent" }, /could not be fetched/],
    [{ "fail-on": "error" }, /deny, warn and skipped/],
  ])("says why it could not judge with %j", async (inputs, reason) => {
    const large = change(configMap, { "data.mode": "x".repeat(2 ** 24) });
    const cwd = folderWith({ "a.json": configMap, ...(inputs.paths === "large.json" && { "large.json": large }) });
    const { status, stdout, outputs } = await step(cwd, { url, token, ...inputs });
    expect([status, outputs]).toEqual([2, {}]);
    expect(stdout.split("::error title=kubeverdict could not judge::")[1]).toMatch(reason);
  });
});

test("judges with no url, and says that it cannot see the cluster", async () => {
  const { status, stdout } = await step(folderWith({ "web.yaml": broken }), { cluster: "production" });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/::error file=web.yaml.*\n.*production cannot be/)]);
});

test.each([
  ["a/one.json, b/*", "2"],
  ["a/*.json b/two.json", "2"],
  ["my files/*.json", "1"],
  ["my files\r\n{a,b}/*", "3"],
])("paths may be written %j", async (paths, objects) => {
  const named = (name) => change(configMap, { "metadata.name": name });
  const files = { "a/one.json": named("a"), "b/two.json": named("b"), "my files/c.json": named("c") };
  const cwd = folderWith({ ...files, "b/values.yaml": "replicas: 1" });
  expect(await step(cwd, { paths })).toMatchObject({ status: 0, outputs: { objects } });
});

test("fetching the base leaves a whole clone whole", async () => {
  const origin = commitAll(folderWith({ "web.yaml": dump(deployment) }));
  const cwd = folderWith({});
  git(cwd, "clone", `file://${origin}`, ".");
  git(origin, "switch", "--create", "release");
  writeFileSync(join(origin, "web.yaml"), reselected);
  commitAll(origin);
  expect((await step(cwd, { base: "origin/release" })).stdout).toMatch(/::error file=web.yaml.*spec.selector/);
  expect(git(cwd, "rev-parse", "--is-shallow-repository")).toBe("false\n");
});

test("what the runner starts needs no package, and nothing that the build makes", () => {
  const options = { entryPoints: [ACTION.runs.main], bundle: true, platform: "node", format: "esm" };
  const files = Object.keys(buildSync({ ...options, metafile: true, write: false }).metafile.inputs);
  expect(files).toContain("src/action/build.ts");
  expect(files.filter((name) => !/^src\/(?!generated).*\.ts$/.test(name))).toEqual([]);
});

test("fetch takes what the repository names from its mirror, within the allowed hosts", async () => {
  const { url, requests } = await webServer({
    "/example.com/widget_v1.json": '{"properties": {"size": {"type": "integer"}}}',
  });
  const cwd = folderWith({
    "a.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: a }\nsize: big",
    ".kubeverdict.yaml": "catalog: https://schemas.example",
  });
  const env = { XDG_CACHE_HOME: folderWith({}), KUBEVERDICT_MIRRORS: `https://schemas.example=${url}` };
  const statusWith = async (inputs) => (await step(cwd, inputs, { env })).status;
  expect([await statusWith({}), await statusWith({ fetch: "true", "allow-hosts": "localhost" }), requests]).toEqual([
    0,
    0,
    [],
  ]);
  expect(await statusWith({ fetch: "true", "allow-hosts": "localhost\n127.0.0.1" })).toBe(1);
  expect(await statusWith({ fetch: "yes" })).toBe(2);
});
