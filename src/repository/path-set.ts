import { dirname, resolve } from "node:path";

/** Files and folders, however they are spelt. */
export class PathSet {
  private readonly byPath = new Map<string, string>();

  constructor(names: Iterable<string> = []) {
    this.add(names);
  }

  get names(): string[] {
    return [...this.byPath.values()];
  }

  add(names: Iterable<string>): void {
    for (const name of names) this.byPath.set(resolve(name), name);
  }

  /** Whether a name is one of them, or lies within one. */
  holds(name: string): boolean {
    if (this.byPath.size === 0) return false;
    for (let path = resolve(name); !this.byPath.has(path); path = dirname(path))
      if (dirname(path) === path) return false;
    return true;
  }
}
