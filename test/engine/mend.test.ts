import { describe, expect, test } from "vitest";
import { mendSource } from "../../src/manifest/editing/mend.ts";
import { Source } from "../../src/manifest/source.ts";
import { sarif } from "../../src/report/sarif.ts";
import { findingsOf, resultOf, verdictOn } from "../support/judge.ts";
import { moduleWith } from "../support/objects.ts";
import { converted, RETIRED } from "../support/retired.ts";

const pod = (container) => `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: main
      image: web:1
      ${container}
`;

const findingsIn = (text, options) => verdictOn(text, options).results.flatMap(({ findings }) => findings);
const mended = (text, options) => mendSource(new Source("app.yaml", text), findingsIn(text, options)).text;

describe("a finding of the server", () => {
  test.each([
    ["args: [1.10, off]", 'args: ["1.10", "off"]', true],
    ['ports: [{containerPort: "80"}]', "ports: [{containerPort: 80}]", true],
    ['tty: "True"', "tty: true", true],
    ["workingDri: /app", "workingDir: /app", false],
    ["imagePullPolicy: always", "imagePullPolicy: Always", false],
    ["resources: {limits: {memory: 1GB}}", "resources: {limits: {memory: 1Gi}}", false],
    ["resources: {limits: {memory: 512m}}", "resources: {limits: {memory: 512Mi}}", false],
  ])("turns %s into %s", (before, after, safe) => {
    expect(findingsIn(pod(before))[0].mend.safe).toBe(safe);
    expect(mended(pod(before))).toBe(pod(after));
  });

  test.each([
    'ports: [{containerPort: "010"}]',
    "imagePullPolicy: Sometimes",
    "resources: {requests: {memory: 1.1Gi}}",
  ])("has no edit for %s", (line) => expect(findingsIn(pod(line)).map(({ mend }) => mend)).toEqual([undefined]));

  test("fills in what the server needs and has an obvious value", () => {
    const template = "template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}";
    const object = (kind, spec) => `apiVersion: ${kind}\nmetadata: {name: web}\nspec:\n  ${spec}\n`;
    const mendedAs = (...parts) => mended(object(...parts), { modules: "kubernetes" });
    expect(mendedAs("apps/v1\nkind: Deployment", template)).toContain(
      "  selector:\n    matchLabels:\n      app: web\n",
    );
    expect(mendedAs("batch/v1\nkind: Job", template)).toContain("restartPolicy: OnFailure}}");
    const backend = "backend: {service: {name: a, port: {number: 80}}}";
    expect(
      mendedAs("networking.k8s.io/v1\nkind: Ingress", `rules: [{http: {paths: [{path: api, ${backend}}]}}]`),
    ).toContain(`{path: /api, ${backend}, pathType: ImplementationSpecific}`);
  });

  test("holds no value of a Secret", () => {
    const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {pin: 86753}\n";
    const verdict = verdictOn(secret);
    expect(verdict.results[0].findings[0].mend.edits).toEqual([{ op: "quote", path: ["stringData", "pin"] }]);
    expect(sarif.render(verdict, { sources: [new Source("app.yaml", secret)] })).not.toContain("86753");
  });
});

describe("a text", () => {
  test("is mended in each document, and in the items of a List", () => {
    const list = (value) =>
      `apiVersion: v1\nkind: List\nitems:\n${["a", "b"].map((name) => `- {apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}, data: {k: ${value}}}\n`).join("")}`;
    const file = (value) => `${pod(`args: [${value}]`)}--- # next\n{{ broken\n---\n${list(value)}`;
    expect(mended(file("1"))).toBe(file('"1"'));
  });

  test("is left alone when it is encrypted", () => {
    const text = `${pod("args: [1]")}sops: {mac: "ENC[AES256_GCM,data:x]"}\n`;
    expect(mended(text)).toBe(text);
  });

  test("has its fix in SARIF as a replacement", () => {
    const text = pod("workingDri: /app");
    const [{ fixes }] = JSON.parse(sarif.render(verdictOn(text), { sources: [new Source("app.yaml", text)] })).runs[0]
      .results;
    expect(fixes[0].artifactChanges[0].replacements).toEqual([
      { deletedRegion: { startLine: 8, startColumn: 15, endLine: 8, endColumn: 17 }, insertedContent: { text: "ir" } },
    ]);
  });
});

