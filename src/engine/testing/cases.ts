import { RELEASES } from "../../kubernetes/built-in-types.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { Flaw, parseWith, within } from "../../policy/errors.ts";
import { childAt, type FieldPath, parsePath, valueAt } from "../../primitives/field-path.ts";
import { getOwn, type Json, type JsonObject, listOrEmpty, objectOrEmpty, omit, textOf } from "../../primitives/json.ts";
import { LIMITS } from "../../primitives/limits.ts";
import { parseRelease, type Release } from "../../primitives/release.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { isRepeatable, repeated, sizeOfCopy } from "./repeat.ts";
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
  /** `repeat` has made a part of the object large. */
  readonly isRepeated: boolean;
  readonly previous: JsonObject | undefined;
  /** Sent in the same request as the object. */
  readonly peers: readonly JsonObject[];
  readonly facts: readonly JsonObject[];
  /** The object and its peers are all that is deployed. */
  readonly isComplete: boolean;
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

function pathIn(text: string, at: FieldPath): FieldPath {
  const path = parsePath(text);
  if (path) return path;
  throw new Flaw(`${quote(text)} is not a field path such as spec.containers[0].image.`, [...at, text]);
}

function changed(object: JsonObject, changes: JsonObject, at: FieldPath): JsonObject {
  return Object.entries(changes).reduce(
    (current, [text, value]) => objectOrEmpty(withValue(current, pathIn(text, at), value)),
    object,
  );
}

/** The characters that `repeat` may still make. */
interface Room {
  remaining: number;
}

function grown(object: JsonObject, repeats: Record<string, number>, at: FieldPath, room: Room): JsonObject {
  return Object.entries(repeats).reduce((current, [text, times]) => {
    const path = pathIn(text, at);
    const value = valueAt(current, path);
    if (!isRepeatable(value)) throw new Flaw(`There is no string, list or map at ${quote(text)}.`, [...at, text]);
    room.remaining -= Math.max(sizeOfCopy(value), 1) * times;
    if (room.remaining < 0)
      throw new Flaw(`repeat can make ${LIMITS.repeatedCharacters / 2 ** 20} MiB in all the cases together.`, [
        ...at,
        text,
      ]);
    return objectOrEmpty(withValue(current, path, repeated(value, times)));
  }, object);
}

function build(
  spec: CaseSpec,
  { objects, kubernetes, complete }: TestsSpec,
  path: FieldPath,
  room: Room,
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
  const object = changed(previous ?? base, spec.set ?? {}, [...path, "set"]);
  return {
    name: spec.name,
    path,
    object: grown(object, spec.repeat ?? {}, [...path, "repeat"], room),
    isRepeated: spec.repeat !== undefined,
    changed: Object.keys(spec.set ?? {}),
    previous,
    peers: (spec.with ?? []).map(resolve),
    facts: (spec.facts ?? []).map(resolve),
    isComplete: spec.complete ?? complete ?? false,
    params: spec.params ?? {},
    release: parseRelease(spec.kubernetes ?? kubernetes ?? "") ?? RELEASES.newest,
    expected: spec.expect,
    skipped: spec.skipped,
  };
}

/** Throws a `PolicyError` at the first mistake. */
export function loadCases(documents: readonly Manifest[]): TestCase[] {
  const room = { remaining: LIMITS.repeatedCharacters };
  return documents.flatMap((document) =>
    within(document, () => {
      const { metadata, spec } = parseWith(testsShape, document.object);
      return spec.cases.map((each, index) => ({
        ...build(each, spec, ["spec", "cases", index], room),
        module: metadata.module,
        document,
      }));
    }),
  );
}
