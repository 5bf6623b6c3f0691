import { expect, test } from "vitest";
import { resource } from "../support/objects.ts";
import { profileUsing, startService } from "../support/service.ts";

const report = (revision) => ({
  version: "0.1.0",
  profile: { name: "own", revision },
  certificateExpiresAt: "2040-01-01T00:00:00.000Z",
  faults: [],
});

test("the service keeps each agent's last report, beside the profile and the facts that it should have", async () => {
  const { call } = await startService();
  for (const _ of [1, 2]) await call("PUT", "/v1/profiles/own", profileUsing("pod-security-baseline"));
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  const { id, token } = (await call("POST", "/v1/tokens", { name: "pods", scope: "agent", cluster: "east" })).body;
  await call("PUT", "/v1/clusters/east/facts", resource("v1", "Namespace", "shop"));
  const before = new Date().toISOString();
  await call("PUT", "/v1/clusters/east/agents/two", report(1), { token });
  await call("PUT", "/v1/clusters/east/agents/one", report(1), { token });
  await call("PUT", "/v1/clusters/east/agents/one", report(2), { token });
  expect((await call("PUT", "/v1/clusters/east/agents/one", {}, { token })).status).toBe(400);

  const { body } = await call("GET", "/v1/clusters/east/agents");
  expect(body).toMatchObject({
    profile: { name: "own", revision: 2 },
    facts: [
      { kind: "core/Namespace", fresh: true },
      { kind: "apiextensions.k8s.io/CustomResourceDefinition", fresh: false },
    ],
    agents: [
      { name: "one", token: `pods (${id})`, profile: { revision: 2 } },
      { name: "two", profile: { revision: 1 } },
    ],
  });
  expect(body.agents.every(({ lastContactAt }) => before <= lastContactAt && lastContactAt <= body.time)).toBe(true);

  await call("DELETE", "/v1/clusters/east");
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  expect((await call("GET", "/v1/clusters/east/agents")).body.agents).toEqual([]);
});

test("whoever gives a cluster rules for more kinds is told, however it is done", async () => {
  const { call } = await startService();
  const save = async (...uses) => (await call("PUT", "/v1/profiles/own", profileUsing(...uses))).body.warnings;
  await save("rbac-hygiene");
  for (const [name, profile] of Object.entries({ east: "own", pinned: "own@1" }))
    await call("PUT", `/v1/clusters/${name}`, { profile });
  const gains = (cluster, resource) => [
    expect.stringMatching(`^The profile of ${cluster} now has rules for .*${resource}`),
  ];
  expect(await save("pod-security-baseline")).toEqual(gains("east", "pods"));
  expect((await call("PUT", "/v1/clusters/pinned", { profile: "own" })).body.warnings).toEqual(gains("pinned", "pods"));
  await call("DELETE", "/v1/clusters/pinned");
  expect((await call("POST", "/v1/profiles/own/rollback", {})).body.warnings).toEqual(gains("east", "clusterroles"));
  expect(await save("kubernetes")).toEqual([]);
});
