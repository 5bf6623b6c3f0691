import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addressOf } from "../../src/repository/kustomize/remote-base.ts";
import { repositoryKey } from "../../src/repository/repository.ts";
import { folderWith, run } from "../support/cli.ts";
import { application, applicationSet, configMap, fleet, judged, quoted, REPOSITORY_URL, service } from "./fleet.ts";
import { check, commit, write } from "./support.ts";

// Plain folders of Argo CD need no program, so they stand for any deployer here.

const BAD_PORT = "deny kubernetes/service-ports web/service.yaml: - port: 99999";
const TWO_CLUSTERS = {
  "clusters/live/web.yaml": application("web", { path: "web" }),
  "clusters/test/web.yaml": application("web", { path: "web" }, { namespace: "trial" }),
  "web/service.yaml": service(99999),
  "web/settings.yaml": configMap("settings", {}),
};

describe("environments that are found", () => {
  test("each has its results, and a shared fault is shown once", () => {
    const cwd = fleet(TWO_CLUSTERS);
    const verdict = check(cwd, ".");
    expect(judged(verdict)).toEqual(["shop/web in clusters/live", "trial/web in clusters/test"]);
    expect(verdict.environments).toMatchObject([
      { name: "clusters/live", complete: true, summary: { objects: 3, denied: 1 } },
      { name: "clusters/test" },
    ]);
    const { stdout } = run(["check", "."], { cwd });
    expect(stdout.match(/^deny\[/gm)).toHaveLength(1);
    expect(stdout).toContain("(in clusters/live and clusters/test)");
    expect(stdout).toMatch(/^clusters\/test +1\.\d+ +default +whole +3 +2 +1 +0$/m);
  });

  test("one can be chosen, and a wrong name lists them", () => {
    const cwd = fleet(TWO_CLUSTERS);
    expect(judged(check(cwd, ". --environment test"))).toEqual(["trial/web in clusters/test"]);
    expect(check(cwd, ". --environment prod")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("There are clusters/live and clusters/test."),
    });
  });

  test("a named file is judged as it is deployed, unless it is to be alone", () => {
    const cwd = fleet(TWO_CLUSTERS);
    expect(check(join(cwd, "web"), "service.yaml").results).toMatchObject([
      { file: "service.yaml", namespace: "shop" },
      { file: "service.yaml", namespace: "trial" },
    ]);
    expect(judged(check(cwd, "web/service.yaml --alone"))).toEqual(["default/web"]);
    expect(judged(check(cwd, "clusters/test"))).toEqual(["trial/web in clusters/test"]);
    expect(judged(check(cwd, ". --exclude service.yaml"))).toEqual([]);
  });

  test("an app of apps is one start, and each destination is a cluster", () => {
    const cwd = fleet({
      "root.yaml": application("root", { path: "apps" }),
      "apps/near.yaml": application("near", { path: "web" }),
      "apps/far.yaml": application("far", { path: "web" }, { server: "https://edge.example" }),
      "web/service.yaml": service(80),
    });
    expect(judged(check(cwd, "."))).toEqual(["shop/web in .", "shop/web in .@edge.example"]);
  });

  test("files of one folder that define the same deployer are for different clusters", () => {
    const cwd = fleet({
      "clusters/live.yaml": application("web", { path: "web" }),
      "clusters/test.yaml": application("web", { path: "web" }, { namespace: "trial" }),
      "web/service.yaml": service(80),
    });
    expect(judged(check(cwd, "."))).toEqual(["shop/web in clusters/live", "trial/web in clusters/test"]);
  });

  test("the second deployer of a name in one cluster is listed as skipped", () => {
    const cwd = fleet({
      "apps/all.yaml": [application("web", { path: "web" }), application("web", { path: "web" }, { namespace: "b" })],
      "web/service.yaml": service(80),
    });
    expect(check(cwd, ".").skips).toContain("needs-rendering apps/all.yaml");
  });

  test("render blanks a parameter that goes into a Secret", () => {
    const template = {
      apiVersion: "template.openshift.io/v1",
      kind: "Template",
      metadata: { name: "login" },
      parameters: [
        { name: "KEY", value: "hunter-two" },
        { name: "NAME", value: "front-door" },
      ],
      objects: [{ apiVersion: "v1", kind: "Secret", metadata: { name: "${NAME}" }, stringData: { key: "${KEY}" } }],
    };
    const { stdout } = run(["render"], { cwd: fleet({ "login.yaml": template }) });
    expect(stdout).toContain("value: front-door");
    expect(stdout).not.toContain("hunter-two");
  });

  test("--since excuses an old fault in each of them, and a new one in none", () => {
    const cwd = fleet(TWO_CLUSTERS);
    commit(cwd);
    write(cwd, { "web/new.yaml": JSON.stringify(service(0, "new")) });
    expect(
      check(cwd, "web --since HEAD")
        .findings.map((each) => each.split(" ")[0] + each.split(" ")[2])
        .sort(),
    ).toEqual(["denyweb/new.yaml:1", "denyweb/new.yaml:1", "warnweb/service.yaml:7", "warnweb/service.yaml:7"]);
  });

  test("render prints what is judged, with no value of a Secret", () => {
    const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "login" }, stringData: { key: "hunter-two" } };
    const { stdout, status } = run(["render", "--environment", "test"], {
      cwd: fleet({ ...TWO_CLUSTERS, "web/login.yaml": secret }),
    });
    expect(status).toBe(0);
    expect(stdout).toContain("# From web/login.yaml:1, in clusters/test");
    expect(stdout).toContain("namespace: trial");
    expect(stdout).not.toMatch(/hunter-two|namespace: shop/);
  });
});

