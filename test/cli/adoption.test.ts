import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { readDocuments } from "../../src/manifest/document.ts";
import { Source } from "../../src/manifest/source.ts";
import { folderWith, run } from "../support/cli.ts";
import { change, deployment, privilegedPod } from "../support/objects.ts";
import { ADMIN, startService } from "../support/service.ts";

const CONFIG = "modules: [+pod-security-baseline]\n";
const named = (name) => change(privilegedPod, { "metadata.name": name });
const checked = (cwd, ...args) => JSON.parse(run(["check", ...args, "--format=json"], { cwd }).stdout);
const deniedIn = ({ results }) => results.filter(({ verdict }) => verdict === "deny").map(({ name }) => name);

test("a baseline survives a move, blocks what is new, and says what it no longer needs", () => {
  const cwd = folderWith({ ".kubeverdict.yaml": CONFIG, "a.json": named("a"), "b.json": named("b") });
  const lines = () => readFileSync(join(cwd, ".kubeverdict-baseline"), "utf8").trim().split("\n").slice(1);
  expect(run(["baseline", "."], { cwd }).stdout).toContain("holds 2 findings: 2 added");
  renameSync(join(cwd, "a.json"), join(cwd, "z.json"));
  writeFileSync(join(cwd, "b.json"), JSON.stringify(named("c")));
  const verdict = checked(cwd, ".");
  expect([deniedIn(verdict), verdict.notes.at(-1)]).toEqual([
    ["c"],
    expect.stringContaining("1 line that no finding needs"),
  ]);

  run(["baseline", "z.json"], { cwd });
  expect(lines()).toHaveLength(2);
  run(["baseline", ".", "--prune"], { cwd });
  expect(lines()).toEqual([expect.stringMatching(/^Pod\/default\/a /)]);
  writeFileSync(join(cwd, ".kubeverdict-baseline"), "=======\n");
  expect(run(["check", "."], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("line 1") });
});

test("an exception can name a file or an environment, and one that matches nothing is pointed out", () => {
  const cwd = folderWith({
    ".kubeverdict.yaml": `${CONFIG}exceptions:
  - { rule: pod-security-baseline, match: { file: live/vendor }, reason: Not ours. }
  - { rule: pod-security-baseline, match: { environment: test }, reason: A playground. }
  - { rule: runnable, match: { name: gone }, reason: It is being removed. }
environments:
  live: { paths: [live] }
  test: { paths: [test] }
`,
    "live/vendor/a.json": named("a"),
    "live/b.json": named("b"),
    "test/c.json": named("c"),
  });
  const verdict = checked(cwd);
  expect([deniedIn(verdict), verdict.notes]).toEqual([
    ["b"],
    ["The exception at .kubeverdict.yaml:5 (runnable, name gone) matches nothing."],
  ]);
});

test("a service takes both, and the command says that a cluster would not", async () => {
  const { url, call } = await startService();
  await call("PUT", "/v1/clusters/east", {});
  const cwd = folderWith({ ".kubeverdict.yaml": CONFIG, "a.json": named("a") });
  const env = { KUBEVERDICT_URL: url, KUBEVERDICT_TOKEN: ADMIN };
  run(["baseline", "."], { cwd, env });
  expect(run(["check", ".", "--cluster=east"], { cwd, env })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("The cluster east would deny 1 finding"),
  });
  expect(await (await fetch(`${url}/schemas/config.json`)).text()).toBe(
    readFileSync("dist/schemas/config.json", "utf8"),
  );
});

test("a profile's file brings the one beside it that it extends", () => {
  const profile = (name, spec) => ({ apiVersion: "kubeverdict/v1", kind: "Profile", metadata: { name }, spec });
  const cwd = folderWith({
    "profiles/live.yaml": profile("live", { extends: "base", kubernetes: "1.33" }),
    "profiles/base.yaml": profile("base", { extends: "default", modules: [{ use: "pod-security-baseline" }] }),
    "a.json": named("a"),
  });
  const verdict = checked(cwd, ".", "--profile=profiles/live.yaml");
  expect([deniedIn(verdict), verdict.kubernetes, verdict.summary.objects]).toEqual([["a"], "1.33", 1]);
});

