import type { Finding, Result, Verdict } from "../engine/verdict.ts";

/** Control characters, and the marks that reorder or break a line of text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** CI runners act on this anywhere in a line. */
const LOG_COMMAND = /##(?=(?:vso)?\[)/g;

/** One line of text that a terminal or a log shows as it is. */
export function printable(text: string): string {
  if (!/[^ -"$-~]/.test(text)) return text;
  return text
    .replace(UNPRINTABLE, (character) => ("\t\r\n".includes(character) ? " " : "\ufffd"))
    .replace(LOG_COMMAND, "## ");
}

/** `Deployment shop/web` */
export function describeObject({ kind, namespace, name }: Pick<Result, "kind" | "namespace" | "name">): string {
  return [kind, [namespace, name].filter(Boolean).join("/")].filter(Boolean).join(" ");
}

/** A finding in one line, for where there is no file to point into. */
export function describeFinding({ rule, path, message, fix }: Finding): string {
  return printable(`[${rule}] ${path && `${path}: `}${message}${fix ? ` ${fix}` : ""}`);
}

/** `production@3` */
export function describeProfile({ name, revision }: Verdict["profile"]): string {
  return revision === undefined ? name : `${name}@${revision}`;
}
