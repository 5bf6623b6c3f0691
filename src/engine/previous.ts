import { nameOf, namespaceOf } from "../kubernetes/identity.ts";
import type { Manifest } from "../manifest/manifest.ts";
import type { JsonObject } from "../primitives/json.ts";
import type { Context } from "./context.ts";

/** The earlier versions of a request's objects. */
export class Previous {
  private readonly byFile = new Map<string, JsonObject>();
  private readonly unclaimed = new Map<string, JsonObject>();
  private readonly context: Context;

  constructor(earlier: readonly Manifest[], current: readonly Manifest[], context: Context) {
    this.context = context;
    const claimed = new Set(earlier.length > 0 ? current.map((manifest) => this.placeOf(manifest)) : []);
    for (const manifest of earlier) {
      this.byFile.set(this.placeOf(manifest), manifest.object);
      if (!claimed.has(this.placeOf(manifest))) this.unclaimed.set(this.identityOf(manifest), manifest.object);
    }
  }

  /** A repository holds one object once for each environment, so a version from a file of the same name comes first. */
  of(manifest: Manifest): JsonObject | undefined {
    if (this.byFile.size === 0 || nameOf(manifest.object) === "") return undefined;
    return this.byFile.get(this.placeOf(manifest)) ?? this.unclaimed.get(this.identityOf(manifest));
  }

  private identityOf({ object }: Manifest): string {
    const kind = this.context.catalog.kindOf(object);
    const namespace = kind.namespaced ? namespaceOf(object) || this.context.reception.namespace : "";
    return `${kind.groupKind} ${namespace} ${nameOf(object)}`;
  }

  private placeOf(manifest: Manifest): string {
    return `${this.identityOf(manifest)} ${manifest.source.name}`;
  }
}
