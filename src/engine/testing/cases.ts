import { RELEASES } from "../../kubernetes/built-in-types.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { Flaw, parseWith, within } from "../../policy/errors.ts";
import { childAt, type FieldPath, parsePath } from "../../primitives/field-path.ts";
import { getOwn, type Json, type JsonObject, listOrEmpty, objectOrEmpty, omit, textOf } from "../../primitives/json.ts";
import { parseRelease, type Release } from "../../primitives/release.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { type CaseSpec, type Expectation, type TestsSpec, testsShape } from "./shapes.ts";

/** A case of a PolicyTests document, with its objects built. */
export interface TestCase {
  readonly module: string;
  readonly name: string;
  readonly document: Manifest;
  readonly path: FieldPath;
  readonly object: JsonObject;
  /** The paths that the case sets. */
  readonly changed: readonly string[];
  readonly previous: JsonObject | undefined;
  /** Sent in the same request as the object. */
  readonly peers: readonly JsonObject[];
  readonly facts: readonly JsonObject[];
  readonly params: JsonObject;
  readonly release: Release;
  readonly expected: readonly Expectation[];
  readonly skipped: readonly string[];
}

/** A copy with another value at a path, and any missing parents made. Null removes what is there. */
export function withValue(parent: Json | undefined, [step, ...rest]: FieldPath, value: Json): Json {
  if (step === undefined) return value;
  const child = withValue(childAt(parent, step), rest, value);
  if (typeof step === "number") return listOrEmpty(parent).toSpliced(step, 1, ...(child === null ? [] : [child]));
  return child === null ? omit(objectOrEmpty(parent), [step]) : { ...objectOrEmpty(parent), [step]: child };
}

function changed(object: JsonObject, changes: JsonObject, at: FieldPath): JsonObject {
  return Object.entries(changes).reduce((current, [text, value]) => {
    const path = parsePath(text);
    if (!path) throw new Flaw(`${quote(text)} is not a field path such as spec.containers[0].image.`, [...at, text]);
    return objectOrEmpty(withValue(current, path, value));
  }, object);
}

function build(
  spec: CaseSpec,
  { objects, kubernetes }: TestsSpec,
  path: FieldPath,
): Omit<TestCase, "module" | "document"> {
  const resolve = (reference: string | JsonObject | undefined): JsonObject => {
    const name = reference ?? Object.keys(objects)[0];
    if (name === undefined) throw new Flaw("The case needs an object.", path);
    const object = typeof name === "string" ? getOwn(objects, name) : name;
    if (object) return object;
    throw new Flaw(`There is no object ${quote(name)}.${didYouMean(textOf(name), Object.keys(objects))}`, path);
  };
  const base = resolve(spec.object);
  const previous = spec.was && changed(base, spec.was, [...path, "was"]);
  return {
    name: spec.name,
    path,
    object: changed(previous ?? base, spec.set ?? {}, [...path, "set"]),
    changed: Object.keys(spec.set ?? {}),
    previous,
    peers: (spec.with ?? []).map(resolve),
    facts: (spec.facts ?? []).map(resolve),
    params: spec.params ?? {},
    release: parseRelease(spec.kubernetes ?? kubernetes ?? "") ?? RELEASES.newest,
    expected: spec.expect,
    skipped: spec.skipped,
  };
}

/** Throws a `PolicyError` at the first mistake. */
export function loadCases(document: Manifest): TestCase[] {
  return within(document, () => {
    const { metadata, spec } = parseWith(testsShape, document.object);
    return spec.cases.map((each, index) => ({
      ...build(each, spec, ["spec", "cases", index]),
      module: metadata.module,
      document,
    }));
  });
}
