import { expect, test } from "vitest";
import { text } from "../../src/report/text.ts";
import { sources, verdictOn } from "../support/judge.ts";
import { change, moduleWith, privilegedPod, resource } from "../support/objects.ts";

const render = (manifest, options = { modules: "pod-security-baseline" }) =>
  text.render(verdictOn(manifest, { kubernetes: "1.34", ...options }), { sources: sources("app.yaml", manifest) });

test("a finding shows its line, a caret under the value, the field and the fix", () => {
  const manifest = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {hostname: 世界, hostPID: true}\n";
  expect(
    render(manifest),
  ).toBe(`deny[pod-security-baseline/host-namespaces]: hostPID shares a namespace of the node with the Pod.
 --> app.yaml:4:31
  |
4 | spec: {hostname: 世界, hostPID: true}
  |                                 ^^^^
  = in: Pod default/web, spec.hostPID
  = fix: Remove hostPID.

note: kubeverdict fix --unsafe can mend 1 finding.

deny: 1 object for Kubernetes 1.34; 1 denied, 0 with warnings
`);
});

test("a long line is cut around the finding", () => {
  const [, , , source, carets] = render(change(privilegedPod, { "metadata.annotations.note": "x".repeat(5000) })).split(
    "\n",
  );
  expect(source.length).toBeLessThan(130);
  expect(source.slice(carets.indexOf("^"), carets.length)).toBe("true");
});

test("no terminal escape gets through from a manifest", () => {
  const output = render(change(privilegedPod, { "metadata.name": "\u001b[2J\u009b\u202e\nweb" }));
  for (const character of "\u001b\u009b\u202e") expect(output).not.toContain(character);
  expect(output).toContain("Pod default/\ufffd[2J\ufffd\ufffd web");
});

test("no line of a Secret is quoted", () => {
  const secret = resource("v1", "Secret", "db", { stringData: { password: "hunter2" } });
  const output = render(secret, { policy: moduleWith([{ name: "never", each: "Secret", require: "false" }]) });
  expect(output).toContain("deny[own/never]");
  expect(output).not.toContain("hunter2");
});

test("what was skipped is grouped by its cause", () => {
  const widgets = ["a", "b"].map((name) => resource("example.com/v1", "Widget", name));
  expect(render(widgets, {})).toMatch(
    /^skipped\[kubernetes\]: .*Widget.* \(2 objects\)\n\nallow: .*2 not fully checked\n$/,
  );
});
