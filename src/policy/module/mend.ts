import { metered } from "../../cel/budget.ts";
import type { Environment } from "../../cel/environment.ts";
import { fail } from "../../cel/errors.ts";
import { display } from "../../cel/library/printf.ts";
import { failureOf, Program } from "../../cel/program.ts";
import { isList, isStringMap, type Value, WholeDouble } from "../../cel/values.ts";
import type { Edit, Mend } from "../../primitives/edit.ts";
import { type FieldPath, parsePath } from "../../primitives/field-path.ts";
import { isObject, type Json } from "../../primitives/json.ts";
import { Unknowable } from "../expression.ts";
import type { Scope } from "./scope.ts";
import type { MendSpec } from "./shapes.ts";
import { splitTemplate } from "./template.ts";

type Computed<T> = (scope: Scope) => T;

function asJson(value: Value): Json {
  if (value instanceof WholeDouble) return value.value;
  if (isList(value)) return value.map(asJson);
  if (isStringMap(value))
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, asJson(each ?? null)]));
  const isPlain = typeof value === "string" || typeof value === "boolean" || value === null || Number.isFinite(value);
  return isPlain ? (value as Json) : fail("an edit takes only what JSON can hold");
}

/** A string that is one `${expression}` gives that value, whatever its type. */
function compileValue(value: Json, environment: Environment<Scope>): Computed<Value> {
  if (Array.isArray(value)) {
    const items = value.map((item) => compileValue(item, environment));
    return (scope) => items.map((item) => item(scope));
  }
  if (isObject(value)) {
    const members = Object.entries(value).map(([key, each]) => [key, compileValue(each, environment)] as const);
    return (scope) => Object.fromEntries(members.map(([key, each]) => [key, each(scope)]));
  }
  if (typeof value !== "string") return () => value;
  const parts = splitTemplate(value)
    .filter((part) => part !== "")
    .map((part) => (typeof part === "string" ? part : new Program(part.source, environment)));
  return (scope) => {
    const values = parts.map((part) => (typeof part === "string" ? part : scope.evaluate(part)));
    return values.length === 1
      ? (values[0] as Value)
      : values.map((each) => metered(scope.run.budget, display, each)).join("");
  };
}

/** Gives nothing where `when` is false or a value cannot be computed: the finding stands without it. */
export function compileMend(spec: MendSpec, environment: Environment<Scope>): Computed<Mend | undefined> {
  const pathOf = (text: string): FieldPath => parsePath(text) ?? [];
  const when = spec.when === undefined ? undefined : new Program(spec.when, environment);
  const sets = Object.entries(spec.set ?? {}).map(
    ([path, value]) => [pathOf(path), compileValue(value, environment)] as const,
  );
  const moves = Object.entries(spec.move ?? {}).map(([from, to]) => [pathOf(from), pathOf(to)] as const);
  const removals = [spec.remove ?? []].flat().map(pathOf);
  return (scope) => {
    try {
      if (when && scope.evaluate(when) !== true) return undefined;
      const own = scope.site.path;
      const edits: Edit[] = [
        ...moves.map(([from, to]): Edit => ({ op: "move", from: [...own, ...from], path: [...own, ...to] })),
        ...sets.map(([path, value]): Edit => ({ op: "set", path: [...own, ...path], value: asJson(value(scope)) })),
        ...removals.map((path): Edit => ({ op: "remove", path: [...own, ...path] })),
      ];
      return { safe: spec.safe ?? false, edits };
    } catch (error) {
      if (!(error instanceof Unknowable)) failureOf(error);
      return undefined;
    }
  };
}