test("declared environments inherit the top level, and a flag outweighs both", () => {
  const cwd = fleet({
    ".kubeverdict.yaml": {
      kubernetes: "1.31",
      vars: { PORT: "80", NAME: "web" },
      environments: { old: { paths: "apps" }, new: { paths: "apps", openshift: "4.19", vars: { PORT: "0" } } },
    },
    "apps/service.yaml": service("${PORT}", "${NAME}"),
  });
  expect(check(cwd).environments).toMatchObject([
    { name: "old", kubernetes: "1.31", summary: { denied: 0, skipped: 0 } },
    { name: "new", kubernetes: "1.32", summary: { denied: 1 } },
  ]);
  expect(check(cwd, "--kubernetes 1.34").environments.map(({ kubernetes }) => kubernetes)).toEqual(["1.34", "1.34"]);
});

describe("an Application", () => {
  const outcome = (source, files = {}) => {
    const cwd = fleet({ "apps/web.yaml": application("web", source), "web/service.yaml": service(99999), ...files });
    const verdict = check(cwd, ".");
    return { findings: quoted(verdict, cwd), services: judged(verdict), skips: verdict.skips };
  };

  test.each([
    ["a fork", "https://git.example/upstream/fleet", ["shop/web in apps"]],
    ["another repository", "https://git.example/vendor/agent.git", ["default/web"]],
  ])("of %s", (_, repoURL, services) => {
    expect(outcome({ repoURL, path: "web" })).toMatchObject({ services, findings: [BAD_PORT] });
  });

  test.each([
    [{}, ["web"]],
    [{ recurse: true }, ["deep", "web"]],
    [{ recurse: true, exclude: "{service.yaml,none/*}" }, ["deep"]],
    [{ recurse: true, include: "*deep.yaml" }, ["deep"]],
  ])("reads a folder with %j", (directory, names) => {
    const { services } = outcome({ path: "web", directory }, { "web/more/deep.yaml": service(80, "deep") });
    expect(services.filter((each) => each.endsWith("in apps"))).toEqual(names.map((name) => `shop/${name} in apps`));
  });

  test.each([
    [{ path: "wbe" }, "deny argo/path apps/web.yaml: path: wbe"],
    [{ path: "../web" }, "deny argo/path apps/web.yaml: path: ../web"],
  ])("with the path of %j is reported", (source, finding) => {
    expect(outcome(source).findings).toContain(finding);
  });

  test("of another branch needs the network for a path that is not here", () => {
    expect(outcome({ path: "gone", targetRevision: "tenants" })).toMatchObject({
      findings: [BAD_PORT],
      skips: expect.arrayContaining(["needs-network apps/web.yaml"]),
    });
  });

  test("does not follow a link out of the repository", () => {
    const cwd = fleet({ "apps/web.yaml": application("web", { path: "link" }) });
    symlinkSync(folderWith({ "service.yaml": service(80) }), join(cwd, "link"));
    expect(quoted(check(cwd, "apps"), cwd)).toEqual(["deny argo/path apps/web.yaml: path: link"]);
  });

  test("applies the last of an object that two sources give", () => {
    const sources = ["base", "live"].map((path) => ({ repoURL: REPOSITORY_URL, path }));
    const verdict = check(
      fleet({
        "apps/web.yaml": application("web", sources),
        "base/all.yaml": [service(99999), service(80, "other")],
        "live/service.yaml": service(80),
      }),
      ".",
    );
    expect(verdict.findings).toEqual([]);
    expect(judged(verdict)).toEqual(["shop/other in apps", "shop/web in apps"]);
  });

  test("with a plugin is skipped by name", () => {
    const cwd = fleet({ "web.yaml": application("web", { path: "web", plugin: { name: "tanka" } }) });
    expect(check(cwd, ".").results[0].skipped).toContainEqual(
      expect.objectContaining({ reason: "needs-rendering", message: expect.stringContaining("tanka") }),
    );
  });
});

