import { expect, test } from "vitest";
import { admit, readReview } from "../../src/engine/admit.ts";
import { select } from "../../src/policy/selection.ts";
import { DecisionQueue } from "../../src/report/decision-queue.ts";
import { run } from "../support/cli.ts";
import { fillLog } from "../support/decisions.ts";
import { pod, privilegedPod, profileWith, resource, review } from "../support/objects.ts";
import { startService } from "../support/service.ts";

const DAY = 86_400_000;

async function withCluster(spec = { modules: [{ use: "pod-security-baseline" }] }) {
  const service = await startService();
  await service.call("PUT", "/v1/profiles/own", profileWith(spec));
  await service.call("PUT", "/v1/clusters/east", { profile: "own" });
  const read = async (path) => (await service.call("GET", `/v1/clusters/east/${path}`)).body;
  const send = (object) => service.call("POST", "/v1/clusters/east/admit", review(object));
  return { ...service, read, send };
}

test("a flood of warnings and dry runs pushes out only its own oldest entries", { timeout: 180_000 }, async () => {
  const { call, read } = await withCluster();
  const start = Date.now() - DAY;
  await fillLog(call, "east", 3, (index) => ({ name: `denied-${index}`, verdict: "deny" }), start);
  await fillLog(
    call,
    "east",
    100_002,
    (index) => ({ name: `noise-${index}`, ...(index % 2 ? { verdict: "deny", dryRun: true } : { verdict: "warn" }) }),
    start + 1000,
  );
  const isKept = async (name) => (await read(`decisions?name=${name}`)).decisions.length === 1;
  expect(await Promise.all(["denied-0", "noise-1", "noise-2"].map(isKept))).toEqual([true, false, true]);
  expect((await read("activity")).rules).toEqual([{ rule: "own/rule", denied: 50_003, warned: 50_000, audited: 0 }]);
  expect(await read("activity?dryRun=false")).toMatchObject({
    rules: [{ denied: 3, warned: 50_000 }],
    keptSince: new Date(start + 1002).toISOString(),
  });
  const { workloads } = await read(`impact?rule=own/rule&cursor=${new Date(start + 1003).toISOString()}_0`);
  expect(workloads.map(({ name }) => name)).toEqual(["noise-2", "denied-2", "denied-1", "denied-0"]);
});

test("pages of a filtered log miss nothing and repeat nothing, and what has expired is not shown", async () => {
  const { call, read } = await withCluster();
  const time = new Date().toISOString();
  await fillLog(call, "east", 1000, (index) => ({ time, name: `${index}`, user: index % 100 ? "other" : "rare" }));
  await fillLog(call, "east", 1, () => ({ user: "rare" }), Date.now() - 31 * DAY);
  const names = [];
  for (let page = { next: "" }; page.next !== null; names.push(...page.decisions.map(({ name }) => name)))
    page = await read(`decisions?user=rare&limit=3${page.next && `&cursor=${page.next}`}`);
  expect(names.join()).toBe("900,800,700,600,500,400,300,200,100,0");
});

test("an exempted finding is logged with its reason", async () => {
  const exception = { rule: "pod-security-baseline", reason: "It is a driver.", expires: "2099-01-01" };
  const { send, read, env } = await withCluster({
    modules: [{ use: "pod-security-baseline" }],
    exceptions: [exception],
  });
  await Promise.all([send(privilegedPod), send(pod)]);
  expect((await read("decisions?rule=pod-security-baseline/privileged")).decisions).toMatchObject([
    { verdict: "allow", findings: [], exempted: [{ ...exception, rule: "pod-security-baseline/privileged" }] },
  ]);
  expect(run(["decisions", "east"], { env }).stdout).toMatch(/^TIME.*\n.*privileged \(exempted\)\n$/);
});

test("a full queue drops denials last, also after a write that failed", async () => {
  const queue = new DecisionQueue(3);
  const selection = select({ modules: "pod-security-baseline" }, {});
  const record = (id, dryRun) => {
    const submitted = readReview(JSON.stringify(review(privilegedPod, { dryRun })));
    queue.record(admit(submitted, { selection, now: new Date() }), new Date(), "agent", () => id);
  };
  for (const id of ["a", "b"]) record(id, false);
  const failing = queue.flush(() => Promise.reject(new Error("away")));
  for (const id of ["c", "d", "e", "f"]) record(id, true);
  await expect(failing).rejects.toThrow("away");
  const sent = [];
  await queue.flush(async ({ decisions }) => sent.push(...decisions.map(({ id }) => id)));
  expect([sent.join(), queue.lost]).toEqual(["a,b,f", 3]);
});

test("metrics give each cluster's revision, reviews, facts and agents", async () => {
  const { call, send, read } = await withCluster();
  await call("PUT", "/v1/clusters/east/facts?ttl=100", resource("v1", "Node", "a"));
  await Promise.all([pod, pod, privilegedPod].map(send));
  await read("decisions");
  const report = { version: "1", profile: { name: "own", revision: 7 }, certificateExpiresAt: "2030-01-01T00:00:00Z" };
  await call("PUT", `/v1/clusters/east/agents/${encodeURIComponent('a"\n')}`, { ...report, faults: [] });
  const lines = (await call("GET", "/metrics")).body.split("\n").filter((line) => /^\w/.test(line));
  const values = Object.fromEntries(lines.map((line) => line.replace("kubeverdict_service_", "").split(" ")));
  expect(values).toMatchObject({
    storage_healthy: "1",
    'agent_profile_revision{cluster="east",agent="a\\"\\n",profile="own"}': "7",
    'agent_certificate_expiry_timestamp_seconds{cluster="east",agent="a\\"\\n"}': "1893456000",
    'facts_fresh{cluster="east",kind="core/Namespace",namespace=""}': "0",
    'profile_revision{cluster="east",profile="own"}': "1",
    'reviews_total{cluster="east",verdict="allow"}': "2",
    'reviews_total{cluster="east",verdict="deny"}': "1",
    'decisions_queued{cluster="east"}': "0",
  });
  const [{ freshUntil }] = (await read("facts")).kinds;
  expect(values['facts_expiry_timestamp_seconds{cluster="east",kind="core/Node",namespace=""}']).toBe(
    String(Date.parse(freshUntil) / 1000),
  );
  expect((await call("GET", "/healthz/storage", undefined, { token: "" })).body).toEqual({ status: "ok" });
});
