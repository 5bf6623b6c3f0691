import { matchesGlob } from "../primitives/glob.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { parseDate, parseTimestamp } from "../primitives/timestamp.ts";
import type { ExceptionSpec } from "./profile.ts";

export const DAY = 86_400_000;

export interface Exception extends Omit<ExceptionSpec, "expires"> {
  readonly expires?: string | undefined;
  /** What the sender of a repository's exception knows it by. */
  readonly id?: string | undefined;
  /** In milliseconds. A date lasts through its own day, in UTC. */
  readonly end: number;
}

export interface Identity {
  readonly namespace: string;
  readonly kind: string;
  readonly name: string;
}

export function endOf(expires: string | undefined): number {
  if (expires === undefined) return Infinity;
  const midnight = parseDate(expires);
  return Number((midnight ?? parseTimestamp(expires) ?? 0n) / 1_000_000n) + (midnight === undefined ? 0 : DAY);
}

const FIELDS = ["namespace", "kind", "name"] as const;
const ANY = "*";
const exactly = (pattern = ANY): string => (pattern.includes(ANY) ? ANY : pattern);

export const covers = (exception: Exception, rule: string, object: Identity): boolean =>
  (matchesGlob(exception.rule, rule) || rule.startsWith(`${exception.rule}/`)) &&
  FIELDS.every((field) => matchesGlob(exception.match?.[field] ?? ANY, object[field]));

/** The exceptions of a profile, by the namespace and the name that they ask for. */
export class Exceptions {
  private readonly index = new Map<string, Exception[]>();

  constructor(specs: readonly ExceptionSpec[] = []) {
    for (const spec of specs) {
      const key = `${exactly(spec.match?.namespace)} ${exactly(spec.match?.name)}`;
      getOrCreate(this.index, key, () => []).push({ ...spec, end: endOf(spec.expires) });
    }
  }

  get isEmpty(): boolean {
    return this.index.size === 0;
  }

  /** Of those that cover a finding, the one that ends last. It may have ended. */
  find(rule: string, object: Identity): Exception | undefined {
    return [object.namespace, ANY]
      .flatMap((namespace) => [object.name, ANY].flatMap((name) => this.index.get(`${namespace} ${name}`) ?? []))
      .filter((exception) => covers(exception, rule, object))
      .sort((left, right) => right.end - left.end)[0];
  }
}
