import type { Budget } from "../../cel/budget.ts";
import { asBool } from "../../cel/closure.ts";
import type { Environment } from "../../cel/environment.ts";
import { CompileError } from "../../cel/errors.ts";
import { serverLibrary } from "../../cel/library/server.ts";
import { failureOf, Program } from "../../cel/program.ts";
import { trace } from "../../cel/trace.ts";
import { DYN, optionalOf, type Type } from "../../cel/types.ts";
import { Optional, type Value } from "../../cel/values.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { parsePath } from "../../primitives/field-path.ts";
import { type JsonObject, objectsIn, stringOrEmpty } from "../../primitives/json.ts";
import { getOrCreate, RecentCache } from "../../primitives/lazy.ts";
import type { Release } from "../../primitives/release.ts";
import { truncate } from "../../primitives/wording.ts";
import { derived } from "../codes.ts";
import { CelView } from "./cel-view.ts";
import type { SchemaNode } from "./node.ts";
import { type OpenApi, subschemasOf } from "./open-api.ts";

interface RuleScope {
  self(): Value;
  oldSelf(): Value;
}

export const rulesOf = (schema: OpenApi): JsonObject[] => objectsIn(schema["x-kubernetes-validations"]);

export function ruleEnvironment(release: Release, self: Type = DYN, isOldOptional = false): Environment<RuleScope> {
  const variables = new Map([
    ["self", { type: self, read: (scope: RuleScope) => scope.self() }],
    ["oldSelf", { type: isOldOptional ? optionalOf(self) : self, read: (scope: RuleScope) => scope.oldSelf() }],
  ]);
  return { variables, library: serverLibrary(release), nullIsAbsent: true };
}

const programs = new RecentCache<Program<RuleScope>>(1024);

/** A server runs the rules of a stored CRD with every function that it has. */
const programOf = (source: string): Program<RuleScope> =>
  programs.get(source, () => new Program(source, ruleEnvironment(Infinity)));

const ruleHolders = new WeakMap<OpenApi, boolean>();

function holdsRules(schema: OpenApi): boolean {
  return getOrCreate(
    ruleHolders,
    schema,
    () => rulesOf(schema).length > 0 || subschemasOf(schema).some(([, below]) => holdsRules(below)),
  );
}

const causeOf = (error: unknown): string => (error instanceof CompileError ? error.message : failureOf(error));

/** An item of a plain list has no earlier self, so the nearest value around it that has one stands in. */
function isUntouched(node: SchemaNode): boolean {
  return node.old === undefined && node.parent ? isUntouched(node.parent) : node.isUnchanged();
}

/** Runs the x-kubernetes-validations of a schema on a value. */
class RuleRunner {
  readonly problems: Diagnostic[] = [];
  private readonly view = new CelView();
  private readonly release: Release;
  private readonly budget: Budget;

  constructor(release: Release, budget: Budget) {
    this.release = release;
    this.budget = budget;
  }

  visit(node: SchemaNode): void {
    if (node.value === null || !holdsRules(node.schema)) return;
    for (const rule of rulesOf(node.schema)) if (this.budget.remaining > 0) this.run(rule, node);
    for (const child of node.children()) this.visit(child);
  }

  private run(rule: JsonObject, node: SchemaNode): void {
    const source = stringOrEmpty(rule.rule).trim();
    const hasOld = node.old !== undefined && node.old !== null;
    const old = (): Value | undefined => (hasOld ? this.view.of(node.old ?? null, node.schema) : undefined);
    const scope: RuleScope = {
      self: () => this.view.of(node.value, node.schema),
      oldSelf: () => (rule.optionalOldSelf === true ? Optional.of(old()) : (old() ?? null)),
    };
    const basis: Diagnostic["basis"] = (budget) =>
      trace((watch) => programOf(source).evaluate({ ...scope, self: () => watch(scope.self(), node.path) }, budget));
    const common = {
      rule: derived("validation-rule"),
      basis,
      fix: `Make this hold: ${truncate(source.replace(/\s+/g, " "), 300)}`,
    };
    try {
      const program = programOf(source);
      const isTransition = program.references.has("oldSelf");
      if (isTransition && !hasOld && rule.optionalOldSelf !== true) return;
      if (asBool(program.evaluate(scope, this.budget))) return;
      const path = [...node.path, ...(parsePath(stringOrEmpty(rule.fieldPath)) ?? [])];
      const action = this.release >= 30 && !isTransition && isUntouched(node) ? "warn" : "deny";
      this.problems.push({ ...common, action, path, message: this.messageOf(rule, scope) });
    } catch (error) {
      this.problems.push({ ...common, path: node.path, message: `A rule of the CRD fails here: ${causeOf(error)}` });
    }
  }

  /** A computed message that is unfit for one line gives way to the plain one. */
  private messageOf({ message, messageExpression }: JsonObject, scope: RuleScope): string {
    const plain = stringOrEmpty(message).trim() || "A rule of the CRD does not hold.";
    if (typeof messageExpression !== "string") return plain;
    try {
      const computed = programOf(messageExpression).evaluate(scope, this.budget);
      return typeof computed === "string" && /^.{1,5120}$/.test(computed.trim()) ? computed.trim() : plain;
    } catch (error) {
      causeOf(error);
      return plain;
    }
  }
}

export function ruleProblems(node: SchemaNode, release: Release, budget: Budget): Diagnostic[] {
  const runner = new RuleRunner(release, budget);
  runner.visit(node);
  return runner.problems;
}