describe("a rule's mend", () => {
  const policyWith = (mend, more) => moduleWith([{ name: "rule", each: "Container", require: "false", mend, ...more }]);
  const by = (mend) => mended(pod("workingDir: /app"), { policy: policyWith(mend) });

  test("sets text, and values of any type", () => {
    const set = { image: "mirror.example/${self.image}", tty: "${self.name == 'main'}", args: ["${self.name}"] };
    expect(by({ set })).toBe(
      pod("workingDir: /app\n      tty: true\n      args:\n        - main").replace("web:1", "mirror.example/web:1"),
    );
  });

  test("moves and removes", () => {
    expect(by({ move: { workingDir: "terminationMessagePath" } })).toBe(pod("terminationMessagePath: /app"));
    expect(by({ remove: "workingDir" })).not.toContain("workingDir");
  });

  test.each([{ when: "false", set: { tty: true } }, { set: { tty: "${self.stdin}" } }])(
    "leaves the finding without edits for %j",
    (mend) =>
      expect(resultOf(pod(""), { policy: policyWith(mend) }).findings.map((each) => [each.error, each.mend])).toEqual([
        [undefined, undefined],
      ]),
  );

  test.each([
    [{ set: { imagee: "x" } }, {}, /Did you mean "image"/],
    [{ set: { image: "${self.imagee}" } }, {}, /imagee/],
    [{ remove: "args[]" }, {}, /does not name one field/],
    [{ safe: true }, {}, /needs set, move or remove/],
    [{ remove: "a" }, { each: "Container.image", parse: true }, /inside a string/],
  ])("is refused at load: %j", (mend, more, message) =>
    expect(() => verdictOn(pod(""), { policy: policyWith(mend, more) })).toThrow(message),
  );
});

describe("a conversion", () => {
  const sample = (id) => RETIRED.find((each) => each.id === id).object;

  test.each(RETIRED)("of $id leaves nothing to deny", ({ object, replacement }) => {
    const after = converted(object);
    expect(after.object.apiVersion).toBe(replacement);
    expect(
      findingsOf(after.object, { modules: "kubernetes" }).filter((each) => !/^warn|apply-needs-name/.test(each)),
    ).toEqual([]);
    if (after.safe) expect(after.object).toEqual({ ...object, apiVersion: replacement });
  });

  test("writes out the defaults that changed", () => {
    const { safe, object } = converted(sample("extensions/v1beta1/Deployment"));
    expect(safe).toBe(false);
    expect(object.spec).toMatchObject({
      selector: { matchLabels: { app: "web" } },
      strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } },
    });
    expect(converted(sample("extensions/v1beta1/DaemonSet")).object.spec.updateStrategy).toEqual({ type: "OnDelete" });
  });

  test("keeps a budget that chose no Pod from choosing all", () => {
    const budget = sample("policy/v1beta1/PodDisruptionBudget");
    expect(converted(budget).safe).toBe(true);
    const { safe, object } = converted({ ...budget, spec: { minAvailable: 1, selector: {} } });
    expect([safe, object.spec]).toEqual([false, { minAvailable: 1 }]);
  });

  test("is not offered where the successor cannot say the same, or is not served", () => {
    const request = sample("certificates.k8s.io/v1beta1/CertificateSigningRequest");
    expect(converted({ ...request, spec: { request: request.spec.request } }).safe).toBeUndefined();
    const [finding] = findingsIn(sample("extensions/v1beta1/Ingress"), { kubernetes: "1.18" });
    expect([finding.rule, finding.mend]).toEqual(["kubernetes/deprecated-api", undefined]);
  });
});
