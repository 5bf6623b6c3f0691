import type { Environment } from "../../cel/environment.ts";
import { parse as parseExpression } from "../../cel/parser.ts";
import { childrenOf, type Expression } from "../../cel/syntax.ts";
import { Site } from "../../kubernetes/site.ts";
import { readEmbedded } from "../../manifest/embedded.ts";
import type { Action, Report } from "../../primitives/diagnostic.ts";
import { lazy } from "../../primitives/lazy.ts";
import { compilePattern } from "../../primitives/regex.ts";
import { inRange, type Release } from "../../primitives/release.ts";
import { requireReadable } from "../redaction.ts";
import type { Operation } from "../request.ts";
import { Check, type Lazy, LazyProgram, listed, releasesOf, thrown } from "./check.ts";
import { type Declared, declareVariables, type Scope, scopeEnvironment } from "./scope.ts";
import type { CheckSpec, RuleSpec } from "./shapes.ts";
import { parseTarget, type Target } from "./target.ts";

/** A rule that checks something itself is its own first check. */
export function ownCheck({ require, at, fields, message, fix, mend }: RuleSpec): CheckSpec[] {
  return require === undefined && fields === undefined ? [] : [{ require, at, fields, message, fix, mend }];
}

/** Without their names, of which one such as `pod` would read as the name of a kind. */
const sourcesOf = (variables: RuleSpec["variables"]): string[] => Object.values(variables ?? {});

/** The place of a string, holding the document in it. Any other value stays as it is. */
function parsed(site: Site, parse: NonNullable<RuleSpec["parse"]>): Site | undefined {
  if (typeof site.value !== "string") return site;
  if (parse !== true && !compilePattern(parse.matching).test(site.value)) return undefined;
  const { document } = readEmbedded(site.value);
  return document && new Site(document.value, undefined, site.parent, site.step);
}

const namesIn = (node: Expression): string[] =>
  node.type === "name" ? [node.name] : childrenOf(node).flatMap(namesIn);

/** A rule of a module that has been verified. */
export class Rule {
  /** `module/rule` */
  readonly id: string;
  readonly spec: RuleSpec;
  readonly action: Action;
  readonly targets: readonly Target[];
  private readonly parse: RuleSpec["parse"];
  readonly when: LazyProgram | undefined;
  private readonly declared: Lazy<Declared>;
  private readonly environment: Lazy<Environment<Scope>>;
  /** The text of all that decides whether it holds. */
  readonly expressions: Lazy<string>;
  private checks: readonly Check[] | undefined = undefined;

  constructor(moduleName: string, spec: RuleSpec, moduleVariables: Declared, moduleSources?: RuleSpec["variables"]) {
    const { when, require, variables, checks = [] } = spec;
    this.expressions = lazy(() =>
      JSON.stringify([
        sourcesOf(moduleSources),
        when,
        require,
        sourcesOf(variables),
        checks.map((check) => [check.when, check.require, sourcesOf(check.variables)]),
      ]),
    );
    this.id = `${moduleName}/${spec.name}`;
    this.spec = spec;
    this.action = spec.action ?? "deny";
    this.targets = listed(spec.each).map((text) => parseTarget(text, []));
    this.parse = spec.parse;
    this.declared = lazy(() => declareVariables(spec.variables, 1, moduleVariables));
    this.environment = lazy(() => scopeEnvironment(this.declared()));
    this.when = LazyProgram.of(spec.when, this.environment);
  }

  appliesTo(release: Release, operation: Operation): boolean {
    const operations: readonly Operation[] = this.spec.operations ?? ["CREATE", "UPDATE"];
    return operations.includes(operation) && inRange(release, releasesOf(this.spec.kubernetes));
  }

  isAboutRequest(): boolean {
    return this.spec.operations?.includes("CREATE") === false || /userInfo|request\.operation/.test(this.expressions());
  }

  /** Whether all that it demands is about `earlierCopy`, which no object in a cluster has. */
  isAboutFiles(): boolean {
    const { require, fields, checks } = this.spec;
    const names = require === undefined || fields || checks ? [] : namesIn(parseExpression(require));
    return names.length > 0 && names.every((name) => name === "earlierCopy");
  }

  run(moduleScope: Scope, found: Site, report: Report): void {
    const site = this.parse ? parsed(found, this.parse) : found;
    if (!site) return;
    const scope = moduleScope.at(site);
    try {
      if (this.parse) requireReadable(site.value);
      if (this.when && !this.when.holdsIn(scope)) return;
      this.checks ??= this.compileChecks();
      for (let index = 0; index < this.checks.length; index++) {
        const check = this.checks[index] as Check;
        if (inRange(scope.run.release, check.releases)) check.run(scope, report);
      }
    } catch (error) {
      report(thrown(error, scope, this));
    }
  }

  private compileChecks(): Check[] {
    const { message, fix, mend, checks = [] } = this.spec;
    return [...ownCheck(this.spec), ...checks].map((check, index) => {
      const environment = check.variables
        ? lazy(() => scopeEnvironment(declareVariables(check.variables, 2, this.declared())))
        : this.environment;
      return new Check({ message, fix, mend, ...check }, this, index, environment);
    });
  }
}
