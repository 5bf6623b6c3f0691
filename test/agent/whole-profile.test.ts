import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { wholeProfileIn } from "../../src/agent/whole-profile.ts";
import { DEFAULT_PROFILE } from "../../src/policy/profile.ts";

const text = readFileSync("test/cluster/released/profile.txt", "utf8");
const stored = JSON.parse(text);
const [own] = stored.pins;
const standard = { format: 1, name: "default", spec: DEFAULT_PROFILE.spec, kubernetes: "1.34", pins: [], contents: {} };

test("a profile as 9476066 stored it opens, and so does one that is not in the registry", () => {
  const { profile, modules } = wholeProfileIn(text);
  expect([profile, modules.map(({ module }) => module.name)]).toEqual([
    { name: "own", revision: 1 },
    ["kubernetes", "own"],
  ]);
  expect(wholeProfileIn(JSON.stringify(standard)).profile.name).toBe("default");
});

test.each(Object.keys(stored))("one without %s is refused", (key) => {
  expect(() => wholeProfileIn(JSON.stringify({ ...stored, [key]: undefined }))).toThrow("not a whole profile");
});

test.each([
  ["a proxy's page", "<html>Sign in</html>", "not JSON"],
  ["nothing", "", "not JSON"],
  ["half", text.slice(0, 600), "not JSON"],
  ["null", "null", "not an object"],
  ["a newer format", { ...stored, format: 2 }, "newer than this agent"],
  ["a setting that it does not know", { ...stored, spec: { ...stored.spec, later: true } }, 'Unknown field "later"'],
  ["a module that is missing", { ...stored, contents: {} }, "own is missing"],
  [
    "a module that is altered",
    { ...stored, contents: { ...stored.contents, [own.digest]: "{}" } },
    "own is missing or altered",
  ],
  ["a module that is not pinned", { ...stored, pins: stored.pins.slice(1) }, "own is not pinned"],
  ["a configured profile without its text", { ...standard, name: "house" }, "does not define house"],
])("%s is refused", (_, reply, cause) => {
  expect(() => wholeProfileIn(typeof reply === "string" ? reply : JSON.stringify(reply))).toThrow(cause);
});
