import { childAt, type FieldPath, type PathStep } from "../../primitives/field-path.ts";
import { isObject, type Json, jsonEquals } from "../../primitives/json.ts";
import { matchingItem } from "../site.ts";
import { itemSchema, listKeys, memberSchema, type OpenApi } from "./open-api.ts";

/** A value in a custom resource, with its schema and, on an update, the value that it replaces. */
export class SchemaNode {
  readonly value: Json;
  readonly schema: OpenApi;
  /** Only members of objects and items of map lists have one. */
  readonly old: Json | undefined;
  readonly parent: SchemaNode | undefined;
  private readonly step: PathStep;
  private unchanged: boolean | undefined;

  constructor(value: Json, schema: OpenApi, old?: Json, parent?: SchemaNode, step: PathStep = "") {
    this.value = value;
    this.schema = schema;
    this.old = old;
    this.parent = parent;
    this.step = step;
  }

  get path(): FieldPath {
    return this.parent ? [...this.parent.path, this.step] : [];
  }

  /** The same value under one of its schema's `allOf`, `anyOf`, `oneOf` or `not`. */
  under(schema: OpenApi): SchemaNode {
    return new SchemaNode(this.value, schema, undefined, this.parent, this.step);
  }

  /** The members that have a schema. */
  children(): SchemaNode[] {
    const { value, schema, old } = this;
    if (Array.isArray(value)) {
      const [item, keys = []] = [itemSchema(schema), listKeys(schema)];
      const oldItem = (member: Json): Json | undefined =>
        keys.length > 0 && Array.isArray(old) && keys.every((key) => childAt(member, key) !== undefined)
          ? matchingItem(old, member, keys)
          : undefined;
      return item ? value.map((member, index) => new SchemaNode(member, item, oldItem(member), this, index)) : [];
    }
    const children: SchemaNode[] = [];
    for (const [key, member] of isObject(value) ? Object.entries(value) : []) {
      const property = memberSchema(schema, key);
      if (property) children.push(new SchemaNode(member, property, childAt(old, key), this, key));
    }
    return children;
  }

  /** Whether the server lets an error here through on an update. It takes a member with no schema for changed. */
  isUnchanged(): boolean {
    this.unchanged ??= this.compare();
    return this.unchanged;
  }

  private compare(): boolean {
    const { value, old } = this;
    const isCorrelated = isObject(value) || (Array.isArray(value) && listKeys(this.schema)?.length);
    if (!isCorrelated || typeof old !== "object" || old === null) return jsonEquals(value, old);
    const children = this.children();
    const size = Object.keys(value).length;
    return (
      size === Object.keys(old).length && size === children.length && children.every((child) => child.isUnchanged())
    );
  }
}
