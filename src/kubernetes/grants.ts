import type { FieldPath } from "../primitives/field-path.ts";
import { canonicalJson, type JsonObject, listOrEmpty, objectOrEmpty, objectsIn, textOf } from "../primitives/json.ts";

/** An RBAC object, with the fields of it that a fault rests on. */
export interface Grant {
  readonly object: JsonObject;
  readonly paths: readonly FieldPath[];
}

export const RBAC_GROUP = "rbac.authorization.k8s.io";

/** RBAC's wildcards: all, the end of a URL, and one subresource of every resource. */
function includes(wide: string, narrow: string): boolean {
  if (wide.startsWith("*/")) return narrow.endsWith(wide.slice(1));
  return wide === narrow || ((wide === "*" || /^\/.*\*$/.test(wide)) && narrow.startsWith(wide.slice(0, -1)));
}

function covers(wide: JsonObject, narrow: JsonObject): boolean {
  const valuesOf = (rule: JsonObject, field: string): string[] => listOrEmpty(rule[field]).map(textOf);
  const [allowed, asked] = [valuesOf(wide, "resourceNames"), valuesOf(narrow, "resourceNames")];
  return (
    (allowed.length === 0 || (asked.length > 0 && asked.every((name) => allowed.includes(name)))) &&
    ["verbs", "apiGroups", "resources", "nonResourceURLs"].every((field) => {
      const before = valuesOf(wide, field);
      return valuesOf(narrow, field).every((value) => before.some((old) => includes(old, value)));
    })
  );
}

const rulesOf = ({ object, paths }: Grant): JsonObject[] =>
  [...new Set(paths.filter(([field]) => field === "rules").map(([, index]) => Number(index)))].map((index) =>
    objectOrEmpty(listOrEmpty(object.rules)[index]),
  );

const subjectsOf = ({ object }: Grant): string[] =>
  objectsIn(object.subjects).map(({ kind = "", namespace = "", name = "" }) => canonicalJson([kind, namespace, name]));

/** A right reaches as far as all the fields of its rule, and a role as far as its subjects, whichever a policy reads. */
export function widens(grant: Grant, old: Grant): boolean {
  const [oldRules, oldSubjects] = [rulesOf(old), new Set(subjectsOf(old))];
  const isOnRole = grant.paths.some(([field]) => field === "roleRef");
  return (
    (isOnRole && subjectsOf(grant).some((subject) => !oldSubjects.has(subject))) ||
    rulesOf(grant).some((rule) => !oldRules.some((wide) => covers(wide, rule)))
  );
}
