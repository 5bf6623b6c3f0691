import type { Diagnostic } from "../primitives/diagnostic.ts";
import { isObject, type JsonObject, objectOrEmpty, stringOrEmpty } from "../primitives/json.ts";
import type { Release } from "../primitives/release.ts";
import { derived } from "./codes.ts";
import { containersOf, ensure } from "./defaults/defaulter.ts";
import { metadataOf } from "./identity.ts";

function profileOf(annotation: string): JsonObject | undefined {
  if (annotation === "unconfined") return { type: "Unconfined" };
  if (annotation === "runtime/default") return { type: "RuntimeDefault" };
  const localhostProfile = /^localhost\/(\S|\S.{0,4093}\S)$/s.exec(annotation)?.[1];
  return localhostProfile === undefined ? undefined : { type: "Localhost", localhostProfile };
}

/**
 * In a new Pod, a container's AppArmor annotation becomes its field, unless the Pod's field says the same.
 * The warning comes from here, because no rule can tell such a field from one that was written.
 */
export function adoptAppArmorAnnotations(pod: JsonObject, release: Release): Diagnostic[] {
  const spec = objectOrEmpty(pod.spec);
  const { annotations } = metadataOf(pod);
  if (release < 30 || !isObject(annotations) || objectOrEmpty(spec.os).name === "windows") return [];
  const shared = objectOrEmpty(objectOrEmpty(spec.securityContext).appArmorProfile);
  const warnings: Diagnostic[] = [];
  for (const container of containersOf(spec)) {
    const key = `container.apparmor.security.beta.kubernetes.io/${stringOrEmpty(container.name)}`;
    const profile = profileOf(stringOrEmpty(annotations[key]));
    if (!profile || objectOrEmpty(container.securityContext).appArmorProfile) continue;
    if (profile.type === shared.type && profile.localhostProfile === shared.localhostProfile) continue;
    ensure(container, "securityContext").appArmorProfile = profile;
    warnings.push({
      rule: derived("deprecated-profile-annotation"),
      path: ["metadata", "annotations", key],
      message: "The AppArmor annotation of this container is deprecated.",
      fix: "Use securityContext.appArmorProfile.",
      action: "warn",
      atKey: true,
    });
  }
  return warnings;
}
