import { decode } from "../../kubernetes/decode.ts";
import { type Schema, Struct, schemaBelow } from "../../kubernetes/schema.ts";
import type { Embedding } from "../../policy/module/embedding.ts";
import { EVERY, type PathPattern } from "../../primitives/field-path.ts";
import { getOwn, isObject, type Json, type JsonObject } from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import type { Subject } from "../subject.ts";

/** The walk passes over structs with no id, so those on the way to an embedded type need one. */
const ON_THE_WAY = "embedding";

function graft(schema: Schema | undefined, [step, ...rest]: PathPattern, struct: Struct): Schema {
  if (step === undefined) return struct;
  if (typeof step !== "string") {
    if (schema?.form === "map") return { ...schema, value: graft(schema.value, rest, struct) };
    const keys = schema?.form === "list" ? schema.keys : undefined;
    return { form: "list", item: graft(schemaBelow(schema, 0), rest, struct), keys };
  }
  const own = schema?.form === "struct" ? schema : undefined;
  const field = { schema: graft(schemaBelow(schema, step), rest, struct), empty: "kept" } as const;
  return new Struct(own?.id || ON_THE_WAY, () => [...(own?.fields() ?? []), [step, field]]);
}

/** A copy in which each value at the path has been through `change`. */
function mapAt(value: Json, [step, ...rest]: PathPattern, change: (found: JsonObject) => Json): Json {
  if (step === undefined) return isObject(value) ? change(value) : value;
  const below = (member: Json, key: string | number): Json =>
    step === EVERY || step === key ? mapAt(member, rest, change) : member;
  if (Array.isArray(value)) return value.map(below);
  if (!isObject(value) || (typeof step === "string" && getOwn(value, step) === undefined)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, below(member, key)]));
}

export function withDefaults(object: JsonObject, { path, struct }: Embedding, release: Release): JsonObject {
  return mapAt(object, path, (found) => decode(found, struct, { release }).object) as JsonObject;
}

/** The subject as rules see it: what is declared to be a built-in type has that type, and its defaults. */
export function withEmbeddedTypes(subject: Subject, embeddings: readonly Embedding[], release: Release): Subject {
  let typed = subject;
  for (const embedding of embeddings) {
    if (embedding.kind !== subject.kind.groupKind) continue;
    const { kind, object, oldObject } = typed;
    typed = {
      ...typed,
      kind: { ...kind, struct: graft(kind.struct, embedding.path, embedding.struct) as Struct },
      object: object && withDefaults(object, embedding, release),
      oldObject: oldObject && withDefaults(oldObject, embedding, release),
    };
  }
  return typed;
}
