import type { Environment } from "../../cel/environment.ts";
import { isIdentifier } from "../../cel/parser.ts";
import { Program } from "../../cel/program.ts";
import { BOOL, type Type } from "../../cel/types.ts";
import { SCHEMAS } from "../../kubernetes/built-in-types.ts";
import { celTypeOf } from "../../kubernetes/cel-types.ts";
import type { Schema, Struct } from "../../kubernetes/schema.ts";
import { EVERY, type FieldPath, parsePath, textsIn } from "../../primitives/field-path.ts";
import { patternProblem } from "../../primitives/regex.ts";
import { parseReleaseRange } from "../../primitives/release.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { Flaw } from "../errors.ts";
import { compiling } from "../expression.ts";
import { fieldNames, listed } from "./check.ts";
import { unknownFormat } from "./library.ts";
import { ownCheck } from "./rule.ts";
import { type Declared, type Scope, type ScopeTypes, scopeEnvironment } from "./scope.ts";
import type { CheckSpec, ConstraintSpec, MendSpec, ModuleContent, RuleSpec } from "./shapes.ts";
import { followPattern, parsePattern, parseTarget, typesOf } from "./target.ts";
import { splitTemplate } from "./template.ts";

/** What is known where an expression stands. */
interface Context {
  readonly declared: Declared;
  readonly types: ScopeTypes;
  readonly self: Schema | undefined;
  /** For a second look at a verified module: hears of each misspelt field in an expression, and nothing is refused. */
  readonly report?: (typo: Flaw) => void;
}

function environmentOf({ declared, types, self }: Context): Environment<Scope> {
  return scopeEnvironment(declared, { ...types, self: celTypeOf(self) });
}

function verifyExpression(source: string, at: FieldPath, context: Context, expected?: Type, start = 0): Type {
  const { report } = context;
  const program = compiling(at, () => new Program(source, environmentOf(context)), start);
  if (!report) return compiling(at, () => program.check(expected), start);
  return program.findMisspellings(({ message, offset }) => report(new Flaw(message, at, start + offset)));
}

export function verifyName(name: string, at: FieldPath): void {
  if (!isIdentifier(name))
    throw new Flaw(`${quote(name)} cannot name a variable. Use letters, digits and _.`, [...at, name]);
}

/** Returns the variables with the types of their expressions, for those that follow. */
export function verifyVariables(
  sources: Readonly<Record<string, string>> | undefined,
  at: FieldPath,
  context: Context,
): Declared {
  const declared = new Map(context.declared);
  for (const [name, source] of Object.entries(sources ?? {})) {
    verifyName(name, at);
    const type = verifyExpression(source, [...at, name], { ...context, declared });
    declared.set(`variables.${name}`, { type, read: () => null });
  }
  return declared;
}

function verifyTemplate(template: string | undefined, at: FieldPath, context: Context): void {
  for (const part of compiling(at, () => splitTemplate(template ?? ""))) {
    if (typeof part !== "string") verifyExpression(part.source, at, context, undefined, part.start);
  }
}

function verifyConstraint(spec: ConstraintSpec, at: FieldPath, schema: Schema | undefined): void {
  if (Object.keys(spec).length === 0) throw new Flaw("Give a constraint, such as required: true.", at);
  for (const key of ["format", "keyFormat", "pattern"] as const) {
    const problem = spec[key] !== undefined && (key === "pattern" ? patternProblem : unknownFormat)(spec[key]);
    if (problem) throw new Flaw(problem, [...at, key]);
  }
  for (const key of ["exactlyOne", "atMostOne", "atLeastOne"] as const) {
    for (const name of spec[key] ?? []) followPattern(schema, [name], [...at, key]);
  }
  for (const path of spec.immutableExcept ?? []) {
    followPattern(schema, parsePattern(path, [...at, "immutableExcept"]), [...at, "immutableExcept"]);
  }
  if (spec.unique) followPattern(schema, [0], [...at, "unique"]);
  for (const name of spec.unique === true ? [] : listed(spec.unique)) {
    followPattern(schema, [EVERY, ...name.split(".")], [...at, "unique"]);
  }
  const isScalar = schema?.form === "scalar";
  const misfit = (["enum", "min", "max", "format", "pattern"] as const).find((key) => spec[key] !== undefined);
  if (misfit && schema && !isScalar) {
    throw new Flaw(`${misfit} applies to a single value. Add [] to the field's name to apply it to each item.`, [
      ...at,
      misfit,
    ]);
  }
}

function verifyMend(mend: MendSpec, at: FieldPath, { parse }: RuleSpec, context: Context): void {
  if (parse) throw new Flaw("A document inside a string cannot be mended.", at);
  const { when, set = {}, move = {}, remove } = mend;
  const paths = [
    ...Object.keys(set).map((path) => [path, "set", path]),
    ...Object.entries(move).flatMap(([from, to]) => [from, to].map((path) => [path, "move", from])),
    ...listed(remove).map((path) => [path, "remove"]),
  ];
  if (paths.length === 0) throw new Flaw("mend needs set, move or remove.", at);
  for (const [path = "", ...place] of paths) {
    if (!parsePath(path)) throw new Flaw(`${quote(path)} does not name one field.`, [...at, ...place]);
    followPattern(context.self, parsePattern(path, [...at, ...place]), [...at, ...place]);
  }
  if (when !== undefined) verifyExpression(when, [...at, "when"], context, BOOL);
  for (const { text, path, atKey } of textsIn(set)) if (!atKey) verifyTemplate(text, [...at, "set", ...path], context);
}

