// Runs the built command in small repositories whose findings are known. They are kept beside the conformance suites.
import { spawnSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { findTool } from "./cluster/programs.ts";

const tool = `${process.env.KUBEVERDICT_SCORE ?? "../shared/tools/score"}-repositories`;
const renderers = [findTool("kustomize"), findTool("helm", "kubernetes-helm")].map(dirname);
const env = { ...process.env, PATH: [...renderers, process.env.PATH].join(delimiter) };
const { status, error } = spawnSync(tool, ["dist/cli.js", ...process.argv.slice(2)], { env, stdio: "inherit" });
if (error) console.error(`There is no scoring tool at ${tool}.`);
process.exitCode = status ?? 2;
