import type { Variable } from "../cel/environment.ts";
import type { Watch } from "../cel/trace.ts";
import { BOOL, DYN, listOf, mapTo, recordType, STRING, type Type } from "../cel/types.ts";
import { knownType } from "../kubernetes/built-in-types.ts";
import { celTypeOf } from "../kubernetes/cel-types.ts";
import { ACTIONS, type Action } from "../primitives/diagnostic.ts";
import type { FieldPath } from "../primitives/field-path.ts";
import type { Json, JsonObject } from "../primitives/json.ts";

export const OPERATIONS = ["CREATE", "UPDATE", "DELETE", "CONNECT"] as const;
export type Operation = (typeof OPERATIONS)[number];

export function milder(action: Action, other: Action | undefined): Action {
  return other && ACTIONS.indexOf(other) > ACTIONS.indexOf(action) ? other : action;
}

/** What every expression can see of the request that is being judged. */
export interface RequestView {
  readonly object: JsonObject | null;
  readonly oldObject: JsonObject | null;
  request(): JsonObject;
  /** Null for an object with no namespace. Throws `Unknowable` when the Namespace was not given. */
  namespaceObject(): Json;
}

/** The view for a trace. `at` is the path of its object, whose name and namespace the request repeats. */
export function watchedView(view: RequestView, watch: Watch, at: FieldPath = []): RequestView {
  const request = (): JsonObject => {
    const whole = view.request();
    const repeated = ["name", "namespace"].filter((field) => field in whole);
    const getter = (field: string): PropertyDescriptor => ({
      get: () => watch(whole[field], [...at, "metadata", field]),
    });
    return Object.defineProperties({ ...whole }, Object.fromEntries(repeated.map((field) => [field, getter(field)])));
  };
  return { ...view, object: view.object && watch(view.object, at), request };
}

const KIND = recordType("GroupVersionKind", { group: STRING, version: STRING, kind: STRING });
const RESOURCE = recordType("GroupVersionResource", { group: STRING, version: STRING, resource: STRING });

const REQUEST = recordType("AdmissionRequest", {
  kind: KIND,
  resource: RESOURCE,
  subResource: STRING,
  requestKind: KIND,
  requestResource: RESOURCE,
  requestSubResource: STRING,
  name: STRING,
  namespace: STRING,
  operation: STRING,
  userInfo: recordType("UserInfo", {
    username: STRING,
    uid: STRING,
    groups: listOf(STRING),
    extra: mapTo(listOf(STRING)),
  }),
  dryRun: BOOL,
  options: DYN,
});

export function requestVariables<Scope extends { readonly view: RequestView }>(
  objectType: Type = DYN,
): [string, Variable<Scope>][] {
  return [
    ["object", { type: objectType, read: ({ view }) => view.object }],
    ["oldObject", { type: objectType, read: ({ view }) => view.oldObject }],
    ["request", { type: REQUEST, read: ({ view }) => view.request() }],
    [
      "namespaceObject",
      { type: celTypeOf(knownType("core/v1/Namespace")), read: ({ view }) => view.namespaceObject() },
    ],
  ];
}
