import { withValue } from "../../src/engine/testing/cases.ts";
import type { Struct } from "../../src/kubernetes/schema.ts";
import { Site } from "../../src/kubernetes/site.ts";
import { formatPath } from "../../src/primitives/field-path.ts";
import { canonicalJson, type Json, type JsonObject, objectOrEmpty } from "../../src/primitives/json.ts";
import { quote } from "../../src/primitives/wording.ts";
import type { Random } from "./random.ts";
import type { Values } from "./values.ts";

export interface Mutant {
  readonly object: JsonObject;
  readonly changes: readonly string[];
}

export function sitesIn(site: Site): Site[] {
  const { value } = site;
  if (typeof value !== "object" || value === null) return [site];
  const steps = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return [site, ...steps.flatMap((step) => sitesIn(site.child(step)))];
}

/** The server routes by these, or owns them, so changing one asks another question. */
const FIXED =
  /^(apiVersion|kind|status|metadata\.(resourceVersion|uid|selfLink|\w+Timestamp|deletion\w+))\b|managedFields/;

/** A place that holds a value, or a new one beside or below it. */
function choosePlace(root: Site, random: Random, values: Values): Site {
  const site = random.pick(sitesIn(root));
  const { schema, value } = site;
  if (!schema || schema.form === "scalar" || typeof value !== "object" || (site.parent && random.oneIn(4))) return site;
  if (schema.form === "list") return site.child(Object.keys(value ?? []).length);
  if (schema.form === "map") return site.child(values.keyFor(site));
  return schema.fields().size > 0 ? site.child(random.pick([...schema.fields().keys()])) : site;
}

function chooseValue(site: Site, random: Random, values: Values): Json {
  if (site.value !== undefined && random.oneIn(5)) return null;
  const sibling = typeof site.step === "number" ? site.parent?.child(0).value : undefined;
  return sibling !== undefined && random.oneIn(2) ? sibling : values.for(site);
}

/** Makes one change, or a few, at places that the schema knows. Null removes a field. */
export function mutate(source: JsonObject, struct: Struct, random: Random, values: Values): Mutant {
  let object = source;
  const changes: string[] = [];
  while (changes.length === 0 || random.oneIn(4)) {
    const site = choosePlace(new Site(object, struct), random, values);
    const path = formatPath(site.path);
    if (FIXED.test(path)) continue;
    const value = chooseValue(site, random, values);
    if (canonicalJson(value).includes('"managedFields"')) continue;
    object = objectOrEmpty(withValue(object, site.path, value));
    changes.push(`${path} = ${typeof value === "object" ? JSON.stringify(value) : quote(value)}`);
  }
  return { object, changes };
}
