import type { FieldPath } from "../../../primitives/field-path.ts";
import { isObject } from "../../../primitives/json.ts";
import type { PolicySpec } from "../../validating/shapes.ts";
import type { Kyverno } from "./shapes.ts";

/** Controllers that keep their Pod template at one path. */
export interface Controllers {
  readonly template: FieldPath;
  readonly members: readonly { readonly group: string; readonly kind: string; readonly resource: string }[];
}

const member = (group: string, kind: string): Controllers["members"][number] => ({
  group,
  kind,
  resource: `${kind.toLowerCase()}s`,
});

export const CONTROLLERS: readonly Controllers[] = [
  {
    template: ["spec", "template"],
    members: [
      ...["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"].map((kind) => member("apps", kind)),
      member("batch", "Job"),
    ],
  },
  { template: ["spec", "jobTemplate", "spec", "template"], members: [member("batch", "CronJob")] },
];

type Constraints = PolicySpec["matchConstraints"];

const isOnly = (values: readonly string[], value: string): boolean => values.length === 1 && values[0] === value;

function isAboutAllPods({ resourceRules, excludeResourceRules = [], objectSelector }: Constraints): boolean {
  const [rule, another] = resourceRules;
  const narrows = [
    objectSelector.matchLabels,
    objectSelector.matchExpressions,
    excludeResourceRules,
    rule?.resourceNames,
  ];
  if (!rule || another || narrows.some((part) => Object.keys(part ?? {}).length > 0)) return false;
  return isOnly(rule.apiGroups, "") && isOnly(rule.apiVersions, "v1") && isOnly(rule.resources, "pods");
}

/** The controllers for which Kyverno makes a copy of a policy about Pods. */
export function controllersFor({
  matchConstraints,
  autogen,
}: Kyverno["any"]["spec"]): { readonly template: FieldPath; readonly matchConstraints: Constraints }[] {
  const [{ resourceRules }, chosen] = [matchConstraints, autogen.podControllers?.controllers];
  const [pods] = resourceRules;
  if (!pods || !isAboutAllPods(matchConstraints)) return [];
  return CONTROLLERS.flatMap(({ template, members }) => {
    const rules = members
      .filter(({ resource }) => chosen?.includes(resource) ?? true)
      .map(({ group, resource }) => ({ ...pods, apiGroups: [group], resources: [resource] }));
    return rules.length > 0 ? { template, matchConstraints: { ...matchConstraints, resourceRules: rules } } : [];
  });
}

/** A template has no namespace, so that is left to the controller. */
const POD_FIELDS = /(object|oldObject)\.(?=spec|metadata(?!\.namespace\b))/g;

/** Kyverno replaces text, in messages too. So `object.?spec` stays the controller's own. */
export function forTemplate<T>(value: T, template: FieldPath, fields: RegExp = POD_FIELDS): T {
  const rewrite = (part: unknown): unknown => {
    if (typeof part === "string") return part.replace(fields, `$1.${template.join(".")}.`);
    if (Array.isArray(part)) return part.map(rewrite);
    return isObject(part) ? Object.fromEntries(Object.entries(part).map(([key, each]) => [key, rewrite(each)])) : part;
  };
  return rewrite(value) as T;
}
