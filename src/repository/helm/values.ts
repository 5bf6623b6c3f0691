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
  /** Its text is not YAML. */
  readonly broken?: Unreadable;
}

export function valuesIn(source: Source): Values[] {
  const broken = syntaxErrorIn(source);
  if (broken) return [{ values: new Written(undefined, () => startOf(source)), broken }];
  return Written.documentsOf(source).map((values) => ({ values }));
}

/** A value for one path, as `--set` and its kin take it. Only helm knows all of that syntax. */
export function assignment(
  flag: "set" | "set-string" | "set-literal",
  path: string,
  value: Written,
  text: string,
): Values {
  const keys = path.split(/(?<!\\)\./).map((key) => key.replaceAll("\\.", "."));
  return {
    values: keys.reduceRight((inner, key) => value.as({ [key]: inner }), value),
    flag: `--${flag}=${path}=${text}`,
  };
}

/** Every field at any depth. */
export function* fieldsOf(whole: Written, path: FieldPath = []): Generator<[path: FieldPath, field: Written]> {
  for (const [step, field] of Array.isArray(whole.value) ? whole.items.entries() : whole.entries) {
    yield [[...path, step], field];
    yield* fieldsOf(field, [...path, step]);
  }
}
