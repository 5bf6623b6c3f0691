import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith, run } from "../support/cli.ts";
import { change, configMap, deployment, moduleWith, privilegedPod, resource, review } from "../support/objects.ts";
import { ADMIN, client, profileUsing, replicaLimit, startService } from "../support/service.ts";
import { worker } from "../support/worker.ts";

const shared = client(worker({ KUBEVERDICT_ADMIN_TOKEN: ADMIN }).url());
const five = change(deployment, { "spec.replicas": 5 });
const verdictBy = async (call, query) => (await call("POST", `/v1/evaluate?${query}`, five)).body;

test("a publish changes no verdict until the profile is saved again, and a rollback brings it back", async () => {
  const { call } = await startService();
  const first = await call("PUT", "/v1/modules/own/1.0.0", replicaLimit("1.0.0", 10));
  expect((await call("PUT", "/v1/profiles/own", profileUsing("own@^1"))).status).toBe(201);
  expect((await call("PUT", "/v1/modules/own/1.1.0", replicaLimit("1.1.0", 3))).status).toBe(201);
  const pinned = { verdict: "allow", modules: [{ name: "own", version: "1.0.0", digest: first.body.digest }] };
  expect(await verdictBy(call, "profile=own")).toMatchObject({ ...pinned, profile: { name: "own", revision: 1 } });

  await call("PUT", "/v1/profiles/own", profileUsing("own@^1"));
  expect(await verdictBy(call, "profile=own")).toMatchObject({ verdict: "deny", profile: { revision: 2 } });
  expect(await verdictBy(call, "profile=own@1")).toMatchObject(pinned);

  expect((await call("POST", "/v1/profiles/own/rollback")).body).toMatchObject({ revision: 3, restores: 1 });
  expect(await verdictBy(call, "profile=own")).toMatchObject({ ...pinned, profile: { revision: 3 } });
  expect((await verdictBy(call, "modules=own@~1.1")).verdict).toBe("deny");
  expect((await call("GET", "/v1/profiles/own/revisions?limit=2")).body).toMatchObject({
    revisions: [{ revision: 3 }, { revision: 2 }],
    next: "2",
  });
  expect((await call("GET", "/v1/changes")).body.changes.map(({ actor, action }) => `${actor} ${action}`)).toEqual(
    ["roll-back-profile", "save-profile", "publish", "save-profile", "publish"].map((action) => `admin ${action}`),
  );
});

// A number saves a profile with that limit, `back` rolls back, and `@N` rolls back to a revision.
test.each([
  ["1 2 3 back", 2],
  ["1 2 3 back back", 1],
  ["1 2 back back", 409],
  ["1 2 3 back 4 back", 2],
  ["1 2 3 back 4 back back", 1],
  ["1 2 2 2 back", 1],
  ["1 2 3 @1 @3 back", 1],
  ["1 2 back @2 back", 1],
  ["1 back", 409],
])("the steps %s end in %i", async (steps, expected) => {
  const name = `steps-${steps.replace(/\W+/g, "-")}`;
  let reply = {};
  for (const step of steps.split(" ")) {
    const profile = change(profileUsing("kubernetes"), { "metadata.name": name, "spec.kubernetes": `1.3${step}` });
    reply = /^\d/.test(step)
      ? await shared("PUT", `/v1/profiles/${name}`, profile)
      : await shared("POST", `/v1/profiles/${name}/rollback`, { revision: Number(step.slice(1)) || undefined });
  }
  expect(reply.status === 200 ? Number(reply.body.kubernetes.at(-1)) : reply.status).toBe(expected);
});

test("of several publishes under one version, exactly one wins", async () => {
  const { call } = await startService();
  const publish = (most) => call("PUT", "/v1/modules/own/1.0.0", replicaLimit("1.0.0", most));
  const replies = await Promise.all([1, 2, 3, 4, 5, 6].map(publish));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409, 409, 409]);
  const winner = replies.findIndex(({ status }) => status === 201);
  expect((await call("GET", "/v1/modules/own/1.0.0")).body.digest).toBe(replies[winner].body.digest);
  expect((await publish(winner + 1)).status).toBe(200);
});

