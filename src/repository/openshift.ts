import type { Unknown } from "../engine/unknowns.ts";
import { groupVersionKind, namespaceOf } from "../kubernetes/identity.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import { fromJsonText } from "../manifest/json-text.ts";
import { isJson } from "../manifest/split.ts";
import { textsIn, withTexts } from "../primitives/field-path.ts";
import type { Json } from "../primitives/json.ts";
import type { Variables } from "./substitution.ts";
import { type Cause, type Unit, unitOf } from "./unit.ts";
import { noValueFor } from "./unknowns.ts";
import type { Written } from "./written.ts";

const AS_TEXT = /\$\{(\w+)\}/g;
const AS_JSON = /^\$\{\{(\w+)\}\}$/;
const UNGROUPED: Cause = { reason: "no-schema", message: "Only OpenShift knows which group this kind of v1 is in." };

/** The objects of an OpenShift Template, as `oc process` gives them. A parameter with no value is its user's to give. */
export function processTemplate(template: Written, name: string, variables: Variables): Unit[] {
  const values = new Map(
    template.at("parameters").items.map((each) => {
      const parameter = each.at("name").text;
      return [parameter, variables.get(parameter) ?? (each.at("value").text || undefined)];
    }),
  );
  const inText = (text: string): string => text.replace(AS_TEXT, (whole, parameter) => values.get(parameter) ?? whole);
  const inValue = (text: string): Json => {
    const value = values.get(AS_JSON.exec(text)?.[1] ?? "");
    return value === undefined ? inText(text) : isJson(value) ? fromJsonText(value) : value;
  };
  const labels = template.at("labels");
  return template.at("objects").items.map((given) => {
    // A namespace counts only where a parameter gives it.
    const metadata = given
      .at("metadata")
      .with(namespaceOf(given.object).includes("${") ? {} : { namespace: undefined });
    const whole = given.with({ metadata: labels.exists ? metadata.mergedWith(labels.as({ labels })) : metadata });
    const object = whole.as(withTexts(whole.object, inValue, inText));
    const unknowns = [...textsIn(object.object)].flatMap(({ text, path, atKey }): Unknown[] => {
      const open = [...text.matchAll(/\$\{\{?(\w+)\}/g)].find(([, parameter = ""]) => values.has(parameter));
      return open ? [{ path, atKey, ...noValueFor(open[1] ?? "") }] : [];
    });
    const kind = groupVersionKind(object.object);
    if (kind.group === "" && new Catalog().find(kind).origin === "unknown") unknowns.push({ path: [], ...UNGROUPED });
    return { ...unitOf(name, object), unknowns, placeholders: "none" };
  });
}
