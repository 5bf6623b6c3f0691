import { expect, test } from "vitest";
import { folderWith, run } from "../support/cli.ts";
import { change, deployment, privilegedPod } from "../support/objects.ts";
import { profileUsing, replicaLimit, startService } from "../support/service.ts";

const files = {
  "modules/1.0.0.yaml": replicaLimit("1.0.0", 10),
  "modules/1.1.0.yaml": replicaLimit("1.1.0", 3),
  "current.yaml": profileUsing("own@^1", "pod-security-baseline"),
  "candidate.yaml": profileUsing("own@^1"),
  "deploy/web.yaml": change(deployment, { "spec.replicas": 5 }),
  "deploy/pod.yaml": privilegedPod,
};

test("a team publishes, previews, rolls out and rolls back from the command line", async () => {
  const { env } = await startService();
  const cwd = folderWith(files);
  const say = (line) => run(line.split(" "), { cwd, env });
  expect(say("publish modules/1.0.0.yaml").stdout).toMatch(/^Published own 1\.0\.0 as sha256:/);
  expect(say("profile apply current.yaml").stdout).toBe(
    "Saved own@1. It pins own@1.0.0, pod-security-baseline@1.0.0.\n",
  );
  say("publish modules/1.1.0.yaml");
  expect(say("preview deploy --profile candidate.yaml")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /newly denied: Deployment default\/web \(deploy.web.yaml:1\).*own\/replicas.*newly allowed: Pod .*against own@1/s,
    ),
  });
  expect(say("profile apply candidate.yaml --if-match 7")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("at revision 1"),
  });
  say("profile apply candidate.yaml --if-match 1");
  expect(say("check deploy --profile own").stdout).toMatch(/own\/replicas.* by own@2; 1 denied/s);
  expect(say("profile rollback own").stdout).toContain("Saved own@3, as revision 1 was.");
  expect(say("profile history own").stdout.trim().split("\n")).toHaveLength(4);
  expect(say("profile list").stdout).toContain("own@3");
  say("module deprecate own@1.1.0 --reason strict");
  expect(say("module list own").stdout).toMatch(/1\.1\.0 .* strict/);
  expect(say("changes --limit 1").stdout).toMatch(/admin +deprecate +own@1\.1\.0/);
});

test("a token is shown once, listed and revoked", async () => {
  const { env } = await startService();
  const token = run(["token", "create", "ci"], { env }).stdout.trim();
  const list = () => run(["profile", "list"], { env: { ...env, KUBEVERDICT_TOKEN: token } });
  expect(list().status).toBe(0);
  const { stdout } = run(["token", "list", "--json"], { env });
  expect(stdout).not.toContain(token);
  run(["token", "revoke", JSON.parse(stdout).tokens[0].id], { env });
  expect(list()).toMatchObject({ status: 2, stderr: expect.stringContaining("not valid") });
});

test("a profile and modules in git need no server, and the profile chooses among the modules", () => {
  const cwd = folderWith({ ...files, "baseline.yaml": profileUsing("pod-security-baseline") });
  const say = (line) => run(`${line} --policy modules/1.1.0.yaml`.split(" "), { cwd }).stdout;
  expect(say("check deploy --profile current.yaml")).toContain("2 denied");
  expect(say("check deploy --profile baseline.yaml")).toContain("1 denied");
  expect(
    say("preview deploy --profile current.yaml --against current.yaml --against-policy modules/1.0.0.yaml"),
  ).toContain("newly denies 1 and newly allows 0");
});

test("a command that needs a service says so", () => {
  expect(run(["profile", "list"])).toMatchObject({ status: 2, stderr: expect.stringContaining("KUBEVERDICT_URL") });
});
