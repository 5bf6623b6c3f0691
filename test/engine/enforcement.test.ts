import { expect, test } from "vitest";
import { redact } from "../../src/policy/redaction.ts";
import { findingsOf, resultOf } from "../support/judge.ts";
import { change, moduleWith, privilegedPod, profileWith, resource, review } from "../support/objects.ts";

const violating = change(privilegedPod, { "spec.hostPID": true, "metadata.namespace": "shop" });
const shop = (labels) => ({ ...resource("v1", "Namespace", "shop"), metadata: { name: "shop", labels } });
const profile = (settings, rest) => profileWith({ modules: [{ use: "pod-security-baseline", ...settings }], ...rest });
const actions = (input, policy, facts) =>
  resultOf(input, { policy, facts })
    .findings.map(({ rule, action }) => `${rule.split("/")[1]} ${action}`)
    .sort()
    .join(", ");
const LEGACY = { matchLabels: { stage: "legacy" } };

test.each([
  [{}, "host-namespaces deny, privileged deny"],
  [{ action: "audit" }, "host-namespaces audit, privileged audit"],
  [{ action: "warn", rules: { privileged: "deny" } }, "host-namespaces warn, privileged deny"],
  [{ rules: { privileged: "ignore" } }, "host-namespaces deny"],
  [{ action: "audit", overrides: [{ namespaces: ["sh*"], action: "deny" }] }, "host-namespaces deny, privileged deny"],
  [{ overrides: [{ namespaces: ["other"], action: "audit" }] }, "host-namespaces deny, privileged deny"],
  [
    { overrides: [{ namespaceSelector: LEGACY, rules: ["privileged"], action: "warn" }] },
    "host-namespaces deny, privileged warn",
  ],
  [
    {
      overrides: [
        { namespaces: ["shop"], action: "ignore" },
        { namespaceSelector: LEGACY, action: "warn" },
      ],
    },
    "host-namespaces warn, privileged warn",
  ],
])("%j, in a file and at admission", (settings, expected) => {
  for (const input of [violating, review(violating)])
    expect(actions(input, profile(settings), shop({ stage: "legacy" }))).toBe(expected);
});

test("neither an object's labels nor a Namespace beside it weakens a rule", () => {
  const policy = profile({ overrides: [{ namespaceSelector: LEGACY, action: "ignore" }] });
  const result = resultOf([change(violating, { "metadata.labels.stage": "legacy" }), shop({ stage: "legacy" })], {
    policy,
  });
  expect(result).toMatchObject({ verdict: "deny", skipped: [{ reason: "no-facts" }, { reason: "no-facts" }] });
});

const excepting = (expires, match = { namespace: "shop", kind: "Pod", name: "w*" }) =>
  profile(
    { rules: { "host-namespaces": "ignore" } },
    { exceptions: [{ rule: "pod-security-baseline/privileged", match, reason: "A driver.", expires }] },
  );

test.each([
  ["2030-06-01", "allow", 1, ""],
  ["2030-01-14", "warn", 1, "expires on 2030-01-14"],
  ["2030-01-01", "warn", 1, "expires on"],
  ["2029-12-31", "deny", 0, "expired on 2029-12-31"],
])("on 2030-01-01, an exception until %s gives %s", (expires, verdict, exempted, remark) => {
  for (const input of [violating, review(violating)]) {
    const result = resultOf(input, { policy: excepting(expires) });
    expect([result.verdict, result.findings[0]?.message ?? ""]).toEqual([verdict, expect.stringContaining(remark)]);
    expect(result.exempted).toMatchObject(Array(exempted).fill({ action: "deny", reason: "A driver.", expires }));
  }
});

test("an exception covers only what it matches, and cannot hide other denials behind its own", () => {
  expect(resultOf(violating, { policy: excepting("2031-01-01", { kind: "Deployment" }) }).verdict).toBe("deny");
  const containers = Array.from({ length: 1200 }, () => violating.spec.containers[0]);
  const many = change(violating, { "spec.containers": [...containers, { name: "last", ports: [{ hostPort: 80 }] }] });
  expect(findingsOf(many, { policy: excepting("2031-01-01") })).toEqual([
    "deny pod-security-baseline/host-ports spec.containers[1200].ports[0].hostPort",
  ]);
});

test.each([
  [profile({ rules: { privilged: "warn" } }), 'Did you mean "privileged"?'],
  [profile({ overrides: [{ action: "warn" }] }), "give namespaces or a namespaceSelector"],
  [
    profile({}, { exceptions: [{ rule: "pod-security-baseline/privilged", reason: "a", expires: "2031-01-01" }] }),
    "has no rule",
  ],
  [profile({}, { exceptions: [{ rule: "pod-security-baseline", expires: "2031-01-01" }] }), "reason is required"],
  [excepting("soon"), "write a date"],
])("a mistake in a profile is refused: %#", (policy, message) => {
  expect(() => resultOf(violating, { policy })).toThrow(message);
});

const secret = resource("v1", "Secret", "login", { data: { password: btoa("example") } });

test.each([
  [{ require: "self.data.password == 'YQ=='" }, true],
  [{ require: "'YQ==' != self.data.password" }, true],
  [{ require: "self.data.all(name, value, value.size() > 20)" }, true],
  [{ require: "self.data == oldSelf.data" }, true],
  [{ fields: { "data[]": { minSize: 20 } } }, true],
  [{ fields: { data: { immutable: true } } }, true],
  [{ require: "'password' in self.data && has(self.data.password) && self.data.all(name, name.size() > 3)" }, false],
  [{ fields: { data: { required: true, keyFormat: "dns-label" } } }, false],
])("on a redacted Secret, %j is skipped: %s", (check, isSkipped) => {
  const input = { ...review(redact(secret), { oldObject: redact(secret) }), redacted: true };
  const { findings, skipped } = resultOf(input, { policy: moduleWith([{ name: "rule", each: "Secret", ...check }]) });
  expect([findings, skipped.map(({ reason }) => reason)]).toEqual([[], isSkipped ? ["redacted"] : []]);
});
