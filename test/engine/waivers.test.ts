import { describe, expect, test } from "vitest";
import { github } from "../../src/report/github.ts";
import { text } from "../../src/report/text.ts";
import { resultOf, verdictOn } from "../support/judge.ts";

const podWith = (...names) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web" },
  spec: { containers: names.map((name) => ({ name, image: "web:1", securityContext: { privileged: true } })) },
});
const modules = "+pod-security-baseline";
const pathsOf = (findings) => findings.map(({ path }) => path.split(".")[1]);
const exception = (fields) => ({ id: "here:1", rule: "pod-security-baseline", reason: "It must.", ...fields });

describe("an exception of a repository", () => {
  test("can name one container, and need not end", () => {
    const exceptions = [exception({ match: { container: "tun*" } })];
    const { findings, exempted } = resultOf(podWith("main", "tunnel"), { modules, waivers: { exceptions } });
    expect([pathsOf(findings), pathsOf(exempted)]).toEqual([["containers[0]"], ["containers[1]"]]);
    expect(exempted[0]).toMatchObject({ reason: "It must.", exception: "here:1", expires: undefined });
  });

  test("holds only for the objects that it lists, and until it expires", () => {
    const verdictsBy = (fields) =>
      verdictOn([podWith("a"), { ...podWith("a"), metadata: { name: "other" } }], {
        modules,
        waivers: { exceptions: [exception(fields)] },
      }).results.map(({ verdict }) => verdict);
    expect(verdictsBy({ objects: [1] })).toEqual(["deny", "allow"]);
    expect(verdictsBy({ expires: "2029-01-01" })).toEqual(["deny", "deny"]);
  });

  test("accepts a skip", () => {
    const backup = { apiVersion: "store.example/v1", kind: "Backup", metadata: { name: "nightly" } };
    const by = (kind) =>
      resultOf(backup, { waivers: { exceptions: [exception({ rule: "kubernetes", match: { kind } })] } });
    expect(by("Backup")).toMatchObject({ skipped: [], exempted: [{ rule: "kubernetes", action: "audit" }] });
    expect(by("Restore")).toMatchObject({ skipped: [{ reason: "no-schema" }], exempted: [] });
  });
});

describe("a baseline", () => {
  const entriesOf = (manifests, options) =>
    verdictOn(manifests, { modules, ...options, waivers: { baseline: "all" } }).results.flatMap(({ exempted }) =>
      exempted.map(({ baseline }) => baseline),
    );
  const judged = (manifests, baseline, options) => verdictOn(manifests, { modules, ...options, waivers: { baseline } });

  test("knows a container by its name, wherever it has moved", () => {
    const baseline = entriesOf(podWith("old"));
    expect(baseline).toEqual([
      "Pod/default/web pod-security-baseline/privileged spec.containers[old].securityContext.privileged deny",
    ]);
    expect(pathsOf(judged(podWith("new", "old"), baseline).results[0].findings)).toEqual(["containers[0]"]);
  });

  test("counts, so a second copy is new", () => {
    const { results } = judged([podWith("old"), podWith("old")], entriesOf(podWith("old")), {
      modules: "pod-security-baseline",
    });
    expect(results.map(({ verdict }) => verdict)).toEqual(["allow", "deny"]);
  });

  test("knows a plain item by its value, so another in its place is new", () => {
    const adding = (...add) => ({
      ...podWith(),
      spec: { containers: [{ name: "main", image: "web:1", securityContext: { capabilities: { add } } }] },
    });
    const baseline = entriesOf(adding("NET_ADMIN"));
    const messagesOn = (pod) => judged(pod, baseline).results[0].findings.map(({ message }) => message);
    expect(messagesOn(adding("SYS_ADMIN"))).toEqual([expect.stringContaining("SYS_ADMIN")]);
    expect(messagesOn(adding("SYS_ADMIN", "NET_ADMIN"))).toEqual([expect.stringContaining("SYS_ADMIN")]);
  });

  test("does not cover what has become worse", () => {
    const [entry] = entriesOf(podWith("old"));
    expect(judged(podWith("old"), [entry.replace(/deny$/, "warn")]).verdict).toBe("deny");
  });

  test("holds a text that does not parse, without quoting it", () => {
    const baseline = entriesOf("password: [hunter2");
    expect(baseline).toEqual([expect.stringMatching(/^- manifest\/syntax #\w{12} deny$/)]);
    expect(["\npassword: [hunter2", "other: ["].map((each) => judged(each, baseline).verdict)).toEqual([
      "allow",
      "deny",
    ]);
  });
});

test("findings from before a change are one line of a report", () => {
  const withOldVolume = (pod) => ({
    ...pod,
    spec: { ...pod.spec, volumes: [{ name: "a", gitRepo: { repository: "a" } }] },
  });
  const verdict = verdictOn(withOldVolume(podWith("old", "new")), {
    modules,
    kubernetes: "1.30",
    base: withOldVolume(podWith("old")),
  });
  expect(verdict.results[0].findings.filter(({ old }) => old).map(({ path }) => path)).toEqual([
    "spec.containers[0].securityContext.privileged",
    "spec.volumes[0].gitRepo",
  ]);
  for (const reporter of [text, github]) {
    const report = reporter.render(verdict, { sources: [] });
    expect(report).toMatch(/\d findings from before this change are left out/);
    expect(report).not.toMatch(/gitRepo|"old"/);
  }
});
