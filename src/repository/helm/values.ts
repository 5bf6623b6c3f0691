import { syntaxErrorIn } from "../../manifest/document.ts";
import type { Source } from "../../manifest/source.ts";
import type { Unreadable } from "../../manifest/unreadable.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { startOf, Written } from "../written.ts";

/** One source of a release's values. */
export interface Values {
  readonly values: Written;
  /** The argument that gives it to helm, where it is no file. Helm applies those after all files. */
  readonly flag?: string;
  /** Why it cannot be read. */
  readonly broken?: Unreadable;
}

export function valuesIn(source: Source): Values[] {
  const broken = syntaxErrorIn(source);
  if (broken) return [{ values: new Written(undefined, () => startOf(source)), broken }];
  return Written.documentsOf(source).map((values) => ({ values }));
}

/** Reads `a.b[0].c`, in which a backslash makes a dot part of a key. */
const stepsOf = (path: string): FieldPath =>
  [...path.matchAll(/\[(\d{1,4})\]|((?:\\.|[^.[])+)/g)].map(
    ([, index, key]) => key?.replaceAll("\\.", ".") ?? Number(index),
  );

/** A value for one path, as `--set` and its kin take it. Only helm knows all of that syntax. */
export function assignment(
  flag: "set" | "set-string" | "set-literal",
  path: string,
  value: Written,
  text: string,
): Values {
  const around = (inner: Written, step: string | number): Written =>
    value.as(typeof step === "number" ? [...Array(step).fill(undefined), inner] : { [step]: inner });
  return { values: stepsOf(path).reduceRight(around, value), flag: `--${flag}=${path}=${text}` };
}

/** Every field at any depth. */
export function* fieldsOf(whole: Written, path: FieldPath = []): Generator<[path: FieldPath, field: Written]> {
  for (const [step, field] of Array.isArray(whole.value) ? whole.items.entries() : whole.entries) {
    yield [[...path, step], field];
    yield* fieldsOf(field, [...path, step]);
  }
}
