import type { Manifest } from "../manifest/manifest.ts";
import type { Context } from "./context.ts";

/** Pairs a request's objects with their earlier versions. */
export class Previous {
  private readonly byFile = new Map<string, Manifest>();
  private readonly unclaimed = new Map<string, Manifest>();
  private readonly context: Context;

  constructor(earlier: readonly Manifest[], current: readonly Manifest[], context: Context) {
    this.context = context;
    const claimed = new Set(earlier.length > 0 ? current.map((manifest) => this.placeOf(manifest)) : []);
    for (const manifest of earlier) {
      this.byFile.set(this.placeOf(manifest), manifest);
      if (!claimed.has(this.placeOf(manifest))) this.unclaimed.set(context.identityOf(manifest.object), manifest);
    }
  }

  /** A repository holds one object once for each environment, so a version from a file of the same name comes first. */
  of(manifest: Manifest): Manifest | undefined {
    if (this.byFile.size === 0) return undefined;
    return this.byFile.get(this.placeOf(manifest)) ?? this.unclaimed.get(this.context.identityOf(manifest.object));
  }

  private placeOf({ object, source }: Manifest): string {
    return `${this.context.identityOf(object)} ${source.name}`;
  }
}
