import type { Release } from "../primitives/release.ts";

/** The format of schemas.json. Types and kinds are named `group/version/Name`, and the core group is `core`. */
export interface SchemaData {
  readonly releases: {
    readonly oldest: Release;
    /** The newest release read from a real server. Later ones come from official client packages. */
    readonly verified: Release;
    readonly newest: Release;
  };
  readonly kinds: Record<string, KindData>;
  readonly types: Record<string, TypeData>;
}

/** An end is left out when it is the end of the known releases. */
export interface Lifetime {
  since?: Release;
  until?: Release;
}

export interface KindData extends Lifetime {
  /** Absent for a kind that only a subresource takes, such as Scale. */
  resource?: string;
  namespaced?: true;
  /** It has a status subresource, so other writes cannot set its status. */
  status?: true;
  /** It is served only when a server flag turns it on. */
  optIn?: true;
}

export interface TypeData {
  /** Server-side apply replaces it whole. */
  atomic?: true;
  fields: Record<string, FieldData>;
}

export interface FieldData extends Lifetime {
  /** A scalar's or a type's name, after `[]` for a list of them or `{}` for a map. */
  type: string;
  /**
   * The server holds objects as Go structs, which blurs "empty" and "absent". Without this, an empty value such as
   * `""`, `0`, `false` or `[]` is the same as none.
   * - `kept`: an empty value stays.
   * - `always`: it stays, and an absent one becomes empty.
   * - `null`: it stays, and an absent one becomes null.
   */
  empty?: "kept" | "always" | "null";
  /** The fields that tell the items of a list apart. None for a set, whose items are their own keys. */
  keys?: string[];
  /** Server-side apply replaces this map or list whole. Lists without `keys` always are. */
  atomic?: true;
}
