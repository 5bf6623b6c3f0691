import { applyKey } from "../../kubernetes/apply.ts";
import { type Schema, schemaBelow } from "../../kubernetes/schema.ts";
import { childAt, type FieldPath, type PathStep, valueAt } from "../../primitives/field-path.ts";
import { type Json, type JsonObject, jsonEquals } from "../../primitives/json.ts";

export interface Author {
  readonly kind: "policy" | "LimitRange";
  readonly name: string;
}

interface Change {
  readonly author: Author;
  readonly before: JsonObject;
  readonly after: JsonObject;
}

/** Where a field of a mutated object comes from. */
export interface Provenance {
  /** Its place before any mutation. For an item that was added, that of its list. */
  readonly path: FieldPath;
  /** The last mutator that changed it. */
  readonly author: Author | undefined;
}

const isCollection = (value: Json | undefined): boolean => typeof value === "object" && value !== null;

/** The index that an item had before. One that was edited in place keeps its own. */
function earlierIndex(before: readonly Json[], after: readonly Json[], index: number, schema?: Schema): number {
  const keys = (schema?.form === "list" && schema.keys) || [];
  const key = applyKey(after[index] ?? null, keys);
  const isSame = (item: Json | undefined): boolean => applyKey(item ?? null, keys) === key;
  const found = isSame(before[index]) ? index : before.findIndex(isSame);
  return found < 0 && before.length === after.length ? index : found;
}

function earlierPath({ before, after }: Change, path: FieldPath, root: Schema): FieldPath {
  const steps: PathStep[] = [];
  let [old, current, schema]: [Json | undefined, Json | undefined, Schema | undefined] = [before, after, root];
  for (const step of path) {
    const own: PathStep =
      typeof step === "number" && Array.isArray(old) && Array.isArray(current)
        ? earlierIndex(old, current, step, schema)
        : step;
    if (own === -1) break;
    steps.push(own);
    [old, current, schema] = [childAt(old, own), childAt(current, step), schemaBelow(schema, step)];
  }
  return steps;
}

/** An object on its way through mutators, which remembers who changed what. No version of it is ever edited. */
export class Draft {
  object: JsonObject;
  private readonly schema: Schema;
  private readonly changes: Change[] = [];

  constructor(object: JsonObject, schema: Schema) {
    this.object = object;
    this.schema = schema;
  }

  /** How many changes there have been. */
  get version(): number {
    return this.changes.length;
  }

  get authors(): Author[] {
    return this.changes.map(({ author }) => author);
  }

  change(author: Author, after: JsonObject): void {
    if (jsonEquals(this.object, after)) return;
    this.changes.push({ author, before: this.object, after });
    this.object = after;
  }

  provenanceOf(path: FieldPath): Provenance {
    return this.changes.reduceRight<Provenance>(
      (later, change) => {
        const earlier = earlierPath(change, later.path, this.schema);
        const [before, after] = [valueAt(change.before, earlier), valueAt(change.after, later.path)];
        // A list or a mapping stays its writer's, whatever is done inside it.
        const isKept =
          earlier.length === later.path.length && (before === after || [before, after].every(isCollection));
        return { path: earlier, author: later.author ?? (isKept ? undefined : change.author) };
      },
      { path, author: undefined },
    );
  }
}
