/** The server counts in 64 bits, and stops at the top. */
export const UNBOUNDED: number = 2 ** 64;

/** How many items, entries or bytes a value has. */
export interface Size {
  readonly least: number;
  readonly most: number;
}

export const between = (least: number, most: number): Size => ({ least, most: Math.min(most, UNBOUNDED) });
export const exactly = (size: number): Size => between(size, size);
export const UNKNOWN_SIZE: Size = between(0, UNBOUNDED);

export const either = (left: Size, right: Size): Size =>
  between(Math.min(left.least, right.least), Math.max(left.most, right.most));

/** What it costs to read a text once. */
export const traversal = (length: number, passes = 1): number => Math.ceil(length * (passes * 0.1));

export const ITEMS = "@items";
export const KEYS = "@keys";
export const VALUES = "@values";

/** The greatest size of the value at a path: a variable's name, and then fields, `ITEMS`, `KEYS` and `VALUES`. */
export type SizeAt = (path: readonly string[]) => number | undefined;

/**
 * The way from a variable to a value. The server keeps it in a Go slice, so two paths that extend one with room to
 * spare share their last step, and the later overwrites the earlier. Its estimates show that, and so must ours.
 */
export class Path {
  static readonly NONE: Path = new Path([], 0);
  private readonly cells: string[];
  private readonly length: number;

  private constructor(cells: string[], length: number) {
    this.cells = cells;
    this.length = length;
  }

  get steps(): string[] {
    return this.cells.slice(0, this.length);
  }

  to(step: string): Path {
    const isFull = (this.length & (this.length - 1)) === 0;
    const cells = isFull ? this.steps : this.cells;
    cells[this.length] = step;
    return new Path(cells, this.length + 1);
  }
}
