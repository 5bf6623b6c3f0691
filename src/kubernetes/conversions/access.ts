import type { Conversion } from "./rewrite.ts";

export const webhooks: Conversion = (object) => {
  for (const webhook of object.each("webhooks")) {
    webhook.fill("admissionReviewVersions", ["v1beta1"]);
    webhook.fill("failurePolicy", "Ignore");
    webhook.fill("matchPolicy", "Exact");
    webhook.fill("timeoutSeconds", 30);
    // Version 1 only takes webhooks that are harmless in a dry run. One that admits to effects needs its author.
    const effects = webhook.get("sideEffects") ?? "Unknown";
    if (effects === "Some") object.giveUp();
    if (effects === "Unknown") webhook.set("sideEffects", "None");
  }
};

export const alphaPolicyBinding: Conversion = (object) => {
  object.fill("spec.validationActions", ["Deny"]);
  if (object.has("spec.paramRef")) object.fill("spec.paramRef.parameterNotFoundAction", "Deny");
};

export const alphaRoleBinding: Conversion = (object) => {
  for (const subject of object.each("subjects")) {
    subject.remove("apiVersion");
    if (subject.get("kind") !== "User" || subject.get("name") !== "*") continue;
    subject.set("kind", "Group");
    subject.set("name", "system:authenticated");
  }
};

export const accessReview: Conversion = (object) => object.move("spec.group", "spec.groups");

/** The old version chose a signer by what the request held, and mostly one that the new version refuses. */
export const signingRequest: Conversion = (object) => {
  if (!object.has("spec.signerName")) object.giveUp();
  object.fill("spec.usages", ["digital signature", "key encipherment"]);
};

/** No shares used to mean the default. */
export const priorityLevel: Conversion = (object) => {
  const limited = object.at("spec.limited");
  limited.move("assuredConcurrencyShares", "nominalConcurrencyShares");
  const meansZero = object.has('metadata.annotations["flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares"]');
  if (limited.get("nominalConcurrencyShares") === 0 && !meansZero) limited.set("nominalConcurrencyShares", 30);
};
