// All that the package promises to programs. The build makes its type declarations from this file.
import type { Verdict } from "../engine/verdict.ts";

export type { Finding, Result, Verdict } from "../engine/verdict.ts";

/** YAML or JSON as text or bytes, an object, or a list of those. */
export type Documents = string | Uint8Array | object | readonly (string | Uint8Array | object)[];

/** What to judge by. */
export interface EngineOptions {
  /** The target release, such as "1.34". */
  readonly kubernetes?: string | undefined;
  /** The target as an OpenShift release, such as "4.17". */
  readonly openshift?: string | undefined;
  /** In place of the profile's modules. With a plus before each, as in "+references", beside them. */
  readonly modules?: string | readonly string[] | undefined;
  /** Modules, a Profile, or admission policies with their bindings. */
  readonly policy?: Documents | undefined;
}

/** What surrounds the objects. */
export interface Surroundings {
  /** Objects that exist in the cluster, CRDs among them. */
  readonly facts?: Documents | undefined;
  /** Earlier versions. An object with a match is judged as an update. */
  readonly previous?: Documents | undefined;
  /** For objects that name none. */
  readonly namespace?: string | undefined;
}

export interface Engine {
  /** Rejects when there can be no verdict, as for an empty input. A denial is a verdict. */
  evaluate(manifests: Documents, surroundings?: Surroundings): Promise<Verdict>;
}

/** Reads and checks the policies once. Throws if one has a mistake. */
export declare function createEngine(options?: EngineOptions): Engine;

/**
 * Gives the verdict of the HTTP API, in this process.
 *
 * @example
 * const { allowed, results } = await evaluate(deployment, { kubernetes: "1.34" });
 */
export declare function evaluate(manifests: Documents, options?: EngineOptions & Surroundings): Promise<Verdict>;
