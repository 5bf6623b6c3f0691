import { objectOrEmpty } from "../../primitives/json.ts";
import type { Subject } from "../subject.ts";

/** A request as the ServiceAccount plugin leaves it, so far as that is certain: a new Pod has an account. */
export function withServiceAccount(subject: Subject): Subject {
  const { object, kind } = subject;
  const spec = objectOrEmpty(object?.spec);
  if (!object || kind.groupKind !== "core/Pod" || spec.serviceAccountName) return subject;
  const withAccount = (pod: typeof object): typeof object => ({
    ...pod,
    spec: { serviceAccountName: "default", serviceAccount: "default", ...objectOrEmpty(pod.spec) },
  });
  return { ...subject, object: withAccount(object), oldObject: subject.oldObject && withAccount(subject.oldObject) };
}
