import { type Edit, withEdits } from "../../primitives/edit.ts";
import { type FieldPath, parsePath, valueAt } from "../../primitives/field-path.ts";
import { isObject, type Json, listOrEmpty } from "../../primitives/json.ts";

interface Progress {
  object: Json;
  readonly edits: Edit[];
  /** An edit did not fit, or the new version cannot say what the old one did. */
  isStuck: boolean;
}

/** A place in an object that is being converted. It notes each edit, and later reads see the result. */
export class Rewrite {
  private readonly progress: Progress;
  private readonly base: FieldPath;

  constructor(progress: Progress, base: FieldPath = []) {
    this.progress = progress;
    this.base = base;
  }

  at(path: string): Rewrite {
    return new Rewrite(this.progress, this.pathOf(path));
  }

  /** The items of a list, or the values of a map. */
  each(path: string): Rewrite[] {
    const value = this.get(path);
    const steps = isObject(value) ? Object.keys(value) : [...listOrEmpty(value).keys()];
    return steps.map((step) => new Rewrite(this.progress, [...this.pathOf(path), step]));
  }

  get(path: string): Json | undefined {
    return valueAt(this.progress.object, this.pathOf(path)) ?? undefined;
  }

  has(path: string): boolean {
    return this.get(path) !== undefined;
  }

  set(path: string, value: Json): void {
    this.make({ op: "set", path: this.pathOf(path), value });
  }

  /** Writes out a default that the new version does not share. */
  fill(path: string, value: Json): void {
    if (!this.has(path)) this.set(path, value);
  }

  remove(path: string): void {
    if (valueAt(this.progress.object, this.pathOf(path)) !== undefined)
      this.make({ op: "remove", path: this.pathOf(path) });
  }

  move(from: string, to: string): void {
    if (this.has(from)) this.transfer("move", from, to);
    else this.remove(from);
  }

  copy(from: string, to: string): void {
    if (this.has(from)) this.transfer("copy", from, to);
  }

  giveUp(): void {
    this.progress.isStuck = true;
  }

  private transfer(op: "move" | "copy", from: string, to: string): void {
    if (!this.has(to)) this.remove(to);
    this.make({ op, from: this.pathOf(from), path: this.pathOf(to) });
  }

  private pathOf(path: string): FieldPath {
    return [...this.base, ...(parsePath(path) ?? [])];
  }

  private make(edit: Edit): void {
    const edited = this.progress.isStuck ? undefined : withEdits(this.progress.object, [edit]);
    // Each edit copies a part of the object, so their number is bounded.
    if (edited === undefined || this.progress.edits.push(edit) > MOST_EDITS) this.giveUp();
    else this.progress.object = edited;
  }
}

const MOST_EDITS = 2000;

export type Conversion = (object: Rewrite) => void;
