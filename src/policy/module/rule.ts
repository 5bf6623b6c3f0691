import { asBool } from "../../cel/closure.ts";
import type { Environment } from "../../cel/environment.ts";
import { failureOf, Program } from "../../cel/program.ts";
import { identityOf } from "../../cel/values.ts";
import { type FieldPath, type PathPattern, parsePath } from "../../formats/field-path.ts";
import { lazy } from "../../formats/lazy.ts";
import { compilePattern } from "../../formats/regex.ts";
import { inRange, parseReleaseRange, type Release, type ReleaseRange } from "../../formats/release.ts";
import { truncate } from "../../formats/wording.ts";
import { Site } from "../../kubernetes/site.ts";
import { readEmbedded } from "../../manifest/embedded.ts";
import { Unknowable } from "../expression.ts";
import { requireReadable } from "../redaction.ts";
import type { Action, Operation } from "../request.ts";
import type { Breach } from "./breach.ts";
import { type Constraint, compileConstraint } from "./constraints.ts";
import type { CheckSpec, RuleSpec } from "./format.ts";
import { type Declared, declareVariables, type Scope, scopeEnvironment } from "./scope.ts";
import { parsePattern, parseTarget, type Target } from "./target.ts";
import { compileTemplate } from "./template.ts";

/** Receives what a rule finds. */
export interface RuleListener {
  breach(breach: Omit<Breach, "fix"> & { readonly fix: string | undefined }): void;
  /** An expression failed to run. */
  failure(scope: Scope, cause: string): void;
  unknown(unknowable: Unknowable): void;
}

type Lazy<T> = () => T;
type Text = (scope: Scope) => string;

export const listed = (value: string | readonly string[] | undefined): readonly string[] =>
  value === undefined ? [] : [value].flat();

/** A key of `fields` may name several, separated by commas. */
export const fieldNames = (key: string): string[] => key.split(/, +/);

/** A rule that checks something itself is its own first check. */
export function ownCheck({ require, at, fields, message, fix }: RuleSpec): CheckSpec[] {
  return require === undefined && fields === undefined ? [] : [{ require, at, fields, message, fix }];
}

const releasesOf = (text: string | undefined): ReleaseRange =>
  text === undefined ? {} : (parseReleaseRange(text) ?? {});

function guarded(scope: Scope, listener: RuleListener, run: () => void): void {
  try {
    run();
  } catch (error) {
    if (error instanceof Unknowable) listener.unknown(error);
    else listener.failure(scope, failureOf(error));
  }
}

/** Everything is compiled on first use, so that rules for other kinds cost nothing. */
function lazyProgram(
  source: string | undefined,
  environment: Lazy<Environment<Scope>>,
): Lazy<Program<Scope>> | undefined {
  return source === undefined ? undefined : lazy(() => new Program(source, environment()));
}

class Check {
  readonly releases: ReleaseRange;
  private readonly spec: CheckSpec;
  private readonly each: readonly PathPattern[];
  private readonly at: FieldPath;
  private readonly constraints: readonly (readonly [PathPattern, Constraint])[];
  private readonly when: Lazy<Program<Scope>> | undefined;
  private readonly require: Lazy<Program<Scope>> | undefined;
  private readonly uniqueBy: Lazy<Program<Scope>> | undefined;
  private readonly message: Lazy<Text> | undefined;
  private readonly fix: Lazy<Text> | undefined;

  constructor(spec: CheckSpec, environment: Lazy<Environment<Scope>>) {
    const text = (template: string | undefined): Lazy<Text> | undefined =>
      template === undefined ? undefined : lazy(() => compileTemplate(template, environment()));
    this.spec = spec;
    this.releases = releasesOf(spec.kubernetes);
    this.each = listed(spec.each).map((path) => parsePattern(path, []));
    this.at = parsePath(spec.at ?? ".") ?? [];
    this.constraints = Object.entries(spec.fields ?? {}).flatMap(([key, constraint]) =>
      fieldNames(key).map((name) => [parsePattern(name, []), compileConstraint(constraint)] as const),
    );
    this.when = lazyProgram(spec.when, environment);
    this.require = lazyProgram(spec.require, environment);
    this.uniqueBy = lazyProgram(spec.uniqueBy, environment);
    this.message = text(spec.message);
    this.fix = text(spec.fix);
  }

