import { spawnSync } from "node:child_process";

// The service binds the Worker for heavy work, which must therefore exist first. Flags such as --dry-run reach both.
for (const environment of ["heavy-work", "service"]) {
  const command = ["node_modules/wrangler/bin/wrangler.js", "deploy", `--env=${environment}`, ...process.argv.slice(2)];
  const { status } = spawnSync(process.execPath, command, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
