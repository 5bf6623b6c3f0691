import { RBAC_GROUP, widens } from "../kubernetes/grants.ts";
import { Site } from "../kubernetes/site.ts";
import { readEmbedded } from "../manifest/embedded.ts";
import type { Source } from "../manifest/source.ts";
import { type Basis, type Ground, groundsIn } from "../primitives/basis.ts";
import type { Diagnostic, Report } from "../primitives/diagnostic.ts";
import { childAt, type FieldPath, formatPath } from "../primitives/field-path.ts";
import { canonicalJson, type Json } from "../primitives/json.ts";
import { getOrCreate, lazy } from "../primitives/lazy.ts";
import { LIMITS } from "../primitives/limits.ts";
import { authored } from "./leniency.ts";
import type { Subject } from "./subject.ts";

/** One version of what is judged. A text that gives no object has only its source. */
export interface Version {
  readonly subject?: Subject | undefined;
  readonly source?: Source | undefined;
  basisOf?(diagnostic: Diagnostic): Basis | undefined;
}

/** The values behind a diagnostic, in a form that is the same after lines and list items have moved. */
interface Fault {
  readonly values: readonly string[];
  readonly paths: readonly FieldPath[];
}

const siteAt = ({ subject }: Version, path: FieldPath): Site =>
  new Site(subject?.object, subject?.kind.struct).descend(path);

const keyOf = ({ error, path }: Diagnostic, version: Version): string => `${error} ${siteAt(version, path).identity}`;

/** A path goes on below a string when a rule has parsed it. */
const memberOf = (parent: Json | undefined, step: string | number): Json | undefined =>
  childAt(typeof parent === "string" ? readEmbedded(parent).document?.value : parent, step);

function faultOf(diagnostic: Diagnostic, version: Version): Fault {
  const { path, span } = diagnostic;
  const { source, subject } = version;
  if (span && source) return { values: [source.line(source.position(span).line).trim()], paths: [] };
  const basis = version.basisOf?.(diagnostic);
  const grounds: Ground[] = basis ? groundsIn(basis) : [];
  if (grounds.length === 0) {
    const isWhole = path.length === 0 || formatPath(path) === "metadata";
    const value = path.reduce(memberOf, isWhole && subject?.object ? authored(subject.object) : subject?.object);
    grounds.push({ path, value, isShallow: false });
  }
  const values = new Map<string, string>();
  for (const { path, value, isShallow } of grounds) {
    const text = isShallow ? "" : canonicalJson(value);
    values.set(`${formatPath(path)} ${isShallow}`, `${siteAt(version, path).identity} ${text}`);
  }
  return { values: [...values.values()], paths: [path, ...grounds.map((ground) => ground.path)] };
}

/** Counts repeats, so that a second copy of a bad item is not within the first. */
function isWithin(values: readonly string[], old: readonly string[]): boolean {
  const left = new Map<string, number>();
  for (const value of old) left.set(value, (left.get(value) ?? 0) + 1);
  return values.every((value) => left.set(value, (left.get(value) ?? 0) - 1).get(value) !== -1);
}

/** What was wrong before a change. The earlier version is only looked at once the new one is to be denied. */
export class OldFaults {
  private readonly after: Version;
  private readonly before: () => Version;
  private readonly byRule = new Map<string, Diagnostic[]>();
  private readonly unused = new Map<string, Map<string, (() => Fault)[]>>();

  /** `inspect` reports the diagnostics of the earlier version, and gives that version. */
  constructor(after: Version, inspect: (report: Report) => Version) {
    this.after = after;
    this.before = lazy(() =>
      inspect((diagnostic) => {
        const found = getOrCreate(this.byRule, diagnostic.rule, () => []);
        if (!diagnostic.unchecked && found.length < LIMITS.findingsPerObject) found.push(diagnostic);
      }),
    );
  }

  /** The earlier version is that of a file, and not what a cluster holds. */
  get isOfChange(): boolean {
    return this.after.source !== undefined;
  }

  /** Whether it was so before, or worse. Each old fault excuses one new one. */
  excuse(diagnostic: Diagnostic): boolean {
    const candidates = this.byPlace(diagnostic.rule).get(keyOf(diagnostic, this.after));
    if (!candidates?.length) return false;
    const fault = faultOf(diagnostic, this.after);
    const index = candidates.findIndex((old) => isWithin(fault.values, old().values) && !this.grows(fault, old()));
    return index >= 0 && candidates.splice(index, 1).length > 0;
  }

  private grows({ paths }: Fault, old: Fault): boolean {
    const [object, oldObject] = [this.after.subject?.object, this.before().subject?.object];
    if (this.after.subject?.kind.group !== RBAC_GROUP || !object || !oldObject) return false;
    return widens({ object, paths }, { object: oldObject, paths: old.paths });
  }

  private byPlace(rule: string): Map<string, (() => Fault)[]> {
    return getOrCreate(this.unused, rule, () => {
      const [before, places] = [this.before(), new Map<string, (() => Fault)[]>()];
      for (const old of this.byRule.get(rule) ?? [])
        getOrCreate(places, keyOf(old, before), () => []).push(lazy(() => faultOf(old, before)));
      return places;
    });
  }
}
