import { afterAll, expect, test } from "vitest";
import { disagreement } from "../../scripts/cluster/compare.ts";
import { Oracle } from "../../scripts/cluster/oracle.ts";
import { readSources } from "../../src/cli/files.ts";
import { loadCases } from "../../src/engine/testing/cases.ts";
import { Bundle } from "../../src/policy/bundle.ts";
import { formatRelease } from "../../src/primitives/release.ts";
import { resultOf } from "../support/judge.ts";

const oracle = await Oracle.start();
afterAll(oracle.stop);

const cases = new Bundle(await readSources(["policies/kubernetes/tests"]), []).tests
  .flatMap(loadCases)
  .filter(({ release, skipped }) => release === oracle.release && skipped.length === 0);

test("the server is of the release that the cases were written for", () => {
  expect(cases.length).toBeGreaterThan(300);
});

test.each(cases)("a real server agrees: $name", async ({ object, previous, peers, facts }) => {
  const given = [...peers, ...facts];
  for (const fact of given) expect(await oracle.install(fact)).toBe(true);
  const answer = previous
    ? await oracle.whileStored(previous, () => oracle.update(object))
    : await oracle.create(object);
  const options = { previous, facts: given, modules: "kubernetes", kubernetes: formatRelease(oracle.release) };
  expect(disagreement(answer, resultOf(object, options), true)).toBeUndefined();
});
