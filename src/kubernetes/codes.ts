/** The findings that come from reading, decoding or a CRD's schema, and so from no rule: each with a reason and a fix. */
export const DERIVED_FINDINGS = {
  alternatives: ["The CRD allows only some forms here, with anyOf, oneOf or not.", "Keep the fields of one form."],
  "api-not-served": ["The release, or the CRD, does not serve this version.", "Use a version that it serves."],
  "apply-key": ["Server-side apply finds the items of a list by their keys.", "Give each item its own key."],
  "apply-needs-name": ["kubectl apply finds an object by its name.", "Set metadata.name, or use kubectl create."],
  "apply-too-large": ["kubectl apply copies the object into an annotation.", "Use kubectl apply --server-side."],
  base64: ["The field holds bytes, which are written in base64.", "Encode the value."],
  "deprecated-api": ["A later release stops serving this version.", "Use the version that replaces it."],
  duplicate: ["The CRD makes this list a set or a map.", "Change or remove one of the two items."],
  "duplicate-key": ["kubectl keeps the last of two equal keys, and drops the other without a word.", "Join the two."],
  "embedded-object": ["The CRD says that this field holds a whole object.", "Give it a valid kind and metadata."],
  enum: ["The CRD lists the values of this field.", "Use one of them."],
  expression: ["The server compiles an expression before it stores it.", "Correct the expression."],
  "expression-cost": [
    "The server estimates what an expression can cost, from the greatest sizes of what it reads.",
    "Bound those with maxItems, maxProperties and maxLength.",
  ],
  "feature-gate": ["The server drops this field while its gate is off.", "Turn the gate on, or remove the field."],
  "field-not-served": ["The target release lacks this field.", "Remove it, or target the cluster's release."],
  format: ["The CRD gives this string a format.", "Write it in that format."],
  "integer-range": ["The field holds 32 or 64 bits.", "Use a smaller number."],
  "not-utf8": ["kubectl replaces bytes that are not UTF-8.", "Save the file as UTF-8."],
  "opt-in-api": ["A server only has this version when a flag turns it on.", "Use a stable version."],
  pattern: ["The CRD gives this string a pattern.", "Make it match."],
  quantity: ["The field holds a quantity.", "Write a number and a unit, such as 100m or 512Mi."],
  range: ["The CRD limits this number.", "Use one in the range."],
  "removed-api": ["The target release no longer serves this version.", "Use the version that replaces it."],
  required: ["The CRD requires this field.", "Add it."],
  "schema-default": ["A default must be valid for its own field.", "Correct the default."],
  "selectable-field": ["A field selector compares one string, integer or boolean.", "Name such a field of the schema."],
  "structural-schema": [
    "The server must know each field's type without reading junctors.",
    "State types outside them.",
  ],
  "text-after-end": ["kubectl stops reading a document at its end marker.", "Start the next document with ---."],
  time: ["The field holds a time.", "Write it as RFC 3339 does."],
  "too-long": ["The CRD limits the size of this value.", "Shorten it."],
  "too-short": ["The CRD gives this value a least size.", "Add to it."],
  "unknown-api-version": ["The kind is in another group or version.", "Correct apiVersion."],
  "unknown-field": [
    "kubectl asks the server to refuse fields that it does not know.",
    "Correct the name or the indentation.",
  ],
  "unknown-format": ["The server ignores a format in a CRD that it does not know.", "Use one that it knows."],
  "unknown-kind": ["Neither the release nor the cluster has this kind.", "Correct the kind, or install its CRD."],
  "validation-rule": ["The CRD has a rule in x-kubernetes-validations.", "Make the rule hold."],
  "wrong-type": [
    "The server decodes each field as one type. YAML reads a bare on or 1.10 as no string.",
    "Write that type.",
  ],
} as const satisfies Record<string, readonly [reason: string, fix: string]>;

/** The last three are also rules of the module, which explain them. */
export type DerivedCode = keyof typeof DERIVED_FINDINGS | "name" | "replicas" | "deprecated-profile-annotation";

export const derived = (code: DerivedCode): string => `kubernetes/${code}`;
