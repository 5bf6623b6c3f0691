import { nameOf, namespaceOf } from "../../kubernetes/identity.ts";
import { keyOf, type Member, membersOf, type Reference, unknownPathsOf } from "../environments/cluster.ts";
import type { Site } from "../environments/deployer.ts";
import { WAS_ENCRYPTED } from "../substitution.ts";
import type { Unit } from "../unit.ts";
import type { Written } from "../written.ts";

/** The keys of a ConfigMap or a Secret. One whose value is not known has none. */
export type Entries = ReadonlyMap<string, Written | undefined>;

export const settingsReference = (entry: Written, { namespace }: Member): Reference => ({
  kind: `core/${entry.at("kind").text}`,
  namespace,
  name: entry.at("name").text,
});

function entriesOf(member: Member, hidesSecrets: boolean): Entries {
  const { written, kind } = member;
  const [isSecret, unknown] = [kind === "core/Secret", unknownPathsOf(member)];
  const read = (field: string): [string, Written | undefined][] =>
    written.at(field).entries.map(([key, value]) => {
      // The values of a ConfigMap may be whole files, in which a placeholder spoils only its own field.
      const isHidden =
        value.text === WAS_ENCRYPTED || (isSecret && (hidesSecrets || unknown.includes(`${field} ${key}`)));
      const text = isSecret && field === "data" ? Buffer.from(value.text, "base64").toString() : value.text;
      return [key, isHidden ? undefined : value.as(text)];
    });
  return new Map([...read("data"), ...(isSecret ? read("stringData") : [])]);
}

/** What the ConfigMap or Secret holds that an entry names, if it is known. `own` is what the member itself applies. */
export function settingsIn(
  entry: Written,
  member: Member,
  site: Site,
  own: () => readonly Unit[] = () => [],
): Entries | undefined {
  const reference = settingsReference(entry, member);
  const found = site.cluster.find(reference) ?? membersOf(own()).find((each) => keyOf(each) === keyOf(reference));
  if (found) {
    site.cluster.consulted.add(found.written.object);
    return entriesOf(found, site.settings.hidesSecrets === true);
  }
  const fact = site.settings
    .facts()
    .find(
      (each) =>
        reference.kind === "core/ConfigMap" &&
        each.kind === "ConfigMap" &&
        nameOf(each) === reference.name &&
        namespaceOf(each) === reference.namespace,
    );
  return fact?.data ? new Map(entry.as(fact.data).entries.map(([key, { text }]) => [key, entry.as(text)])) : undefined;
}
