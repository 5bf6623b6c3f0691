import { nameOf } from "../kubernetes/identity.ts";
import { readEmbedded } from "../manifest/embedded.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { childAt, type FieldPath, valueAt } from "../primitives/field-path.ts";
import {
  isObject,
  type Json,
  type JsonObject,
  objectOrEmpty,
  objectsIn,
  stringOrEmpty,
  textOf,
} from "../primitives/json.ts";
import { compilePattern, patternProblem } from "../primitives/regex.ts";
import { fragmentsIn, type Kustomization } from "./kustomization.ts";
import type { Tree } from "./tree.ts";

/** The fields by which kustomize merges the items of a list. */
const MERGE_KEYS = ["mountPath", "containerPort", "port", "name", "ip", "topologyKey"];

/** A strategic merge patch or a JSON patch, and where it is written. */
export interface Patch {
  readonly value: Json;
  readonly target: JsonObject | undefined;
  readonly manifest: Manifest;
  /** Leads into a kustomization, for a patch that is written in place. */
  readonly prefix: FieldPath;
}

export function patchesOf({ manifest, references }: Kustomization, tree: Tree): Patch[] {
  if (!manifest) return [];
  return ["patchesStrategicMerge", "patches", "patchesJson6902"].flatMap((field) => {
    const entries = childAt(manifest.object, field);
    return (Array.isArray(entries) ? entries : []).flatMap((entry, index): Patch[] => {
      const { target: given, patch } = objectOrEmpty(entry);
      const target = isObject(given) ? given : undefined;
      const file = references.find(({ role, at }) => role === "patch" && at[0] === field && at[1] === index)?.name;
      if (file && tree.typeOf(file) === "file") {
        return fragmentsIn(tree.source(file)).map((each) => ({
          value: each.object,
          target,
          manifest: each,
          prefix: [],
        }));
      }
      const value = readEmbedded(stringOrEmpty(patch ?? entry)).document?.value;
      return value ? [{ value, target, manifest, prefix: patch ? [field, index, "patch"] : [field, index] }] : [];
    });
  });
}

/** `names` are those that the object has had on its way: a prefix or a suffix may have been added. */
export function appliesTo(
  { value, target }: Patch,
  kind: Json | undefined,
  [original = "", final = original]: readonly string[],
): boolean {
  const wanted = target ?? { kind: objectOrEmpty(value).kind ?? null, name: nameOf(objectOrEmpty(value)) };
  const name = stringOrEmpty(wanted.name);
  const matches = (text: string): boolean =>
    !patternProblem(`^(?:${name})$`) && compilePattern(`^(?:${name})$`).test(text);
  const isNamed =
    name === "" || (name.includes(original) && final.includes(name)) || matches(original) || matches(final);
  return (wanted.kind ?? kind) === kind && isNamed;
}

/** The same place in another form of the object, as far as that form has it. Items of lists are matched by key. */
export function correspondingPath(rendered: Json | undefined, path: FieldPath, other: Json | undefined): FieldPath {
  const [step, ...rest] = path;
  if (step === undefined) return [];
  const child = childAt(rendered, step);
  let own = step;
  if (typeof step === "number" && Array.isArray(other)) {
    const key = MERGE_KEYS.find(
      (name) => childAt(child, name) !== undefined && other.some((item) => childAt(item, name) !== undefined),
    );
    const isSame = (item: Json | undefined): boolean =>
      key ? childAt(item, key) === childAt(child, key) : isObject(child) || item === child;
    own = isSame(other[step]) ? step : other.findIndex(isSame);
  }
  const below = childAt(other, own);
  return below === undefined ? [] : [own, ...correspondingPath(child, rest, below)];
}

/** Whether a written value can be the cause of the rendered one. Null removes a field. */
export function couldGive(written: Json | undefined, rendered: Json | undefined): boolean {
  if (rendered === undefined || written === undefined) return written === null;
  return typeof rendered === "object" ? typeof written === "object" : textOf(written) === textOf(rendered);
}

function inOperation(operation: JsonObject, rendered: JsonObject, path: FieldPath): FieldPath | undefined {
  const pointer = stringOrEmpty(operation.path)
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const isOnPath = pointer.every(
    (step, index) =>
      index >= path.length || step === String(path[index]) || (step === "-" && typeof path[index] === "number"),
  );
  if (!isOnPath || pointer.length === 0) return undefined;
  const value = valueAt(rendered, path);
  if (pointer.length > path.length) return typeof value === "object" && path.length > 1 ? ["path"] : undefined;
  if (operation.op === "remove") return value === undefined ? ["path"] : undefined;
  const rest = path.slice(pointer.length);
  return couldGive(valueAt(operation.value, rest), value) ? ["value", ...rest] : undefined;
}

/** Where a patch sets a field of the rendered object, if it does. */
export function placeIn({ value, prefix }: Patch, rendered: JsonObject, path: FieldPath): FieldPath | undefined {
  if (Array.isArray(value)) {
    const places = objectsIn(value).flatMap((operation, index) => {
      const place = inOperation(operation, rendered, path);
      return place ? [[...prefix, index, ...place]] : [];
    });
    return places.at(-1);
  }
  const own = correspondingPath(rendered, path, value);
  const written = valueAt(value, own);
  const isSet = (own.length === path.length || written === null) && couldGive(written, valueAt(rendered, path));
  return isSet ? [...prefix, ...own] : undefined;
}
