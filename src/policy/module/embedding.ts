import type { Struct } from "../../kubernetes/schema.ts";
import type { FieldPath, PathPattern } from "../../primitives/field-path.ts";
import { quote } from "../../primitives/wording.ts";
import { Flaw } from "../errors.ts";
import type { EmbeddingSpec } from "./shapes.ts";
import { groupKindFor, parsePattern, parseTarget, typesOf } from "./target.ts";

/** A place in a kind that holds a built-in type, though no schema says so. */
export interface Embedding {
  /** Such as `argoproj.io/Rollout`. */
  readonly kind: string;
  readonly path: PathPattern;
  readonly struct: Struct;
  readonly verbatim: boolean;
}

/** Throws a `Flaw` for a path or a type that cannot be. */
export function parseEmbedding(
  { kind, at, type = "PodTemplateSpec", verbatim = false }: EmbeddingSpec,
  place: FieldPath,
): Embedding {
  const [struct] = typesOf(parseTarget(type, [...place, "type"]), [...place, "type"]);
  if (!struct) throw new Flaw(`${quote(type)} is not a built-in type such as PodSpec.`, [...place, "type"]);
  const path = parsePattern(at, [...place, "at"]);
  if (typeof path[0] !== "string") throw new Flaw("Give the path of a field, such as spec.template.", [...place, "at"]);
  return { kind: groupKindFor(kind, [...place, "kind"]), path, struct, verbatim };
}
