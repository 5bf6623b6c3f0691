import { Command } from "commander";
import type { Example } from "../../engine/testing/examples.ts";
import { describeModules, type ModuleEntry, type RuleEntry } from "../../engine/testing/reference.ts";
import { runTests } from "../../engine/testing/run.ts";
import { inlineBundle } from "../../policy/built-in.ts";
import { InputError } from "../../primitives/errors.ts";
import { canonicalJson } from "../../primitives/json.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { printable } from "../../report/plain.ts";
import { REFERENCE } from "../../report/reference.ts";
import { table } from "../../report/table.ts";
import { readSources } from "../files.ts";
import { collect } from "../options.ts";
import { paletteFor } from "../terminal.ts";

const { bold } = paletteFor(process.stdout);
const labelled = (label: string, text: string): string => `${bold(`${label}:`)} ${printable(text)}`;

function exampleBlock(label: string, example: Example | undefined, ...more: string[]): string[] {
  if (!example) return [];
  const lines = [...example.lines, ...more].map((line) => `  ${printable(line)}`);
  return ["", labelled(label, `${example.name} (${example.kind})`), ...lines];
}

function ruleLines({ id, action, targets, kubernetes, reason, fix, failing, passing }: RuleEntry): string[] {
  return [
    bold(id),
    printable(reason),
    "",
    ...(action ? [labelled("Action", action), labelled("Runs on", targets?.join(", ") ?? "")] : []),
    ...(kubernetes ? [labelled("Releases", kubernetes)] : []),
    labelled("Fix", fix),
    ...exampleBlock("Fails", failing, `=> ${failing?.message}`),
    ...exampleBlock("Passes", passing),
  ];
}

function moduleLines({ name, version, description, params, facts, rules }: ModuleEntry): string[] {
  return [
    bold(`${name} ${version}`),
    printable(description),
    ...(facts.length > 0 ? [labelled("Facts", facts.join(", "))] : []),
    ...params.map((param) => labelled(param.name, `${param.description} Default: ${canonicalJson(param.default)}`)),
    "",
    table(rules.map(({ id, action, reason }) => [id, action ?? "", reason])),
  ];
}

function explanationOf(name: string | undefined, modules: readonly ModuleEntry[]): string[] {
  if (name === undefined) {
    return [table(modules.map((module) => [module.name, module.isDefault ? "default" : "", module.description]))];
  }
  const module = modules.find((each) => each.name === name);
  if (module) return moduleLines(module);
  const rules = modules.flatMap((each) => each.rules);
  const found = rules.filter(({ id }) => id === name || id.endsWith(`/${name}`));
  if (found.length > 0) return found.flatMap((rule, index) => [...(index > 0 ? [""] : []), ...ruleLines(rule)]);
  const names = [...rules.map(({ id }) => id), ...modules.map((each) => each.name)];
  throw new InputError(`There is no rule or module ${quote(name)}.${didYouMean(name, names)}`);
}

async function explain(name: string | undefined, { policy }: { policy?: string[] }): Promise<void> {
  const bundle = inlineBundle(await readSources(policy));
  const own = bundle ? describeModules(bundle.modules, runTests(bundle, new Date())) : [];
  console.log(explanationOf(name, [...own, ...REFERENCE]).join("\n"));
}

export const command: Command = new Command("explain")
  .description("say why a rule exists and how to meet it")
  .argument("[name]", "a rule or a module; with none, the modules are listed")
  .option("--policy <path>", "your own modules, with their tests (repeatable)", collect)
  .addHelpText("after", "\nExamples:\n  kubeverdict explain runnable/probe-port\n  kubeverdict explain image-hygiene")
  .action(explain);