test("what cannot be published is refused, and nothing is stored", async () => {
  const { call } = await startService();
  const failing = {
    ...resource("kubeverdict/v1", "PolicyTests", "own"),
    metadata: { module: "own" },
    spec: { cases: [{ name: "five pass", object: five }] },
  };
  const refusals = [
    ["own/1.0.0", [replicaLimit("1.0.0", 3), failing], 400, '"five pass": unexpected'],
    ["own/1.0.0", moduleWith([{ name: "rule", each: "Pod", require: "self.spce" }]), 400, 'Did you mean "spec"'],
    ["own/2.0.0", replicaLimit("1.0.0", 3), 400, "the path names own 2.0.0"],
    ["own/latest", replicaLimit("1.0.0", 3), 400, "not a version"],
    ["kubernetes/9.0.0", replicaLimit("9.0.0", 3), 409, "built in"],
    ["own/1.0.0", change(replicaLimit("1.0.0", 3), { "spec.description": "x".repeat(2 ** 20) }), 413, "1 MiB"],
  ];
  for (const [path, body, status, detail] of refusals) {
    expect(await call("PUT", `/v1/modules/${path}`, body)).toMatchObject({
      status,
      body: { detail: expect.stringContaining(detail) },
    });
  }
  expect((await call("GET", "/v1/modules/own")).status).toBe(404);
});

test("a profile is checked when it is saved, and If-Match stops a lost update", async () => {
  const { call } = await startService();
  const save = (profile, tag) => call("PUT", "/v1/profiles/own", profile, { headers: tag && { "if-match": tag } });
  expect((await save(profileUsing({ use: "image-hygiene", params: { requireDigest: "yes" } }))).body.detail).toContain(
    "requireDigest",
  );
  expect((await save(profileUsing("image-hygiene@^9"))).status).toBe(400);
  expect((await save(profileUsing("kubernetes"), "*")).status).toBe(412);
  const tag = (await save(profileUsing("kubernetes"))).headers.get("etag");
  const replies = await Promise.all([save(profileUsing("runnable"), tag), save(profileUsing("affinity"), tag)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 412]);
});

test("a range passes over a deprecated version, and a pin on one is warned about", async () => {
  const { call } = await startService();
  for (const version of ["1.0.0", "1.1.0"]) await call("PUT", `/v1/modules/own/${version}`, replicaLimit(version, 3));
  await call("PATCH", "/v1/modules/own/1.1.0", { deprecation: "It is too strict." });
  expect((await call("PUT", "/v1/profiles/own", profileUsing("own@^1"))).body).toMatchObject({
    modules: [{ version: "1.0.0" }, {}],
    warnings: [],
  });
  expect((await call("PUT", "/v1/profiles/own", profileUsing("own@1.1.0"))).body.warnings).toEqual([
    expect.stringContaining("too strict"),
  ]);
});

