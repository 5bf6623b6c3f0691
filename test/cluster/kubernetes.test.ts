import { afterAll, expect, test } from "vitest";
import { withoutCause } from "../../scripts/cluster/causes.ts";
import { disagreement } from "../../scripts/cluster/compare.ts";
import { Oracle } from "../../scripts/cluster/oracle.ts";
import { readSources } from "../../src/cli/files.ts";
import { loadCases } from "../../src/engine/testing/cases.ts";
import { Bundle } from "../../src/policy/bundle.ts";
import { formatRelease } from "../../src/primitives/release.ts";
import { resultOf } from "../support/judge.ts";

// With a version such as 1.32.3, the cases that name that release are asked.
const { SERVER_VERSION } = process.env;
const oracle = await Oracle.start(SERVER_VERSION);
afterAll(oracle.stop);

const cases = loadCases(new Bundle(await readSources(["policies/kubernetes/tests"]), []).tests).filter(
  ({ release, skipped }) => release === oracle.release && skipped.length === 0,
);

test("the server is of the release that the cases were written for", () => {
  expect(cases.length).toBeGreaterThan(SERVER_VERSION ? 0 : 800);
});

test.each(cases)("a real server agrees: $name", async ({ object, previous, peers, facts }) => {
  const given = [...peers, ...facts];
  for (const fact of given) expect(await oracle.install(fact)).toBe(true);
  const answer = previous
    ? await oracle.whileStored(previous, () => oracle.update(object))
    : await oracle.create(object);
  const options = { previous, facts: given, modules: "kubernetes", kubernetes: formatRelease(oracle.release) };
  const result = resultOf(object, options);
  const denied = new Set(result.findings.filter(({ action }) => action === "deny").map(({ path }) => path));

  expect(disagreement(answer, result, true)).toBeUndefined();
  // One fault is enough for a refusal, so the refusal alone would not confirm the others.
  if (denied.size > 1) expect(withoutCause(answer, denied), answer.message).toEqual([]);
});