test("upgrade starts each environment from its own release", () => {
  const store = change(deployment, { "spec.template.spec.volumes": [{ name: "a", cephfs: { monitors: ["a"] } }] });
  const cwd = folderWith({
    ".kubeverdict.yaml":
      'environments:\n  live: { paths: [live], kubernetes: "1.30" }\n  test: { paths: [test], kubernetes: "1.32" }\n',
    "live/a.json": store,
    "test/a.json": store,
  });
  const { results } = JSON.parse(run(["upgrade", "--to=1.33", "--format=json"], { cwd }).stdout);
  expect(results.map(({ environment, findings }) => [environment, findings[0].since])).toEqual([["live", "1.31"]]);
});

test("upgrade lists only what differs, with the release of each", () => {
  const cwd = folderWith({
    "flow.json": {
      apiVersion: "flowcontrol.apiserver.k8s.io/v1beta3",
      kind: "FlowSchema",
      metadata: { name: "batch" },
      spec: { priorityLevelConfiguration: { name: "low" } },
    },
    "old.json": change(deployment, { "metadata.name": "old", "spec.replicas": -1 }),
    "store.json": change(deployment, {
      "spec.template.spec.volumes": [
        { name: "a", cephfs: { monitors: ["a"] } },
        { name: "b", gitRepo: { repository: "a" } },
      ],
    }),
  });
  const { status, stdout } = run(["upgrade", ".", "--from=1.30", "--to=1.34", "--format=json"], { cwd });
  const findings = JSON.parse(stdout).results.flatMap((result) => result.findings);
  expect([status, findings.map(({ since, action, rule }) => `${since} ${action} ${rule}`)]).toEqual([
    1,
    [
      "1.32 deny kubernetes/removed-api",
      "1.31 deny runnable/removed-volume-plugin",
      "1.33 warn runnable/disabled-volume-plugin",
    ],
  ]);
  expect(run(["upgrade", ".", "--from=1.34", "--to=1.30"], { cwd }).status).toBe(2);
});

test("the JSON Schemas take every built-in file, and refuse a misspelt field", () => {
  const ajv = new Ajv({ strict: false });
  const fits = (name, value) => ajv.validate(schemas[name], value);
  const schemas = Object.fromEntries(
    ["module", "tests", "profile", "config"].map((name) => [
      name,
      JSON.parse(readFileSync(`dist/schemas/${name}.json`, "utf8")),
    ]),
  );
  const byKind = { PolicyModule: "module", PolicyRules: "module", PolicyTests: "tests" };
  for (const file of readdirSync("policies", { recursive: true }).filter((name) => name.endsWith(".yaml")))
    for (const { value } of readDocuments(new Source(file, readFileSync(join("policies", file)))))
      if (byKind[value.kind]) expect([file, fits(byKind[value.kind], value), ajv.errors]).toEqual([file, true, null]);

  const profile = (spec) => ({ apiVersion: "kubeverdict/v1", kind: "Profile", metadata: { name: "a" }, spec });
  expect([{ extends: "default" }, { extend: "default" }].map((spec) => fits("profile", profile(spec)))).toEqual([
    true,
    false,
  ]);
  expect([{ modules: ["+references"] }, { module: "a" }].map((config) => fits("config", config))).toEqual([
    true,
    false,
  ]);
});

test("two stars in an exception's file stand for folders, and not for the start of a name", () => {
  const cwd = folderWith({
    ".kubeverdict.yaml": `${CONFIG}exceptions: [{ rule: "*", match: { file: "apps/**/db.json" }, reason: Not ours. }]\n`,
    "apps/db.json": named("a"),
    "apps/shop/live/db.json": named("b"),
    "apps/shop/mongodb.json": named("c"),
  });
  expect(deniedIn(checked(cwd, "."))).toEqual(["c"]);
});
