import type { Pin } from "../policy/revision.ts";

// What the registry's routes answer.

export interface Cluster {
  readonly name: string;
  /** A name, or NAME@REVISION. */
  readonly profile: string;
  readonly kubernetes: string | null;
}

export interface Revision {
  readonly name: string;
  readonly revision: number;
  readonly savedAt: string;
  readonly savedBy: string;
  readonly restores: number | null;
  readonly kubernetes: string;
  readonly modules: readonly Pin[];
  /** With what it inherits. */
  readonly spec: object;
  readonly source?: string;
}
