import { expect, test } from "vitest";
import { change, moduleWith, policyWith, profileWith } from "../support/objects.ts";
import { ADMIN, client, profileUsing, startService } from "../support/service.ts";
import { worker } from "../support/worker.ts";

const moduleOf = (name, version, fix) =>
  change(moduleWith([{ name: "rule", each: "Pod", require: "false", fix }]), { metadata: { name, version } });

const configured = [moduleOf("local", "1.0.0", "Mend it here."), policyWith("object.kind != 'Pod'")];
const withPolicy = worker({
  KUBEVERDICT_ADMIN_TOKEN: ADMIN,
  KUBEVERDICT_PUBLIC: "true",
  KUBEVERDICT_POLICY: configured.map((each) => JSON.stringify(each)).join("\n"),
});

test("rules are described as published or as a revision pins them, and only configured ones with no token", async () => {
  const call = client(withPolicy.url());
  await call("PUT", "/v1/modules/team/1.0.0", moduleOf("team", "1.0.0", "The old way."));
  await call("PUT", "/v1/profiles/own", profileUsing("team"));
  await call("PUT", "/v1/modules/team/2.0.0", moduleOf("team", "2.0.0", "The new way."));
  const fixes = async (query, options) =>
    (await call("GET", `/v1/rules${query}`, undefined, options)).body.modules.flatMap(({ rules }) =>
      rules.map(({ id, fix }) => `${id}: ${fix}`),
    );
  const open = ["local/rule: Mend it here.", "own/validation-1: Make this hold: object.kind != 'Pod'"];
  expect(await fixes("")).toEqual(["team/rule: The new way.", ...open]);
  expect(await fixes("?profile=own@1")).toEqual(["team/rule: The old way.", ...open]);
  expect(await fixes("?profile=own@1", { token: "" })).toEqual(open);
});

test("exceptions are listed by their end, with those of a revision to which a cluster is held", async () => {
  const { call } = await startService();
  const save = (...dates) => {
    const exceptions = dates.map((expires) => ({ rule: "runnable", reason: "For now.", expires }));
    return call("PUT", "/v1/profiles/own", profileWith({ modules: [{ use: "runnable" }], exceptions }));
  };
  await save("2098-01-01");
  await save("2098-06-01");
  await save("2099-01-01", "2020-01-01T12:00:00+02:00");
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  await call("PUT", "/v1/clusters/west", { profile: "own@1" });
  await call("PUT", "/v1/clusters/plain", {});
  const { exceptions } = (await call("GET", "/v1/exceptions")).body;
  expect(exceptions.map(({ endsAt, profile, clusters }) => `${endsAt} ${profile.revision} ${clusters}`)).toEqual([
    "2020-01-01T10:00:00.000Z 3 east",
    "2098-01-02T00:00:00.000Z 1 west",
    "2099-01-02T00:00:00.000Z 3 east",
  ]);
});

test("a cluster's status has the faults that its agents report", async () => {
  const { call } = await startService();
  await call("PUT", "/v1/profiles/own", profileUsing());
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  const faults = async (changes) => {
    const report = { version: "1", certificateExpiresAt: "2099-01-01T00:00:00Z", faults: [], missingRequests: [] };
    if (changes)
      await call("PUT", "/v1/clusters/east/agents/one", {
        ...report,
        profile: { name: "own", revision: 1 },
        ...changes,
      });
    const { ok, checks } = (await call("GET", "/v1/clusters/east/status")).body;
    expect(ok).toBe(checks.every((each) => each.ok));
    return checks
      .filter((each) => !each.ok && each.check !== "facts")
      .map(({ check, message }) => `${check}: ${message}`);
  };
  expect(await faults()).toContainEqual(expect.stringContaining("None has reported"));
  expect(await faults({})).toEqual([]);
  expect(await faults({ breakGlass: ["Denials only warn."] })).toEqual(["break-glass: Denials only warn."]);
  await call("PUT", "/v1/profiles/own", profileUsing("affinity"));
  expect(await faults({})).toEqual([expect.stringMatching(/judges by own@1.*The service has own@2/)]);
});
