import { type CommandLoader, run } from "./program.ts";

/** Only the command that runs is loaded, which keeps start-up short. */
const COMMANDS = new Map<string, CommandLoader>([
  ["check", () => import("./commands/check.ts")],
  ["fix", () => import("./commands/fix.ts")],
  ["baseline", () => import("./commands/baseline.ts")],
  ["upgrade", () => import("./commands/upgrade.ts")],
  ["render", () => import("./commands/render.ts")],
  ["explain", () => import("./commands/explain.ts")],
  ["test", () => import("./commands/test.ts")],
  ["preview", () => import("./commands/preview.ts")],
  ["audit", () => import("./commands/audit.ts")],
  ["snapshot", () => import("./commands/snapshot.ts")],
  ["serve", () => import("./commands/serve.ts")],
  ["publish", () => import("./commands/publish.ts")],
  ["module", () => import("./commands/module.ts")],
  ["profile", () => import("./commands/profile.ts")],
  ["token", () => import("./commands/token.ts")],
  ["changes", () => import("./commands/changes.ts")],
  ["export", () => import("./commands/export.ts")],
  ["import", () => import("./commands/import.ts")],
  ["cluster", () => import("./commands/cluster.ts")],
  ["install", () => import("./commands/install.ts")],
  ["status", () => import("./commands/status.ts")],
  ["break-glass", () => import("./commands/break-glass.ts")],
  ["agent", () => import("./commands/agent.ts")],
  ["decisions", () => import("./commands/decisions.ts")],
]);

const named = COMMANDS.get(process.argv[2] ?? "");
run(named ? [named] : COMMANDS.values());
