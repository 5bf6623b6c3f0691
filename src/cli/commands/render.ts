import { Command } from "commander";
import { dump } from "js-yaml";
import { toJsonText } from "../../manifest/json-text.ts";
import { keepManifests } from "../../manifest/manifest.ts";
import type { Unreadable } from "../../manifest/unreadable.ts";
import { isDenial } from "../../primitives/diagnostic.ts";
import { printable } from "../../report/plain.ts";
import { placeOfProblem } from "../../repository/changes.ts";
import type { Scope } from "../../repository/scope.ts";
import { Secrets } from "../../repository/secrets.ts";
import { diagnosticAt, objectsOf, writtenIn } from "../../repository/unit.ts";
import { applyConfig } from "../config.ts";
import { type InputOptions, readInputs, withInputOptions } from "../inputs.ts";
import { withPolicyOptions } from "../options.ts";
import { withProgress } from "../progress.ts";
import { EXIT } from "../terminal.ts";

function documentsOf({ entries, environment }: Scope, secrets: Secrets): string[] {
  return entries
    .filter(({ isShown }) => isShown)
    .flatMap(({ unit }) => writtenIn(unit))
    .map((object) => {
      const { source, line } = object.place();
      const heading = printable(`${source.name}:${line}${environment ? `, in ${environment.name}` : ""}`);
      const value = secrets.outOfObject(object.object);
      const text = toJsonText(value);
      // Only JSON text can be written with an integer above 2^53.
      return `---\n# From ${heading}\n${/\d{16}[,\]}]/.test(text) ? `${text}\n` : dump(value, { lineWidth: -1 })}`;
    });
}

function problemsOf({ entries, unbuilt }: Scope): Unreadable[] {
  const broken = entries.flatMap(({ unit, isShown }) =>
    keepManifests(unit.source).flatMap((item) =>
      isShown && "problem" in item ? diagnosticAt(placeOfProblem(unit, item), item.problem) : [],
    ),
  );
  return [...broken, ...unbuilt];
}

async function render(paths: string[], given: InputOptions, self: Command): Promise<void> {
  const config = applyConfig(self, given.config);
  const options = { ...self.opts<InputOptions>(), hidesSecrets: true };
  const where = paths.length > 0 || config.paths || config.environments.size > 0 ? paths : ["."];
  const { prepared } = await withProgress("Reading", (say) => readInputs(where, options, config, say));
  const secrets = new Secrets(objectsOf(prepared.scopes.flatMap(({ entries }) => entries.map(({ unit }) => unit))));
  process.stdout.write(prepared.scopes.flatMap((scope) => documentsOf(scope, secrets)).join(""));

  const problems = prepared.scopes.flatMap(problemsOf);
  const lines = problems.map(({ source, problem: { unchecked, rule, span, message } }) =>
    unchecked ? `${unchecked}: ${message}` : `${rule}: ${source.name}:${source.position(span).line}: ${message}`,
  );
  for (const line of new Set(lines)) console.error(printable(line));
  process.exitCode = problems.some(({ problem }) => isDenial(problem)) ? EXIT.failed : EXIT.passed;
}

export const command: Command = withInputOptions(withPolicyOptions(new Command("render")))
  .description("print the objects that would be applied, with no values of Secrets")
  .argument("[path...]", "files, folders or globs; by default this folder")
  .addHelpText(
    "after",
    `
Examples:
  kubeverdict render --environment live --helm
  kubeverdict render apps/web

What could not be rendered is listed on standard error. Exits 1 if something can never be.`,
  )
  .action(render);
