import { readDocuments } from "../manifest/document.ts";
import { readEmbedded } from "../manifest/embedded.ts";
import { type KubernetesObject, Manifest } from "../manifest/manifest.ts";
import type { Position, Source } from "../manifest/source.ts";
import { childAt, type FieldPath, valueAt } from "../primitives/field-path.ts";
import { isObject, type Json, type JsonObject, listOrEmpty, objectOrEmpty, textOf } from "../primitives/json.ts";

export interface Place extends Position {
  readonly source: Source;
}

/** Finds where a field was set, or else its nearest parent. */
export type Locator = (path: FieldPath, atKey: boolean) => Place;

/** A value that is put together from written parts. A part with no value is left out. */
export type Shape = Written | Json | undefined | readonly Shape[] | { readonly [key: string]: Shape };

export const startOf = (source: Source): Place => ({ source, line: 1, column: 1, endColumn: 2 });

function plain(shape: Shape): Json | undefined {
  if (shape instanceof Written) return shape.value;
  if (typeof shape !== "object" || shape === null) return shape;
  if (Array.isArray(shape)) return shape.map((item) => plain(item) ?? null);
  const members = Object.entries(shape).map(([key, member]) => [key, plain(member)]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** A value, and for each of its fields the place where the user can change it. */
export class Written {
  readonly value: Json | undefined;
  private readonly locator: Locator;

  constructor(value: Json | undefined, locator: Locator) {
    this.value = value;
    this.locator = locator;
  }

  static of(manifest: Manifest): Written {
    const { object, source } = manifest;
    return new Written(object, (path, atKey) => ({ source, ...manifest.locate(path, atKey ? "key" : "value") }));
  }

  /** Any documents of a file, whether or not they are whole objects. */
  static documentsOf(source: Source): Written[] {
    return [...readDocuments(source)].flatMap((document) =>
      "value" in document ? Written.of(new Manifest(document.value as KubernetesObject, document, [])) : [],
    );
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** That of a scalar, and otherwise empty. */
  get text(): string {
    return this.exists && typeof this.value !== "object" ? textOf(this.value) : "";
  }

  get isTrue(): boolean {
    return this.value === true;
  }

  get object(): JsonObject {
    return objectOrEmpty(this.value);
  }

  get items(): Written[] {
    return listOrEmpty(this.value).map((_, index) => this.at(index));
  }

  get entries(): [key: string, value: Written][] {
    return Object.keys(this.object).map((key) => [key, this.at(key)]);
  }

  /** The first document of the YAML that a string holds. */
  get parsed(): Written {
    return this.as(readEmbedded(this.text).document?.value);
  }

  at(...steps: FieldPath): Written {
    return new Written(valueAt(this.value, steps), (path, atKey) => this.locator([...steps, ...path], atKey));
  }

  /** Itself, unless it is absent or empty. */
  or(other: Written): Written {
    return this.exists && this.value !== "" ? this : other;
  }

  place(atKey = false): Place {
    return this.locator([], atKey);
  }

  /** Another value, whose own parts keep their places. All the rest of it is placed here. */
  as(shape: Shape): Written {
    return new Written(plain(shape), (path, atKey) => {
      let part = shape;
      for (let index = 0; index <= path.length && part !== undefined; index++) {
        if (part instanceof Written) return part.at(...path.slice(index)).place(atKey);
        part = childAt(part as Json, path[index] ?? "");
      }
      return this.locator(path, atKey);
    });
  }

  /** The same mapping with some of its fields set or removed. */
  with(fields: Readonly<Record<string, Shape>>): Written {
    return this.as({ ...Object.fromEntries(this.entries), ...fields });
  }

  /** Mappings are merged at every level. Anything else of the other takes the place of this one's. */
  mergedWith(other: Written): Written {
    if (other.value === undefined) return this;
    if (!isObject(this.value) || !isObject(other.value)) return other;
    return this.with(Object.fromEntries(other.entries.map(([key, value]) => [key, this.at(key).mergedWith(value)])));
  }
}