test("ValidatingAdmissionPolicies are published as a module, and rolled out as one", async () => {
  const { call } = await startService();
  const resourceRules = [
    { apiGroups: ["apps"], apiVersions: ["v1"], operations: ["CREATE"], resources: ["deployments"] },
  ];
  const spec = {
    paramKind: { apiVersion: "v1", kind: "ConfigMap" },
    matchConstraints: { resourceRules },
    validations: [{ expression: "object.spec.replicas <= int(params.data.most)" }],
  };
  const binding = {
    policyName: "few",
    validationActions: ["Deny"],
    paramRef: { name: "settings", namespace: "default" },
  };
  const documents = [
    resource("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "few", { spec }),
    resource("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "few", { spec: binding }),
    change(configMap, { "data.most": "3" }),
  ];
  expect((await call("PUT", "/v1/modules/house/1.0.0", documents)).status).toBe(201);
  await call("PUT", "/v1/profiles/own", profileUsing({ use: "house", action: "warn" }));
  expect(await verdictBy(call, "profile=own")).toMatchObject({
    modules: [{ name: "house", version: "1.0.0" }],
    results: [{ findings: [{ rule: "few/validation-1", action: "warn" }] }],
  });
});

test("anonymous callers see nothing that is stored, not even a stored default", async () => {
  const { call } = await startService();
  await call("PUT", "/v1/modules/own/1.0.0", replicaLimit("1.0.0", 3));
  await call("PUT", "/v1/profiles/default", change(profileUsing("own"), { "metadata.name": "default" }));
  const anonymous = (query) => call("POST", `/v1/evaluate?${query}`, five, { token: "" });
  expect((await verdictBy(call, "")).verdict).toBe("deny");
  expect((await anonymous("")).body.verdict).toBe("allow");
  expect([(await anonymous("modules=own")).status, (await anonymous("profile=default@1")).status]).toEqual([400, 400]);
});

async function fill(call) {
  await call("PUT", "/v1/modules/own/1.0.0", replicaLimit("1.0.0", 3));
  await call("PUT", "/v1/profiles/own", profileUsing("own", "pod-security-baseline", "node-maintenance"));
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  await call("PUT", "/v1/clusters/east/facts?ttl=315360000", resource("v1", "Node", "worker-1"));
  return (await call("POST", "/v1/tokens", { name: "ci", scope: "evaluate" })).body.token;
}

const maintenance = resource("kubevirt.io/v1alpha1", "NodeMaintenance", "disk", { spec: { nodeName: "worker-2" } });
const verdictFor = async (call, token) =>
  (await call("POST", "/v1/evaluate?cluster=east", [five, privilegedPod, maintenance], { token })).body;

test("every write that was acknowledged survives kill -9", async () => {
  const data = `--data=${folderWith({})}`;
  const first = await startService([data]);
  const token = await fill(first.call);
  const before = await verdictFor(first.call, token);
  const acknowledged = [];
  const publishing = (async () => {
    for (let minor = 1; ; minor++) {
      await first.call("PUT", `/v1/modules/own/1.${minor}.0`, replicaLimit(`1.${minor}.0`, minor));
      acknowledged.push(`1.${minor}.0`);
    }
  })().catch(() => {});
  await expect.poll(() => acknowledged.length, { timeout: 20_000 }).toBeGreaterThan(10);
  await first.crash();
  await publishing;

  const { call } = await startService([data]);
  expect(before.summary.denied).toBe(3);
  expect(await verdictFor(call, token)).toEqual(before);
  expect((await call("GET", "/v1/modules/own")).body.modules.map(({ version }) => version)).toEqual(
    expect.arrayContaining(acknowledged),
  );
});

test("two servers cannot share a folder", async () => {
  const data = `--data=${folderWith({})}`;
  await startService([data]);
  expect(run(["serve", "--port=0", data])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Another kubeverdict serve"),
  });
});

test("an export that is imported into an empty service gives the same verdicts and the same log", async () => {
  const [source, target] = [await startService(), await startService()];
  const token = await fill(source.call);
  await source.call("POST", "/v1/clusters/east/admit", review(five));
  const { stdout: exported } = run(["export"], { env: source.env });
  expect(exported).not.toContain(token);

  expect(run(["import", "-"], { env: target.env, input: exported.slice(0, -20) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cut short"),
  });
  expect(
    run(["import", "-"], { env: target.env, input: exported.replace('\\"max\\":3', '\\"max\\":9') }).stderr,
  ).toContain("digest");
  expect(run(["import", "-"], { env: target.env, input: exported }).status).toBe(0);
  expect(run(["import", "-"], { env: target.env, input: exported }).stdout).toBe("Imported 0 rows.\n");
  expect(await verdictFor(target.call, token)).toEqual(await verdictFor(source.call, token));
  for (const path of ["/v1/clusters/east/decisions", "/v1/clusters/east/activity", "/v1/tokens", "/v1/profiles"]) {
    expect((await target.call("GET", path)).body).toEqual((await source.call("GET", path)).body);
  }
});

test("an export of the first format opens, and its pins outlast the built-in modules", async () => {
  const { call } = await startService();
  expect((await call("POST", "/v1/import", readFileSync("test/api/export-1.ndjson", "utf8"))).status).toBe(200);
  expect((await call("POST", "/v1/evaluate?cluster=east", [five, privilegedPod])).body).toMatchObject({
    profile: { name: "own", revision: 1 },
    modules: [{ name: "own" }, { name: "pod-security-baseline", version: "0.9.0" }],
    results: [{ findings: [{ rule: "own/replicas" }] }, { findings: [{ rule: "pod-security-baseline/as-it-was" }] }],
  });
});

test("a profile that extends a stored one keeps what that said when it was saved", async () => {
  const { call, url } = await startService();
  const live = {
    ...profileUsing(),
    metadata: { name: "live" },
    spec: { extends: "own", modules: [{ use: "runnable" }] },
  };
  await call("PUT", "/v1/modules/own/1.0.0", replicaLimit("1.0.0", 3));
  await call("PUT", "/v1/profiles/own", profileUsing("own@^1"));
  await call("PUT", "/v1/modules/own/1.1.0", replicaLimit("1.1.0", 10));
  expect((await call("PUT", "/v1/profiles/live", live)).status).toBe(201);
  expect((await verdictBy(call, "profile=live")).verdict).toBe("deny");

  await call("PUT", "/v1/profiles/own", profileUsing("own@^1"));
  expect((await verdictBy(call, "profile=live")).verdict).toBe("deny");
  const cwd = folderWith({ "live.json": live, "app.json": five });
  const env = { KUBEVERDICT_URL: url, KUBEVERDICT_TOKEN: ADMIN };
  expect(run(["check", "app.json", "--profile=live.json", "--format=json"], { cwd, env }).stdout).toContain('"1.1.0"');
  await call("PUT", "/v1/profiles/live", live);
  expect((await verdictBy(call, "profile=live")).verdict).toBe("allow");
  expect((await verdictBy(call, "profile=live&modules=%2Bown@1.0.0")).modules.map(({ version }) => version)).toEqual([
    "1.0.0",
    "1.0.0",
  ]);
});
