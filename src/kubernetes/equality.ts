import { childAt } from "../primitives/field-path.ts";
import { isObject, type Json, jsonEquals, textOf } from "../primitives/json.ts";
import { Quantity } from "../primitives/quantity.ts";
import { type Schema, schemaBelow } from "./schema.ts";

function isNothing(value: Json | undefined, schema: Schema | undefined): boolean {
  if (value === undefined || value === null) return true;
  return (schema?.form === "list" || schema?.form === "map") && Object.keys(value).length === 0;
}

/** Equality as the server tests it: `1Gi` is `1024Mi`, and an empty list is none. */
export function sameContent(left: Json | undefined, right: Json | undefined, schema: Schema | undefined): boolean {
  if (left === right || (isNothing(left, schema) && isNothing(right, schema))) return true;
  if (schema?.form === "list" && Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => sameContent(item, right[index], schema.item));
  }
  if (schema && schema.form !== "scalar" && isObject(left) && isObject(right)) {
    const keys = new Set([...Object.keys(left), ...Object.keys(right)]);
    return [...keys].every((key) => sameContent(childAt(left, key), childAt(right, key), schemaBelow(schema, key)));
  }
  if (schema?.form === "scalar" && schema.name === "quantity") {
    const [a, b] = [left, right].map((text) => Quantity.parse(textOf(text)));
    if (a && b) return a.compare(b) === 0;
  }
  return jsonEquals(left, right);
}
