import type { Example } from "../../src/engine/testing/examples.ts";
import type { ModuleEntry, RuleEntry } from "../../src/engine/testing/reference.ts";
import { canonicalJson } from "../../src/primitives/json.ts";
import { escapeMarkdown } from "../../src/report/markup.ts";

export const FOLDER = "docs/rules";
const NOTICE = "<!-- Made from policies/ by `npm run generate:reference`. -->";

function exampleBlock(label: string, example: Example | undefined, ...more: string[]): string[] {
  return example ? [`# ${label}: ${example.name} (${example.kind})`, ...example.lines, ...more] : [];
}

function ruleSection({ id, action, targets = [], kubernetes, reason, fix, failing, passing }: RuleEntry): string[] {
  const where = `${targets.map((target) => `\`${target}\``).join(", ")}${kubernetes ? `, Kubernetes \`${kubernetes}\`` : ""}`;
  const examples = [...exampleBlock("Fails", failing, `# => ${failing?.message}`), ...exampleBlock("Passes", passing)];
  return [
    `### ${id.slice(id.indexOf("/") + 1)}`,
    `${escapeMarkdown(reason)}${action ? ` **${action}** on ${where}.` : ""}`,
    `Fix: ${escapeMarkdown(fix)}`,
    ...(examples.length > 0 ? [["```text", ...examples, "```"].join("\n")] : []),
  ];
}

const tableOf = (head: readonly string[], rows: readonly string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

function modulePage({ name, version, description, params, facts, rules }: ModuleEntry): string[] {
  const rows = params.map((param) => [
    `\`${param.name}\``,
    escapeMarkdown(param.description),
    `\`${canonicalJson(param.default).replaceAll("|", "\\|")}\``,
  ]);
  return [
    `# ${name} ${version}`,
    escapeMarkdown(description),
    ...(facts.length > 0 ? [`Facts: ${facts.join(", ")}.`] : []),
    ...(rows.length > 0 ? [tableOf(["Parameter", "Meaning", "Default"], rows)] : []),
    ...(rules.length > 0 ? ["## Rules", ...rules.flatMap(ruleSection)] : []),
  ];
}

/** The pages of the rule reference, by file name. */
export function referencePages(modules: readonly ModuleEntry[]): Map<string, string> {
  const rows = modules.map(({ name, isDefault, rules, description }) => [
    `[${name}](${name}.md)`,
    isDefault ? "yes" : "",
    String(rules.length),
    escapeMarkdown(description),
  ]);
  const index = [
    "# Rule reference",
    "`kubeverdict explain NAME` prints the same for one rule or module.",
    tableOf(["Module", "In the default profile", "Rules", "Covers"], rows),
  ];
  const pages = [["README", index] as const, ...modules.map((module) => [module.name, modulePage(module)] as const)];
  return new Map(pages.map(([name, blocks]) => [`${name}.md`, `${[NOTICE, ...blocks].join("\n\n")}\n`]));
}