function verifyReleases({ kubernetes }: CheckSpec, at: FieldPath): void {
  if (kubernetes !== undefined && !parseReleaseRange(kubernetes)) {
    throw new Flaw(`${quote(kubernetes)} is not a range of releases such as ">=1.25 <1.31".`, [...at, "kubernetes"]);
  }
}

function verifyCheck(check: CheckSpec, at: FieldPath, rule: RuleSpec, ruleAt: FieldPath, context: Context): void {
  if ((check.require ?? check.fields ?? check.uniqueBy) === undefined) {
    throw new Flaw("A check needs require, fields or uniqueBy.", at);
  }
  if (check.uniqueBy !== undefined) {
    if (check.each === undefined) throw new Flaw("uniqueBy compares the items of each, so give each too.", at);
    verifyExpression(check.uniqueBy, [...at, "uniqueBy"], context);
  }
  verifyReleases(check, at);
  for (const key of ["when", "require"] as const) {
    if (check[key] !== undefined) verifyExpression(check[key], [...at, key], context, BOOL);
  }
  for (const key of ["message", "fix"] as const) {
    verifyTemplate(check[key] ?? rule[key], [...(check[key] === undefined ? ruleAt : at), key], context);
  }
  const mend = check.mend ?? rule.mend;
  if (mend) verifyMend(mend, [...(check.mend ? at : ruleAt), "mend"], rule, context);
  if (check.at !== undefined) {
    const place = [...at, "at"];
    if (!parsePath(check.at))
      throw new Flaw(`${quote(check.at)} does not name one field. To visit each item, put [] in "each".`, place);
    followPattern(context.self, parsePattern(check.at, place), place);
  }
  for (const [key, constraint] of Object.entries(check.fields ?? {})) {
    const place = [...at, "fields", key];
    for (const name of fieldNames(key)) {
      verifyConstraint(constraint, place, followPattern(context.self, parsePattern(name, place), place));
    }
  }
}

export function verifyRuleOn(rule: RuleSpec, at: FieldPath, outer: Context): void {
  const context = { ...outer, declared: verifyVariables(rule.variables, [...at, "variables"], outer) };
  if (rule.when !== undefined) verifyExpression(rule.when, [...at, "when"], context, BOOL);
  for (const check of ownCheck(rule)) verifyCheck(check, at, rule, at, context);
  for (const [index, check] of (rule.checks ?? []).entries()) {
    const checkAt = [...at, "checks", index];
    for (const path of check.each === undefined ? ["."] : listed(check.each)) {
      const self = followPattern(context.self, parsePattern(path, [...checkAt, "each"]), [...checkAt, "each"]);
      const declared = verifyVariables(check.variables, [...checkAt, "variables"], { ...context, self });
      verifyCheck(check, checkAt, rule, at, { ...context, declared, self });
    }
  }
}

/** A PersistentVolumeClaim is also a part of a StatefulSet. */
export const isWholeObject = ({ id, name }: Struct): boolean =>
  Object.hasOwn(SCHEMAS.kinds, id) && name !== "PersistentVolumeClaim";

/** A kind's versions differ, so a rule need only fit one of them. If none fits, the first one's flaw is thrown. */
function verifyOnAny(structs: readonly (Struct | undefined)[], verify: (struct: Struct | undefined) => void): void {
  const flaws: unknown[] = [];
  for (const struct of structs) {
    try {
      verify(struct);
      return;
    } catch (error) {
      if (!(error instanceof Flaw)) throw error;
      flaws.push(error);
    }
  }
  throw flaws[0];
}

/** Throws a `Flaw` for anything in a rule that cannot work: bad syntax, an unknown name, a misspelt field. */
export function verifyRule(rule: RuleSpec, at: FieldPath, declared: Declared, params: Type): void {
  if (!rule.checks && ownCheck(rule).length === 0) throw new Flaw("A rule needs require, fields or checks.", at);
  verifyReleases(rule, at);
  const problem = typeof rule.parse === "object" && patternProblem(rule.parse.matching);
  if (problem) throw new Flaw(problem, [...at, "parse", "matching"]);
  const eachAt = [...at, "each"];
  for (const text of listed(rule.each)) {
    const target = parseTarget(text, eachAt);
    const structs = typesOf(target, eachAt);
    verifyOnAny(structs.length > 0 ? structs : [undefined], (struct) => {
      const types = { params, object: struct && isWholeObject(struct) ? celTypeOf(struct) : undefined };
      const self = followPattern(struct, target.path, eachAt);
      verifyRuleOn(rule, at, { declared, types, self: rule.parse ? undefined : self });
    });
  }
}

export function verifyNeeds({ needs }: RuleSpec, at: FieldPath, facts: ModuleContent["facts"] = {}): void {
  const optional = Object.keys(facts).filter((name) => facts[name]?.optional);
  const wrong = listed(needs).find((name) => !optional.includes(name));
  if (wrong !== undefined)
    throw new Flaw(`${quote(wrong)} is no optional entry of facts.${didYouMean(wrong, optional)}`, [...at, "needs"]);
}
