import picocolors from "picocolors";
import { ServiceError } from "../client/client.ts";
import { PolicyError } from "../policy/errors.ts";
import { InputError, LimitError } from "../primitives/errors.ts";
import { excerptAt } from "../report/excerpt.ts";
import { printable } from "../report/plain.ts";
import type { Palette } from "../report/reporter.ts";

export const EXIT = { passed: 0, failed: 1, couldNotJudge: 2 } as const;

export function paletteFor({ isTTY }: NodeJS.WriteStream): Palette {
  return picocolors.createColors(Boolean(isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb");
}

function describePolicyError({ reason, source, position }: PolicyError, { bold, dim, red }: Palette): string {
  const { text, indent, carets } = excerptAt(source, position);
  const gutter = " ".repeat(String(position.line).length);
  return [
    bold(printable(reason)),
    `${gutter}${dim("-->")} ${printable(source.name)}:${position.line}:${position.column}`,
    dim(`${gutter} |`),
    `${dim(`${position.line} |`)} ${text}`,
    `${dim(`${gutter} |`)} ${indent}${bold(red(carets))}`,
  ].join("\n");
}

/** A user's mistake gets its message alone. Anything else is a bug, and keeps its stack for the report. */
export function printError(error: unknown): void {
  const palette = paletteFor(process.stderr);
  const isExpected = error instanceof InputError || error instanceof LimitError || error instanceof ServiceError;
  let description = isExpected ? printable(error.message) : `This is a bug in kubeverdict. ${(error as Error).stack}`;
  if (error instanceof PolicyError) description = describePolicyError(error, palette);
  console.error(`${palette.bold(palette.red("error"))}: ${description}`);
}
