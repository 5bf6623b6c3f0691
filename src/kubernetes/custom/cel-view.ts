import { UnorderedList } from "../../cel/comparison.ts";
import { duration, readTimestamp, timestamp } from "../../cel/library/time.ts";
import { isIdentifier } from "../../cel/parser.ts";
import { bytes, double, identityOf, isStringMap, type Value } from "../../cel/values.ts";
import { decodeBase64 } from "../../primitives/base64.ts";
import { parseLooseDuration } from "../../primitives/duration.ts";
import { getOwn, isObject, type Json, setOwn } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { parseDate } from "../../primitives/timestamp.ts";
import { itemSchema, listKeys, memberSchema, type OpenApi, propertiesOf } from "./open-api.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  __: "__underscores__",
  ".": "__dot__",
  "-": "__dash__",
  "/": "__slash__",
};

/** The names by which a rule can read a property. A reserved word has two. */
export function celNames(property: string): string[] {
  if (/^[a-z]+$/.test(property) && !isIdentifier(property)) return [`__${property}__`, property];
  return [property.replace(/__|[-./]/g, (text) => ESCAPES[text] ?? text)];
}

/** A string that does not have its format is reported as such, and must not fail the rules that do not read it. */
function parsed<T>(parse: (text: string) => T | undefined, box: (value: T) => Value): (text: string) => Value {
  return (text) => {
    const value = parse(text);
    return value === undefined ? text : box(value);
  };
}

/** The string formats that a rule sees as another type. */
const FORMATTED = new Map<Json | undefined, (text: string) => Value>([
  ["byte", parsed(decodeBase64, bytes)],
  ["duration", parsed(parseLooseDuration, duration)],
  ["date", parsed(parseDate, timestamp)],
  ["date-time", (text) => readTimestamp(text.toUpperCase()) ?? text],
]);

/** Turns values into what rules see. Each list and object is converted once, however many rules read it. */
export class CelView {
  private readonly converted = new Map<Json, Value>();

  of(value: Json, schema: OpenApi | undefined): Value {
    if (!schema || value === null) return value;
    if (typeof value === "string") return (schema.type === "string" && FORMATTED.get(schema.format)?.(value)) || value;
    if (typeof value !== "object") return schema.type === "number" ? double(Number(value)) : value;
    return getOrCreate(this.converted, value, () =>
      isObject(value) ? this.object(value, schema) : this.list(value, schema),
    );
  }

  private object(source: OpenApi, schema: OpenApi): Value {
    const object: Record<string, Value> = {};
    for (const [key, member] of Object.entries(source)) {
      const value = this.of(member, memberSchema(schema, key));
      for (const name of getOwn(propertiesOf(schema), key) ? celNames(key) : [key]) setOwn(object, name, value);
    }
    return object;
  }

  private list(source: readonly Json[], schema: OpenApi): Value {
    const items = source.map((item) => this.of(item, itemSchema(schema)));
    const keys = listKeys(schema)?.flatMap(celNames);
    if (!keys) return items;
    const list = new UnorderedList();
    for (const item of items) list.push(item);
    if (keys.length > 0) list.keyOf = (item) => identityOf(keys.map((key) => (isStringMap(item) && item[key]) ?? null));
    return list;
  }
}
