import type { Diagnostic } from "../../primitives/diagnostic.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { isObject, type Json, type JsonObject, setOwn } from "../../primitives/json.ts";
import { LIMITS } from "../../primitives/limits.ts";
import type { Release } from "../../primitives/release.ts";
import { OBJECT_META } from "../built-in-types.ts";
import { type Decoded, decode } from "../decode.ts";
import { unknownField, wrongType } from "../mismatches.ts";
import {
  isEmbedded,
  itemSchema,
  memberSchema,
  type OpenApi,
  preservesUnknown,
  propertiesOf,
  RESOURCE_FIELDS,
} from "./open-api.ts";

const hasDefault = (schema: OpenApi): boolean => (schema.default ?? null) !== null;

class CustomDecoder {
  readonly problems: Diagnostic[] = [];
  private readonly release: Release;
  private readonly prunes: boolean;

  constructor(release: Release, prunes = true) {
    this.prunes = prunes;
    this.release = release;
  }

  value(value: Json, schema: OpenApi, path: FieldPath, keepsUnknown = preservesUnknown(schema)): Json {
    if (value === null && schema.nullable !== true && hasDefault(schema)) return this.defaultOf(schema, path);
    if (isObject(value)) return this.object(value, schema, path, isEmbedded(schema), keepsUnknown);
    const item = itemSchema(schema);
    if (!Array.isArray(value) || !item) return value;
    return value.map((member, index) =>
      this.value(member, item, [...path, index], keepsUnknown || preservesUnknown(item)),
    );
  }

  object(source: JsonObject, schema: OpenApi, path: FieldPath, isResource: boolean, keepsUnknown: boolean): JsonObject {
    const object: JsonObject = {};
    for (const [key, value] of Object.entries(source)) {
      const member = memberSchema(schema, key);
      if (isResource && RESOURCE_FIELDS.includes(key)) {
        object[key] = key === "metadata" ? this.metadata(value, [...path, key]) : value;
      } else if (member) {
        const isDropped = value === null && member.nullable !== true && !hasDefault(member);
        if (!isDropped) setOwn(object, key, this.value(value, member, [...path, key]));
      } else if (keepsUnknown) {
        setOwn(object, key, value);
      } else if (schema.additionalProperties !== undefined) {
        setOwn(object, key, this.value(value, {}, [...path, key]));
      } else if (this.problems.length <= LIMITS.findingsPerObject && (schema.type ?? "object") === "object") {
        const owner = path.findLast((step) => typeof step === "string") ?? "The object";
        this.problems.push(unknownField([...path, key], owner, Object.keys(propertiesOf(schema))));
        if (!this.prunes) setOwn(object, key, value);
      } else if (schema.type !== undefined || schema["x-kubernetes-int-or-string"]) {
        // Validation reports the type, which says more than a list of unknown fields.
        setOwn(object, key, value);
      }
    }
    for (const [key, property] of Object.entries(propertiesOf(schema))) {
      if (isObject(property) && hasDefault(property) && !Object.hasOwn(object, key)) {
        setOwn(object, key, this.defaultOf(property, [...path, key]));
      }
    }
    return object;
  }

  /** The server prunes a default when it stores the CRD, so nothing in one is the object's fault. */
  private defaultOf(schema: OpenApi, path: FieldPath): Json {
    return new CustomDecoder(this.release).value(schema.default ?? null, schema, path);
  }

  private metadata(value: Json, path: FieldPath): Json {
    if (value !== null && !isObject(value)) this.problems.push(wrongType(path, value, "a mapping"));
    const { object, problems } = decode(isObject(value) ? value : {}, OBJECT_META, { release: this.release });
    this.problems.push(...problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] })));
    return object;
  }
}

/**
 * Copies a custom resource as the server decodes it: unknown fields and stray nulls dropped, defaults filled in.
 * Without `prunes` an unknown field is reported and kept, since the server's own schema may have it.
 */
export function decodeCustom(source: JsonObject, schema: OpenApi, release: Release, prunes = true): Decoded {
  const decoder = new CustomDecoder(release, prunes);
  const object = decoder.object({ metadata: {}, ...source }, schema, [], true, preservesUnknown(schema));
  return { object, problems: decoder.problems };
}

/** The same for a value that is no resource, such as a parameter. */
export function decodeValue(source: Json, schema: OpenApi, release: Release): { value: Json; problems: Diagnostic[] } {
  const decoder = new CustomDecoder(release);
  return { value: decoder.value(source, schema, []), problems: decoder.problems };
}
