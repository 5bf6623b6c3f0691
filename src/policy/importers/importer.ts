import type { Manifest } from "../../manifest/manifest.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import type { JsonObject } from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import type { MutatingPolicy } from "../mutating/policy.ts";
import type { ValidatingPolicy } from "../validating/policy.ts";

/** Admission policies in the engine's own form. */
export interface Imported {
  /** One that cannot be run is here too, with its match and its `obstacle`. So is one that would mutate. */
  readonly validating: readonly ValidatingPolicy[];
  /** In the order in which they run. */
  readonly mutating: readonly MutatingPolicy[];
}

export const joined = (parts: readonly Partial<Imported>[]): Imported => ({
  validating: parts.flatMap(({ validating = [] }) => validating),
  mutating: parts
    .flatMap(({ mutating = [] }) => mutating)
    .sort((left, right) => Number(left.isWebhook ?? false) - Number(right.isWebhook ?? false)),
});

/** What an importer is told, beside the policy. */
export interface Intake {
  /** The documents that serve it. */
  readonly companions: readonly Manifest[];
  /** The functions that a policy may call depend on the release. */
  readonly release: Release;
  /** It lies in a cluster, and was not given to be enforced. It applies as it would there, and is never refused. */
  readonly isDeployed: boolean;
  readonly isNamespaced: boolean;
  /** The ConfigMaps that configure the policy engines of its cluster. */
  readonly settings: readonly JsonObject[];
}

export interface ImportedKind {
  readonly group: string;
  /** Absent for every kind of the group. */
  readonly kind?: string;
  /** The preferred one first. */
  readonly versions: readonly string[];
  readonly isNamespaced?: boolean;
  /** Its policies may change objects. */
  readonly mutates?: boolean;
}

export interface PolicyImporter extends ImportedKind {
  /** Throws a `Flaw` of the document, or a `PolicyError`. */
  load(document: Manifest, intake: Intake): Partial<Imported>;
}

/** For a document that does nothing alone, such as a binding or an exception. */
export interface CompanionImporter extends ImportedKind {
  serves(companion: JsonObject, policy: JsonObject): boolean;
  /** The policy that it is for. One that is given without any is refused, unless this is absent. */
  wanted?(companion: JsonObject): { readonly kind: string; readonly name: string; readonly path: FieldPath };
  /** Throws a `Flaw` for one that is given, and of no use to any policy. */
  verify?(document: Manifest): void;
}

export type Importer = PolicyImporter | CompanionImporter;
