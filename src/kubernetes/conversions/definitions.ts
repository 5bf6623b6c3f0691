import { isObject } from "../../primitives/json.ts";
import type { Conversion, Rewrite } from "./rewrite.ts";

const KEEP_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

/** Version 1 wants a type at every level, and prunes each level that does not say otherwise. */
function makeStructural(schema: Rewrite, keepsUnknown: boolean, isRoot = false): void {
  if (!isObject(schema.get(".")) || schema.has("x-kubernetes-int-or-string")) return;
  if (isRoot || schema.has("properties") || schema.has("additionalProperties")) schema.fill("type", "object");
  else if (schema.has("items")) schema.fill("type", "array");
  const isOpen = schema.get("type") === "object" && !schema.has("additionalProperties");
  if (!schema.has("type") || (keepsUnknown && isOpen)) schema.fill(KEEP_UNKNOWN, true);
  // The server has its own schema for the metadata.
  const metadata = isRoot ? schema.get("properties.metadata") : undefined;
  for (const below of [...schema.each("properties"), schema.at("items"), schema.at("additionalProperties")])
    if (below.get(".") !== metadata) makeStructural(below, keepsUnknown);
}

/** What all versions shared is now said for each. */
function distribute(spec: Rewrite, shared: string, own: string): void {
  const last = spec.each("versions").length - 1;
  for (let index = 0; index < last; index++) spec.copy(shared, `versions[${index}].${own}`);
  spec.move(shared, `versions[${last}].${own}`);
}

export const definition: Conversion = (object) => {
  const spec = object.at("spec");
  const keepsUnknown = spec.get("preserveUnknownFields") !== false;
  if (spec.each("versions").length === 0) {
    const name = spec.get("version");
    if (typeof name !== "string") return object.giveUp();
    spec.set("versions", [{ name, served: true, storage: true }]);
  }
  spec.remove("version");
  spec.remove("preserveUnknownFields");
  spec.fill("scope", "Namespaced");
  distribute(spec, "validation", "schema");
  distribute(spec, "subresources", "subresources");
  distribute(spec, "additionalPrinterColumns", "additionalPrinterColumns");
  for (const version of spec.each("versions")) {
    version.fill("schema.openAPIV3Schema", { type: "object", [KEEP_UNKNOWN]: true });
    makeStructural(version.at("schema.openAPIV3Schema"), keepsUnknown, true);
    for (const column of version.each("additionalPrinterColumns")) column.move("JSONPath", "jsonPath");
  }
  if (spec.get("conversion.strategy") !== "Webhook") return spec.remove("conversion.conversionReviewVersions");
  spec.move("conversion.webhookClientConfig", "conversion.webhook.clientConfig");
  spec.move("conversion.conversionReviewVersions", "conversion.webhook.conversionReviewVersions");
  spec.fill("conversion.webhook.conversionReviewVersions", ["v1beta1"]);
};
