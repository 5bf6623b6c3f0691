import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../support/cli.ts";

export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: nginx:1.27
          ports:
            - { name: http, containerPort: 80 }
`;

export function check(cwd, flags = "", { env, input } = {}) {
  const { stdout, stderr, status } = run(["check", "--format=json", ...flags.split(" ").filter(Boolean)], {
    cwd,
    env,
    input,
  });
  const verdict = stdout ? JSON.parse(stdout) : { results: [] };
  const each = (list, describe) =>
    verdict.results.flatMap((result) => result[list].map((entry) => describe(entry, result)));
  return {
    ...verdict,
    status,
    stderr,
    findings: each("findings", ({ action, rule, file, line }) => `${action} ${rule} ${file}:${line}`),
    skips: [...new Set(each("skipped", ({ reason }, { file }) => `${reason} ${file}`))],
  };
}

export function write(cwd, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
}

export function commit(cwd) {
  const git = (line) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...line.split(" ")], { cwd });
  for (const line of ["init --quiet", "add --all", "commit --quiet --no-gpg-sign --message=state"]) git(line);
}
