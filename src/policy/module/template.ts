import { metered } from "../../cel/budget.ts";
import type { Environment } from "../../cel/environment.ts";
import { display } from "../../cel/library/printf.ts";
import { findClosingBrace } from "../../cel/parser.ts";
import { failureOf, Program } from "../../cel/program.ts";
import { truncate } from "../../primitives/wording.ts";
import { Unknowable } from "../expression.ts";
import type { Scope } from "./scope.ts";

const LONGEST_INSERT = 500;

export interface Placeholder {
  readonly source: string;
  /** Where the expression starts in the template. */
  readonly start: number;
}

/** Cuts a message into text and `${expression}` parts. `$${` is a plain `${`. */
export function splitTemplate(template: string): (string | Placeholder)[] {
  const parts: (string | Placeholder)[] = [];
  let position = 0;
  for (let opening = template.indexOf("${"); opening >= 0; opening = template.indexOf("${", position)) {
    const start = opening + 2;
    if (template[opening - 1] === "$") {
      parts.push(`${template.slice(position, opening)}{`);
      position = start;
    } else {
      const end = findClosingBrace(template, start);
      parts.push(template.slice(position, opening), { source: template.slice(start, end), start });
      position = end + 1;
    }
  }
  return [...parts, template.slice(position)];
}

/** A placeholder that cannot be computed shows as `?`, so that the finding itself is not lost. */
function fillIn(program: Program<Scope>, scope: Scope): string {
  try {
    return truncate(metered(scope.run.budget, display, scope.evaluate(program)), LONGEST_INSERT);
  } catch (error) {
    if (!(error instanceof Unknowable)) failureOf(error);
    return "?";
  }
}

export function compileTemplate(template: string, environment: Environment<Scope>): (scope: Scope) => string {
  const parts = splitTemplate(template.trim()).map((part) =>
    typeof part === "string" ? part : new Program(part.source, environment),
  );
  return (scope) => parts.map((part) => (typeof part === "string" ? part : fillIn(part, scope))).join("");
}
