import picomatch from "picomatch";
import type { Span } from "../primitives/diagnostic.ts";

/** One `${...}`. Its arguments may hold further ones. */
export interface Expansion extends Span {
  readonly name: string;
  /** Empty for the value as it is, and `length` for `${#NAME}`. */
  readonly operator: string;
  readonly args: readonly Piece[];
}

type Piece = string | Expansion;

/** A `$$`, which stands for one `$`, or a `${` that starts nothing which Flux can read. */
export interface Mark extends Span {
  readonly mark: "escape" | "malformed";
}

const HEAD = /\$\{(#?)([\p{L}\p{Nd}_]+)(:[-=?+]|[-=:]|[,^]{1,2}|\/[/#%]?|##?|%%?|)/uy;
const UP_TO_BRACE = /(?:(?!\$\{)[^}])+/y;
const UP_TO_COLON = /(?:(?!\$\{)[^:}])+/y;
const ESCAPED_UP_TO_SLASH = /(?:\$\$|\\[\\/]|(?!\$\{)[^/])+/y;
const ESCAPED_UP_TO_BRACE = /(?:\$\$|\\[\\/]|(?!\$\{)[^}])+/y;
const MOST_NESTING = 32;

export const givesDefault = ({ operator }: Expansion): boolean => /^(:[-=?+]|[-=])$/.test(operator);

function parse(text: string, start: number, depth: number): Expansion | undefined {
  let end = start;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = end;
    const match = pattern.exec(text);
    end += match?.[0].length ?? 0;
    return match;
  };
  const args: Piece[] = [];
  const takeArgument = (pattern: RegExp): boolean => {
    const inner = depth < MOST_NESTING ? parse(text, end, depth + 1) : undefined;
    end = inner?.end ?? end;
    const piece = inner ?? take(pattern)?.[0];
    if (piece !== undefined) args.push(piece);
    return piece !== undefined;
  };
  const isAtEnd = (): boolean => text[end] === "}";

  const [, hash, name, operator = ""] = take(HEAD) ?? [];
  if (name === undefined || (hash && operator)) return undefined;
  let isSound = true;
  if (operator === ":") isSound = takeArgument(UP_TO_COLON) && (!take(/:+/y) || takeArgument(UP_TO_BRACE));
  else if (/^[#%]/.test(operator)) isSound = takeArgument(UP_TO_BRACE);
  else if (operator.startsWith("/"))
    isSound = takeArgument(ESCAPED_UP_TO_SLASH) && !!take(/\/+/y) && (isAtEnd() || takeArgument(ESCAPED_UP_TO_BRACE));
  else if (/[-=?+]/.test(operator)) while (isSound && !isAtEnd()) isSound = takeArgument(UP_TO_BRACE);
  return isSound && isAtEnd() ? { start, end: end + 1, name, operator: hash ? "length" : operator, args } : undefined;
}

/** What Flux's envsubst acts on in a text. It also reads `${NAME-default}`, which a shell has and Flux has not. */
export function* expansionsIn(text: string): Generator<Expansion | Mark> {
  const opening = /\$[${]/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { index: start, 0: found } = match;
    const expansion = found === "$$" ? undefined : parse(text, start, 0);
    opening.lastIndex = expansion?.end ?? start + 2;
    yield expansion ?? { start, end: start + 2, mark: found === "$$" ? "escape" : "malformed" };
  }
}

/** The lengths of the starts or the ends of a value that a shell pattern matches, the shortest first. */
function matchingLengths(value: string, pattern: string, atEnd: boolean): number[] {
  // A slash is no special character here, and picomatch would treat it as one.
  const flat = (text: string): string => text.replaceAll("/", "\u0001");
  const isMatch = picomatch(flat(pattern), { dot: true, nobrace: true, noextglob: true, nonegate: true });
  const lengths = Array.from({ length: value.length }, (_, index) => index + 1);
  return lengths.filter((length) => isMatch(flat(atEnd ? value.slice(-length) : value.slice(0, length))));
}

function substring(value: string, [from = "", length]: readonly string[]): string {
  if (![from, length ?? "0"].every((text) => /^[-+]?\d+$/.test(text))) return value;
  const rest = value.slice(Number(from));
  return length === undefined ? rest : rest.slice(0, Math.max(0, Number(length)));
}

function replaced(value: string, operator: string, args: readonly string[]): string {
  const [old = "", by] = args;
  if (operator === "/") return value.replace(old, () => by ?? "");
  if (operator === "//") return value.replaceAll(old, () => by ?? "");
  if (by === undefined) return value;
  if (operator === "/#") return value.startsWith(old) ? by + value.slice(old.length) : value;
  return value.endsWith(old) ? value.slice(0, value.length - old.length) + by : value;
}

const CASES: Readonly<Record<string, (value: string) => string>> = {
  ",": (value) => value.replace(/^./u, (first) => first.toLowerCase()),
  "^": (value) => value.replace(/^./u, (first) => first.toUpperCase()),
  ",,": (value) => value.toLowerCase(),
  "^^": (value) => value.toUpperCase(),
  length: (value) => String(Buffer.byteLength(value)),
};

/** The text for an expansion, or none if `lookUp` has no answer for a variable that it needs. */
export function expand(expansion: Expansion, lookUp: (of: Expansion) => string | undefined): string | undefined {
  const { operator } = expansion;
  const value = lookUp(expansion);
  if (value === undefined || operator === "" || (givesDefault(expansion) && value !== "")) return value;
  const unescaped = (text: string): string =>
    operator.startsWith("/") ? text.replace(/\$(\$)|\\([\\/])/g, "$1$2") : text;
  const args = expansion.args.map((arg) => (typeof arg === "string" ? unescaped(arg) : expand(arg, lookUp)));
  if (!args.every((arg) => arg !== undefined)) return undefined;
  if (givesDefault(expansion)) return args.join("");
  if (operator === ":") return substring(value, args);
  if (operator.startsWith("/")) return replaced(value, operator, args);
  if (!/^[#%]/.test(operator)) return CASES[operator]?.(value) ?? value;
  const atEnd = operator.startsWith("%");
  const length = matchingLengths(value, args.join(""), atEnd).at(operator.length === 1 ? 0 : -1) ?? 0;
  return atEnd ? value.slice(0, value.length - length) : value.slice(length);
}
