import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FOLDER, referencePages } from "../../scripts/reference/pages.ts";
import { REFERENCE } from "../../src/report/reference.ts";
import { run } from "../support/cli.ts";

test("docs/rules is what npm run generate:reference writes", () => {
  const written = readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name), "utf8")]);
  expect(new Map(written)).toEqual(referencePages(REFERENCE));
});

test("every rule has a reason, a fix, and both examples", () => {
  const isComplete = ({ reason, fix, action, failing, passing }) => reason && fix && (!action || (failing && passing));
  const incomplete = REFERENCE.flatMap(({ rules }) => rules).filter((rule) => !isComplete(rule));
  expect(incomplete.map(({ id }) => id)).toEqual([]);
});

test("explain shows the reason, the fix and both examples", () => {
  const { stdout, status } = run(["explain", "runnable/tiny-memory-limit"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/thousandths of a byte.*Fix: Write mebibytes.*Fails: .*"512m".*Passes: .*"512Mi"/s);
});

test("explain takes a finding of the decoder, a module, and a rule of one's own", () => {
  expect(run(["explain", "unknown-field"]).stdout).toContain("kubernetes/unknown-field");
  expect(run(["explain", "image-hygiene"]).stdout).toContain("allowedRegistries:");
  expect(run(["explain", "trusted-registry", "--policy", "examples/policies"]).stdout).toContain("Fails: another");
});

test("explain suggests the nearest name", () => {
  expect(run(["explain", "runnable/probe-prot"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "runnable/probe-port"?'),
  });
});
