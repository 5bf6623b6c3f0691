import { OPERATIONS } from "../policy/request.ts";
import type { FactNeed } from "./fact-needs.ts";
import { namesEvents, type RequestRule } from "./request-needs.ts";

const takes = (patterns: readonly string[], value: string): boolean =>
  patterns.includes("*") || patterns.includes(value);

/** As the API server matches: `pods/*` takes `pods` too, and `*` takes no subresource. */
function takesResource(pattern: string, wanted: string): boolean {
  const [[parent = "", child = ""], [wantedParent = "", wantedChild = ""]] = [pattern.split("/"), wanted.split("/")];
  return takes([parent], wantedParent) && takes([child], wantedChild);
}

/** The resources of which some request is needed and not sent, named as kubectl names them. */
export function missingRequests(needed: readonly RequestRule[], sent: readonly RequestRule[]): string[] {
  const missing = needed.flatMap(({ apiGroups, apiVersions, operations, resources }) =>
    apiGroups.flatMap((group) =>
      resources.flatMap((resource) => {
        const isEvents = namesEvents({ apiGroups: [group], resources: [resource] });
        const rules = sent.filter(
          (rule) =>
            (!isEvents || namesEvents(rule)) &&
            takes(rule.apiGroups, group) &&
            apiVersions.every((version) => takes(rule.apiVersions, version)) &&
            rule.resources.some((pattern) => takesResource(pattern, resource)),
        );
        const lacking = OPERATIONS.filter(
          (operation) => takes(operations, operation) && !rules.some((rule) => takes(rule.operations, operation)),
        );
        const name = resource.replace(/^[^/]*/, (parent) => (group ? `${parent}.${group}` : parent));
        if (lacking.length === 0) return [];
        return rules.length === 0 ? name : `${lacking.join("/")} of ${name}`;
      }),
    ),
  );
  return [...new Set(missing)];
}

export function missingFacts(needed: readonly FactNeed[], granted: readonly FactNeed[]): FactNeed[] {
  return needed.filter(
    ({ kind, namespace }) => !granted.some((each) => each.kind === kind && ["", namespace].includes(each.namespace)),
  );
}

export const describeFactNeed = ({ kind, namespace }: Pick<FactNeed, "kind" | "namespace">): string =>
  namespace ? `${kind} in ${namespace}` : kind;
