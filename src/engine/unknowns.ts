import { writtenPath } from "../kubernetes/written-path.ts";
import { Redacted } from "../policy/redaction.ts";
import { type Basis, doubtIn, type Ground } from "../primitives/basis.ts";
import type { Diagnostic } from "../primitives/diagnostic.ts";
import { type FieldPath, formatPath, startsWith, valueAt } from "../primitives/field-path.ts";
import { isObject, type Json, type JsonObject } from "../primitives/json.ts";

/** A field whose value is still to come. With no path it is the whole document. */
export interface Unknown {
  readonly path: FieldPath;
  /** Its name is to come, too. */
  readonly atKey?: boolean | undefined;
  /** What is written holds, and only the rest is to come, as in a patch. */
  readonly isPartial?: boolean | undefined;
  /** These two are those of the skip. */
  readonly reason: string;
  readonly message: string;
}

/** A copy for a policy to read beside the object that it judges. Reading an unknown value of it throws `Unknowable`. */
export function masked(object: JsonObject, unknowns: readonly Unknown[]): JsonObject {
  const mask = (value: Json, path: FieldPath): Json => {
    if (Array.isArray(value)) return value.map((item, index) => mask(item, [...path, index]));
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, mask(each, [...path, key])]));
    const unknown = unknowns.find((each) => !each.isPartial && startsWith(path, each.path));
    return unknown ? (new Redacted(unknown) as unknown as Json) : value;
  };
  return mask(object, []) as JsonObject;
}

/** The unknown fields of one object. */
export class Unknowns {
  private readonly written: JsonObject;
  private readonly byPath = new Map<string, Unknown>();
  /** Defaults copy a value to other fields, and a rule may know a field by another name. */
  private readonly byText = new Map<Json | undefined, Unknown>();
  private readonly rest: Unknown | undefined;

  constructor(unknowns: readonly Unknown[], written: JsonObject) {
    this.written = written;
    this.rest = unknowns.find(({ isPartial }) => isPartial);
    for (const unknown of unknowns.filter(({ isPartial }) => !isPartial)) {
      const value = valueAt(written, unknown.path);
      this.byPath.set(formatPath(unknown.path), unknown);
      if (typeof value === "string" && !unknown.atKey) this.byText.set(value, unknown);
    }
  }

  /** The one without which there might be no such diagnostic. */
  behind({ path: given, atKey }: Diagnostic, basis: () => Basis | undefined): Unknown | undefined {
    const path = writtenPath(this.written, given, true);
    const own = this.around(path, atKey === true);
    // A mapping that a patch writes may gain fields, so only a key or a plain value is certain.
    const value = valueAt(this.written, path);
    const isOpen = value === undefined || (typeof value === "object" && !atKey && path.length > 0);
    if (own || (this.rest && isOpen)) return own ?? this.rest;
    const traced = basis();
    return traced ? doubtIn(traced, (ground) => this.doubt(ground)) : path.length === 0 ? this.rest : undefined;
  }

  private doubt({ path, value, isShallow }: Ground): Unknown | undefined {
    const unknown = this.around(path, isShallow) ?? this.byText.get(value);
    return unknown ?? (valueAt(this.written, path) === undefined ? this.rest : undefined);
  }

  /** An unknown at the path or on the way to it. A key is known whatever its value will be. */
  private around(path: FieldPath, isKey: boolean): Unknown | undefined {
    for (let length = 0; length <= path.length; length++) {
      const unknown = this.byPath.get(formatPath(path.slice(0, length)));
      if (unknown && (length < path.length || !isKey || unknown.atKey)) return unknown;
    }
    return undefined;
  }
}
