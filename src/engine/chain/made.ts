import { type Offspring, offspringOf } from "../../kubernetes/offspring.ts";
import { Site } from "../../kubernetes/site.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { isDenial, relocated } from "../../primitives/diagnostic.ts";
import { type FieldPath, startsWith } from "../../primitives/field-path.ts";
import { objectOrEmpty, objectsIn } from "../../primitives/json.ts";
import { templates } from "../modules/offspring.ts";
import type { Subject } from "../subject.ts";

/** What controllers make of an object themselves: a Deployment's ReplicaSet, and not yet that one's Pod. */
export function madeOf({ object, kind, operation }: Subject): Offspring[] {
  if (!object || kind.groupKind === "core/PodTemplate") return [];
  const [made, outer]: [Offspring[], FieldPath[]] = [[], []];
  templates().walk(new Site(object, kind.struct), (type, { value, path }) => {
    if (outer.some((prefix) => startsWith(path, prefix))) return;
    outer.push(path);
    made.push(offspringOf(object, type, objectOrEmpty(value), path));
  });
  // A StatefulSet that exists has its claims.
  if (kind.groupKind !== "apps/StatefulSet" || operation !== "CREATE") return made;
  const claims = objectsIn(objectOrEmpty(object.spec).volumeClaimTemplates).map((template, index) => ({
    ...offspringOf(object, "PersistentVolumeClaimTemplate", template, ["spec", "volumeClaimTemplates", index]),
    account: "statefulset-controller",
  }));
  return [...made, ...claims];
}

const FROM_OWNERS_NAME: FieldPath = ["name", "generateName"];

/** Moves a diagnostic on what was made to its template. Its name comes from that of its owner. */
export const atTemplate = (diagnostic: Diagnostic, { at }: Offspring): Diagnostic =>
  relocated(diagnostic, (path) => {
    if (path[0] === "metadata" && FROM_OWNERS_NAME.includes(path[1] ?? "")) return ["metadata", "name"];
    return path[0] === "spec" || path[0] === "metadata" ? [...at, ...path] : at;
  });

/** Says that it is not the owner that the server would refuse. */
export function aboutMade(diagnostic: Diagnostic, owner: string, made: string): Diagnostic {
  const start = isDenial(diagnostic)
    ? `The ${owner} would be stored, but each ${made} that it makes would be refused:`
    : `In the ${made} that it makes:`;
  return { ...diagnostic, message: `${start} ${diagnostic.message}` };
}
