import type { Budget } from "../../cel/budget.ts";
import { ITEMS } from "../../cel/cost/sizes.ts";
import { Program } from "../../cel/program.ts";
import { BOOL, STRING, type Type } from "../../cel/types.ts";
import type { Diagnostic, Report } from "../../primitives/diagnostic.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { type JsonObject, stringOrEmpty } from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import { quote } from "../../primitives/wording.ts";
import { derived } from "../codes.ts";
import { checkExpression } from "../compiling.ts";
import { celNames } from "./cel-view.ts";
import { isEmbedded, type OpenApi, schemaAt, subschemasOf } from "./open-api.ts";
import { RuleCost, ruleCostProblem, schemaCostProblem } from "./rule-cost.ts";
import { boundingKeyword } from "./rule-sizes.ts";
import { type Declared, declare, memberName, type Place } from "./rule-types.ts";
import { ruleEnvironment, rulesOf } from "./rules.ts";

/** Where in a CRD a schema stands. */
interface Position extends Place {
  readonly path: FieldPath;
  /** The lists and maps that hold it. */
  readonly around: readonly Place[];
  /** How the rules of a schema above see it. */
  readonly inherited: Declared | undefined;
  /** A value here can be paired with the one that it replaces. */
  readonly hasHistory: boolean;
}

/** What the server forgives on an update, because it is stored already. */
export interface Stored {
  /** These may call the functions of the newest libraries. */
  readonly expressions: ReadonlySet<string>;
  /** Then a single rule may cost more than the limit. */
  readonly isSchemaUnchanged: boolean;
}

export function expressionsIn(schema: OpenApi): string[] {
  return [
    ...rulesOf(schema).flatMap(({ rule, messageExpression }) => [rule, messageExpression].map(stringOrEmpty)),
    ...subschemasOf(schema).flatMap(([, below]) => expressionsIn(below)),
  ];
}

class RuleChecker {
  readonly problems: Diagnostic[] = [];
  readonly costs: RuleCost[] = [];
  readonly report: Report = (problem) => void this.problems.push(problem);
  private readonly release: Release;
  private readonly stored: Stored;
  private readonly budget: Budget;

  constructor(release: Release, stored: Stored, budget: Budget) {
    this.release = release;
    this.stored = stored;
    this.budget = budget;
  }

  visit(position: Position): void {
    const { name, schema, path, inherited } = position;
    const rules = rulesOf(schema);
    const self = inherited ?? (rules.length > 0 ? declare(position, !name || isEmbedded(schema)) : undefined);
    for (const [index, rule] of rules.entries()) {
      this.checkRule(rule, self, { ...position, path: [...path, "x-kubernetes-validations", index] });
    }
    const around = boundingKeyword(schema) ? [...position.around, position] : position.around;
    for (const [steps, below] of subschemasOf(schema)) {
      const [keyword, property] = steps;
      this.visit({
        name: memberName(name, property),
        schema: below,
        path: [...path, ...steps],
        around,
        inherited: self?.below(property === undefined ? ITEMS : (celNames(property)[0] ?? property)),
        hasHistory: position.hasHistory && (keyword !== "items" || schema["x-kubernetes-list-type"] === "map"),
      });
    }
  }

  private checkRule(
    rule: JsonObject,
    self: Declared | undefined,
    { schema, path, around, hasHistory }: Position,
  ): void {
    const refuse = (field: string, message: string, fix: string): void =>
      this.report({ rule: derived("expression"), path: [...path, field], message, fix });
    if (typeof rule.fieldPath === "string" && !schemaAt(schema, rule.fieldPath)) {
      refuse("fieldPath", `The schema has no field at ${quote(rule.fieldPath)}.`, "Write a path such as .size.");
    }
    if (!self) {
      refuse("rule", "A rule cannot read a value of no fixed type.", "Give the schema a type.");
      return;
    }
    const compile = (field: string, result: Type, repeatedBy: readonly Place[]): Program<never> | undefined =>
      checkExpression([...path, field], this.budget, this.report, () => {
        const source = stringOrEmpty(rule[field]);
        const release = this.stored.expressions.has(source) ? this.release + 1 : this.release;
        const program = new Program(source, ruleEnvironment(release, self.type, rule.optionalOldSelf === true));
        const cost = new RuleCost([...path, field], program.checkAsServer([result]), self, repeatedBy);
        const problem = this.stored.isSchemaUnchanged ? undefined : ruleCostProblem(cost);
        // What is too costly alone would only be reported again as a part of the sum.
        if (problem) this.report(problem);
        else this.costs.push(cost);
        return program;
      });
    const usesOld = compile("rule", BOOL, around)?.references.has("oldSelf");
    if (rule.messageExpression !== undefined) compile("messageExpression", STRING, []);
    if (usesOld && !hasHistory) {
      const fix = "Move the rule up to the list, or give the list the type map.";
      refuse("rule", "The items of this list cannot be paired with old ones, so there is no oldSelf.", fix);
    }
    if (usesOld === false && rule.optionalOldSelf !== undefined) {
      refuse("optionalOldSelf", "The rule does not use oldSelf.", "Remove optionalOldSelf.");
    }
  }
}

/** Compiles the rules of a structural schema, and estimates their cost. */
export function schemaRuleProblems(
  schema: OpenApi,
  path: FieldPath,
  release: Release,
  stored: Stored,
  budget: Budget,
): Diagnostic[] {
  const checker = new RuleChecker(release, stored, budget);
  checker.visit({ name: "", schema, path, around: [], inherited: undefined, hasHistory: true });
  const excess = checkExpression(path, budget, checker.report, () => schemaCostProblem(checker.costs));
  return excess ? [...checker.problems, excess] : checker.problems;
}
