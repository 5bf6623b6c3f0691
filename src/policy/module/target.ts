import { builtInGroups, knownType, SCHEMAS, typeIdsByName } from "../../kubernetes/built-in-types.ts";
import { type Schema, type Struct, schemaBelow } from "../../kubernetes/schema.ts";
import { EVERY, type FieldPath, type PathPattern, parsePathPattern } from "../../primitives/field-path.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { enumerate, quote } from "../../primitives/wording.ts";
import { Flaw } from "../errors.ts";

/** The target that stands for an object of any kind. */
export const ANY_OBJECT = "Object";

/** What a rule's `each` names: `[group/][version/]Type`, and a path below it. */
export interface Target {
  readonly group: string | undefined;
  readonly version: string | undefined;
  readonly name: string;
  readonly path: PathPattern;
}

export function parsePattern(text: string, at: FieldPath): PathPattern {
  const pattern = parsePathPattern(text);
  if (pattern) return pattern;
  throw new Flaw(`${quote(text)} is not a field path. Write it like spec.ports[].name or labels["a.b/c"].`, at);
}

export function parseTarget(text: string, at: FieldPath): Target {
  const match = /^(?:([a-z\d.-]+)\/)?(?:([a-z\d]+)\/)?([A-Za-z][A-Za-z\d]*)([.[].*)?$/.exec(text);
  if (!match) throw new Flaw(`${quote(text)} is not a type such as Container, or a kind such as apps/Deployment.`, at);
  const [, prefix, version, name = "", path = ""] = match;
  // `v1/Pod` is how an apiVersion names the core group.
  const isCore = prefix === "v1" && version === undefined;
  return { group: isCore ? "core" : prefix, version: isCore ? prefix : version, name, path: parsePattern(path, at) };
}

/** Another name by which rules reach a type. A debug container must not escape the rules for containers. */
export const aliasOf = ({ id }: Struct): string | undefined =>
  id === "core/v1/EphemeralContainer" ? "Container" : undefined;

export function targetNamesOf(struct: Struct): string[] {
  const alias = aliasOf(struct);
  return alias ? [struct.name, alias] : [struct.name];
}

export function matchesType({ group, version, name }: Target, struct: Struct): boolean {
  if (name === ANY_OBJECT && group === undefined) return true;
  // A bare name is a built-in type, so a custom kind that happens to be called Service is not one.
  const inGroup = group === undefined ? builtInGroups().has(struct.group) : group === struct.group;
  return inGroup && (version ?? struct.version) === struct.version;
}

/** The built-in types that a target names, one for each API version. None for a custom kind. */
export function typesOf(target: Target, at: FieldPath): Struct[] {
  const { group, name } = target;
  if (group === undefined ? name === ANY_OBJECT : !builtInGroups().has(group) && group.includes(".")) return [];
  const structs = (typeIdsByName().get(name) ?? []).map(knownType);
  const matching = structs.filter((struct) => matchesType(target, struct));
  const qualified = [...new Set(structs.map((struct) => `${struct.group}/${name}`))];
  if (matching.length === 0) {
    const hint =
      structs.length > 0 ? ` Did you mean ${enumerate(qualified, "or")}?` : didYouMean(name, typeIdsByName().keys());
    const custom = hint || " Name a custom kind with its group, as in example.com/Widget.";
    throw new Flaw(
      `There is no built-in type ${quote([group, target.version, name].filter(Boolean).join("/"))}.${custom}`,
      at,
    );
  }
  if (group === undefined && qualified.length > 1) {
    throw new Flaw(`Several API groups have a ${name}. Write ${enumerate(qualified, "or")}.`, at);
  }
  return matching;
}

/** Reads the name of a kind into the form `apps/Deployment` or `core/Node`. */
export function groupKindFor(text: string, at: FieldPath): string {
  const target = parseTarget(text, at);
  const [struct] = typesOf(target, at);
  const isKind = struct ? Object.hasOwn(SCHEMAS.kinds, struct.id) : target.group !== undefined;
  if (isKind && target.path.length === 0) return `${struct?.group ?? target.group}/${target.name}`;
  throw new Flaw(`${quote(text)} is not a kind such as Node or example.com/Widget.`, at);
}

/** The schema at the end of a path, refusing a step that the schema does not have. */
export function followPattern(start: Schema | undefined, pattern: PathPattern, at: FieldPath): Schema | undefined {
  let schema = start;
  for (const step of pattern) {
    if (!schema || (schema.form === "scalar" && schema.name === "any")) return undefined;
    const key = step === EVERY ? (schema.form === "map" ? "" : 0) : step;
    const below = schemaBelow(schema, key);
    if (below) schema = below;
    else if (typeof key === "number") throw new Flaw("[] can only follow a list or a map.", at);
    else if (schema.form === "list") throw new Flaw(`Put [] before ${quote(key)}: what holds it is a list.`, at);
    else if (schema.form !== "struct") throw new Flaw(`There is no field ${quote(key)} below a plain value.`, at);
    else throw new Flaw(`${schema.name} has no field ${quote(key)}.${didYouMean(key, schema.fields().keys())}`, at);
  }
  return schema;
}
