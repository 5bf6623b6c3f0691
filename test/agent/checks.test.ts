import { expect, test } from "vitest";
import { checksOf } from "../../src/agent/checks.ts";

const NOW = Date.parse("2030-01-01");
const at = (seconds) => new Date(NOW + seconds * 1000).toISOString();
const profile = { name: "own", revision: 1 };

const agent = (name, silence = 0, certificateDays = 100) => ({
  name,
  profile,
  version: "0.1.0",
  token: "pods (1)",
  lastContactAt: at(-silence),
  certificateExpiresAt: at(certificateDays * 86_400),
  missingRequests: [],
  faults: [],
});

test.each([
  ["all are in contact", [agent("a"), agent("b", 30)], ["a", "b"], []],
  ["a silent agent's Pod is gone", [agent("a"), agent("b", 31, -1)], ["a"], []],
  ["a silent agent's Pod runs", [agent("a"), agent("b", 31)], ["a", "b"], ["b"]],
  ["a Pod has never reported", [agent("a")], ["a", "b"], ["b"]],
  ["the one that answers is silent", [agent("a", 31)], [], ["a"]],
  ["the one that answers has never reported", [], [], ["a"]],
  ["one certificate expires soon", [agent("a"), agent("b", 0, 13)], [], ["certificate"]],
])("status when %s", (_, agents, pods, faults) => {
  const view = { time: at(0), profile, facts: [], agents };
  const checks = checksOf({ view, pods, canary: agent("a"), switches: { thrown: [], mistakes: [] } }, NOW);
  expect(checks.filter(({ ok }) => !ok).map((each) => each.agent ?? each.check)).toEqual(faults);
});