  run(ruleScope: Scope, listener: RuleListener): void {
    if (this.each.length === 0) this.runAt(ruleScope, listener);
    const seen = this.uniqueBy && new Set<string>();
    for (const pattern of this.each) {
      ruleScope.site.expand(pattern, (site) => {
        if (site.value !== undefined && site.value !== null) this.runAt(ruleScope.at(site), listener, seen);
      });
    }
  }

  private runAt(scope: Scope, listener: RuleListener, seen?: Set<string>): void {
    guarded(scope, listener, () => {
      if (this.when && !asBool(scope.evaluate(this.when()))) return;
      const report = (breach: Parameters<RuleListener["breach"]>[0]): void =>
        listener.breach({
          ...breach,
          message: this.message?.()(scope) ?? breach.message,
          fix: this.fix?.()(scope) ?? breach.fix,
        });
      for (const [pattern, constraint] of this.constraints) {
        scope.site.expand(pattern, (site) => constraint(site, scope.view.oldObject, report));
      }
      if (this.require && !asBool(scope.evaluate(this.require()))) {
        const message = `This does not hold: ${truncate(this.spec.require?.trim() ?? "", 200)}`;
        report({ site: scope.site.descend(this.at), message, fix: undefined });
      }
      if (this.uniqueBy && seen && seen.size === seen.add(identityOf(scope.evaluate(this.uniqueBy()))).size) {
        const message = `An earlier item has the same ${truncate(this.spec.uniqueBy?.trim() ?? "", 200)}`;
        report({ site: scope.site.descend(this.at), message, fix: "Change or remove one of the two." });
      }
    });
  }
}

/** The place of a string, holding the document in it. Any other value stays as it is. */
function parsed(site: Site, parse: NonNullable<RuleSpec["parse"]>): Site | undefined {
  if (typeof site.value !== "string") return site;
  if (parse !== true && !compilePattern(parse.matching).test(site.value)) return undefined;
  const { document } = readEmbedded(site.value);
  return document && new Site(document.value, undefined, site.parent, site.step);
}

/** A rule of a module that has been verified. */
export class Rule {
  /** `module/rule` */
  readonly id: string;
  readonly spec: RuleSpec;
  readonly action: Action;
  readonly targets: readonly Target[];
  private readonly when: Lazy<Program<Scope>> | undefined;
  private readonly checks: Lazy<readonly Check[]>;

  constructor(moduleName: string, spec: RuleSpec, moduleVariables: Declared) {
    const environment = lazy(() => scopeEnvironment(declareVariables(spec.variables, 1, moduleVariables)));
    const { message, fix } = spec;
    this.id = `${moduleName}/${spec.name}`;
    this.spec = spec;
    this.action = spec.action ?? "deny";
    this.targets = listed(spec.each).map((text) => parseTarget(text, []));
    this.when = lazyProgram(spec.when, environment);
    this.checks = lazy(() =>
      [...ownCheck(spec), ...(spec.checks ?? [])].map((check) => new Check({ message, fix, ...check }, environment)),
    );
  }

  appliesTo(release: Release, operation: Operation): boolean {
    const operations: readonly Operation[] = this.spec.operations ?? ["CREATE", "UPDATE"];
    return operations.includes(operation) && inRange(release, releasesOf(this.spec.kubernetes));
  }

  run(moduleScope: Scope, found: Site, listener: RuleListener): void {
    const site = this.spec.parse ? parsed(found, this.spec.parse) : found;
    if (!site) return;
    const scope = moduleScope.at(site);
    guarded(scope, listener, () => {
      if (this.spec.parse) requireReadable(site.value);
      if (this.when && !asBool(scope.evaluate(this.when()))) return;
      for (const check of this.checks()) if (inRange(scope.run.release, check.releases)) check.run(scope, listener);
    });
  }
}
