import { API_VERSION } from "../../policy/module/shapes.ts";
import { type JsonObject, listOrEmpty, objectsIn, stringOrEmpty } from "../../primitives/json.ts";
import type { ObjectIndex } from "../object-index.ts";

/**
 * The few objects that a cluster's policies read, such as their parameters. A snapshot wraps them, since a rule would
 * take one ConfigMap among the facts for all that there are. This is a storage format.
 */
export interface PolicyFacts {
  /** Of these, all that the policies read is here. */
  readonly kinds: readonly string[];
  readonly objects: readonly JsonObject[];
}

const KIND = "PolicyFacts";

export const wrapPolicyFacts = ({ kinds, objects }: PolicyFacts): JsonObject => ({
  apiVersion: API_VERSION,
  kind: KIND,
  metadata: { name: "cluster" },
  spec: { kinds: [...kinds], objects: [...objects] },
});

export function policyFactsIn(index: ObjectIndex): PolicyFacts {
  const specs = objectsIn(index.ofKind(API_VERSION.replace(/\/.*/, `/${KIND}`)).map(({ spec }) => spec ?? null));
  return {
    kinds: specs.flatMap(({ kinds }) => listOrEmpty(kinds).map(stringOrEmpty)),
    objects: specs.flatMap(({ objects }) => objectsIn(objects)),
  };
}