describe("an ApplicationSet of the older style", () => {
  const FILES = {
    "apps/shop/service.yaml": service(80),
    "apps/Search_2/service.yaml": service(80),
    "apps/old/service.yaml": service(80),
    "teams/a/team.json": JSON.stringify({ team: { name: "red" } }),
  };
  const git = (more) => ({ git: { repoURL: REPOSITORY_URL, revision: "HEAD", ...more } });
  const list = (...elements) => ({ list: { elements } });
  const folders = git({ directories: [{ path: "apps/*" }, { path: "apps/old", exclude: true }] });

  test.each([
    ["list", list({ n: "a" }, { n: "b" }), "{{n}}", ["a", "b"]],
    ["selector", { ...list({ n: "a" }, { n: "b" }), selector: { matchLabels: { n: "b" } } }, "{{ n }}", ["b"]],
    ["folders", folders, "{{path.basenameNormalized}}", ["search-2", "shop"]],
    [
      "files",
      git({ files: [{ path: "teams/*.json" }], values: { v: "{{path[1]}}" } }),
      "{{team.name}}-{{values.v}}",
      ["red-a"],
    ],
    [
      "matrix",
      { matrix: { generators: [list({ n: "shop" }), git({ directories: [{ path: "apps/{{n}}" }] })] } },
      "{{n}}-{{path[0]}}",
      ["shop-apps"],
    ],
    [
      "merge",
      {
        merge: {
          mergeKeys: ["n"],
          generators: [list({ n: "a", v: "1" }, { n: "b", v: "1" }), list({ n: "b", v: "2" }, { n: "c", v: "2" })],
        },
      },
      "{{n}}{{v}}",
      ["a1", "b2"],
    ],
  ])("with a generator: %s", (_, generator, name, names) => {
    const cwd = fleet({ ...FILES, "sets/fleet.yaml": applicationSet([generator], name, { path: "apps/shop" }) });
    expect(judged(check(cwd, "sets"))).toEqual(names.map((each) => `${each}/web in sets`));
  });

  test("skips a generator that asks a cluster, and still runs the others", () => {
    const set = applicationSet([{ clusters: {} }, list({ n: "a" })], "{{n}}", { path: "apps/shop" });
    const verdict = check(fleet({ ...FILES, "sets/fleet.yaml": set }), "sets");
    expect(judged(verdict)).toEqual(["a/web in sets"]);
    expect(verdict).toMatchObject({
      skips: expect.arrayContaining(["needs-rendering sets/fleet.yaml"]),
      environments: [{ complete: false }],
    });
  });

  test("is denied when it gives a name twice", () => {
    const set = applicationSet([list({ n: "a" }), list({ n: "a" })], "{{n}}", { path: "apps/shop" });
    const cwd = fleet({ ...FILES, "sets/fleet.yaml": set });
    expect(quoted(check(cwd, "sets"), cwd)).toEqual(["deny argo/template sets/fleet.yaml: name: '{{n}}'"]);
  });

  test("is told of a file of parameters that does not parse", () => {
    const set = applicationSet([git({ files: [{ path: "teams/*.json" }] })], "{{team.name}}", { path: "apps/shop" });
    const cwd = fleet({ ...FILES, "sets/fleet.yaml": set, "teams/a/team.json": '{"team": ' });
    expect(check(cwd, "sets").findings).toEqual(["warn argo/generator teams/a/team.json:1"]);
  });

  test("that gives a million Applications is refused", () => {
    const thousand = (key) => list(...Array.from({ length: 1000 }, (_, index) => ({ [key]: `x${index}` })));
    const set = applicationSet([{ matrix: { generators: [thousand("a"), thousand("b")] } }], "{{a}}{{b}}", {
      path: "apps/shop",
    });
    const cwd = fleet({ ...FILES, "sets/fleet.yaml": set });
    expect(quoted(check(cwd, "sets"), cwd)).toEqual(["warn argo/too-many sets/fleet.yaml: generators:"]);
  });
});

test("an OpenShift Template is judged with its parameters, and one with no value is unknown", () => {
  const template = {
    apiVersion: "template.openshift.io/v1",
    kind: "Template",
    metadata: { name: "web" },
    parameters: [{ name: "PORT", value: "80" }, { name: "NAME" }],
    objects: [service("${{PORT}}", "json"), service("${PORT}", "text"), service(80, "${NAME}")],
  };
  const cwd = fleet({ "web.yaml": template });
  const verdicts = (flags) =>
    check(cwd, flags)
      .results.slice(1)
      .map(({ verdict, skipped }) => (skipped.length > 0 ? "skip" : verdict));
  expect(verdicts(".")).toEqual(["allow", "deny", "skip"]);
  expect(verdicts(". --var NAME=Web --var PORT=0")).toEqual(["deny", "deny", "deny"]);
});

test("every spelling of a URL is one repository", () => {
  const spellings = [
    "git@git.example:acme/fleet.git",
    "ssh://git@git.example:22/Acme/fleet",
    "https://me:pw@git.example/acme/fleet.git/",
  ];
  expect(spellings.map(repositoryKey)).toEqual(spellings.map(() => "git.example/acme/fleet"));
});

test.each([
  [
    "github.com/acme/app/deploy/base?ref=v1",
    { type: "git", url: "https://github.com/acme/app", ref: "v1" },
    "deploy/base",
  ],
  ["https://git.example/a/b/c//deploy", { type: "git", url: "https://git.example/a/b/c" }, "deploy"],
  ["git@git.example:acme/app.git/deploy", { type: "git", url: "git@git.example:acme/app.git" }, "deploy"],
  ["https://files.example/app.yaml", { type: "file", url: "https://files.example/app.yaml" }, ""],
])("the remote base %s", (entry, address, folder) => {
  expect(addressOf(entry, true)).toEqual([address, folder]);
});
