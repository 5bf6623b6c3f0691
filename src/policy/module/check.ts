import { asBool } from "../../cel/closure.ts";
import type { Environment } from "../../cel/environment.ts";
import { failureOf, Program } from "../../cel/program.ts";
import { identityOf } from "../../cel/values.ts";
import type { Site } from "../../kubernetes/site.ts";
import { type FieldPath, type PathPattern, parsePath } from "../../primitives/field-path.ts";
import { lazy } from "../../primitives/lazy.ts";
import { LAST_RELEASE, parseReleaseRange, type ReleaseRange } from "../../primitives/release.ts";
import { truncate } from "../../primitives/wording.ts";
import { Unknowable } from "../expression.ts";
import type { Breach } from "./breach.ts";
import { Constraint } from "./constraints.ts";
import type { Scope } from "./scope.ts";
import type { CheckId, CheckSpec } from "./shapes.ts";
import { parsePattern } from "./target.ts";
import { compileTemplate } from "./template.ts";

export type Reported = Omit<Breach, "fix"> & { readonly fix: string | undefined };

/** Receives what a rule finds. */
export interface RuleListener {
  breach(breach: Omit<Reported, "keyword">): void;
  /** An expression failed to run. */
  failure(scope: Scope, cause: string): void;
  unknown(unknowable: Unknowable): void;
}

export type Lazy<T> = () => T;
type Text = (scope: Scope) => string;

interface FieldConstraint {
  readonly name: string;
  readonly pattern: PathPattern;
  readonly constraint: Constraint;
}

export const listed = (value: string | readonly string[] | undefined): readonly string[] =>
  value === undefined ? [] : [value].flat();

/** A key of `fields` may name several, separated by commas. */
export const fieldNames = (key: string): string[] => key.split(/, +/);

export function releasesOf(text: string | undefined): ReleaseRange {
  const { since = 0, until = LAST_RELEASE } = (text === undefined ? undefined : parseReleaseRange(text)) ?? {};
  return { since, until };
}

export function reportThrown(error: unknown, scope: Scope, listener: RuleListener): void {
  if (error instanceof Unknowable) listener.unknown(error);
  else listener.failure(scope, failureOf(error));
}

/** Everything is compiled on first use, so that rules for other kinds cost nothing. */
export class LazyProgram {
  private readonly source: string;
  private readonly environment: Lazy<Environment<Scope>>;
  private compiled: Program<Scope> | undefined = undefined;

  private constructor(source: string, environment: Lazy<Environment<Scope>>) {
    this.source = source;
    this.environment = environment;
  }

  static of(source: string | undefined, environment: Lazy<Environment<Scope>>): LazyProgram | undefined {
    return source === undefined ? undefined : new LazyProgram(source, environment);
  }

  get program(): Program<Scope> {
    this.compiled ??= new Program(this.source, this.environment());
    return this.compiled;
  }

  get excerpt(): string {
    return truncate(this.source.trim(), 200);
  }

  holdsIn(scope: Scope): boolean {
    return asBool(scope.evaluate(this.program));
  }
}

/** One thing that a rule asks of its target. */
export class Check {
  readonly releases: ReleaseRange;
  private readonly id: Pick<CheckId, "rule" | "index">;
  private readonly each: readonly PathPattern[];
  private readonly at: FieldPath;
  private readonly fields: readonly FieldConstraint[];
  private readonly when: LazyProgram | undefined;
  private readonly require: LazyProgram | undefined;
  private readonly uniqueBy: LazyProgram | undefined;
  private readonly message: Lazy<Text> | undefined;
  private readonly fix: Lazy<Text> | undefined;

  constructor(id: Check["id"], spec: CheckSpec, environment: Lazy<Environment<Scope>>) {
    const text = (template: string | undefined): Lazy<Text> | undefined =>
      template === undefined ? undefined : lazy(() => compileTemplate(template, environment()));
    this.id = id;
    this.releases = releasesOf(spec.kubernetes);
    this.each = listed(spec.each).map((path) => parsePattern(path, []));
    this.at = parsePath(spec.at ?? ".") ?? [];
    this.fields = Object.entries(spec.fields ?? {}).flatMap(([key, given]) => {
      const constraint = new Constraint(given);
      return fieldNames(key).map((name) => ({ name, pattern: parsePattern(name, []), constraint }));
    });
    this.when = LazyProgram.of(spec.when, environment);
    this.require = LazyProgram.of(spec.require, environment);
    this.uniqueBy = LazyProgram.of(spec.uniqueBy, environment);
    this.message = text(spec.message);
    this.fix = text(spec.fix);
  }

  run(ruleScope: Scope, listener: RuleListener): void {
    if (this.each.length === 0) this.runAt(ruleScope, listener, undefined);
    let seen: Set<string> | undefined;
    for (let index = 0; index < this.each.length; index++) {
      const sites = ruleScope.site.filled(this.each[index] as PathPattern);
      if (!sites) continue;
      seen ??= this.uniqueBy && new Set();
      for (let at = 0; at < sites.length; at++) this.runAt(ruleScope.at(sites[at] as Site), listener, seen);
    }
  }

  private runAt(scope: Scope, listener: RuleListener, seen: Set<string> | undefined): void {
    const { when, require, uniqueBy } = this;
    try {
      if (when && !when.holdsIn(scope)) return;
      if (this.fields.length > 0) this.checkFields(scope, listener);
      if (require && !require.holdsIn(scope)) {
        const message = `This does not hold: ${require.excerpt}`;
        this.report(
          { keyword: "require", site: scope.site.descend(this.at), message, fix: undefined },
          scope,
          listener,
        );
      }
      if (uniqueBy && seen && seen.size === seen.add(identityOf(scope.evaluate(uniqueBy.program))).size) {
        const message = `An earlier item has the same ${uniqueBy.excerpt}`;
        const fix = "Change or remove one of the two.";
        this.report({ keyword: "uniqueBy", site: scope.site.descend(this.at), message, fix }, scope, listener);
      }
    } catch (error) {
      reportThrown(error, scope, listener);
    }
  }

  private checkFields(scope: Scope, listener: RuleListener): void {
    const { oldObject } = scope.view;
    let index = 0;
    const report = (breach: Breach): void => this.report(breach, scope, listener, this.fields[index]?.name);
    for (; index < this.fields.length; index++) {
      const { pattern, constraint } = this.fields[index] as FieldConstraint;
      const sites = constraint.mindsAbsence(oldObject) ? scope.site.places(pattern) : scope.site.filled(pattern);
      for (let at = 0; sites && at < sites.length; at++) constraint.check(sites[at] as Site, oldObject, report);
    }
  }

  private report(breach: Reported, scope: Scope, listener: RuleListener, field?: string): void {
    const [message, fix] = [this.message?.()(scope) ?? breach.message, this.fix?.()(scope) ?? breach.fix];
    scope.run.onBreach?.({ ...this.id, field, keyword: breach.keyword }, message);
    listener.breach({ site: breach.site, message, fix, atKey: breach.atKey, offset: breach.offset });
  }
}
