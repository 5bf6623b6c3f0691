import { groupKindOf, groupVersionKind, nameOf, namespaceOf } from "../../kubernetes/identity.ts";
import { toJsonText } from "../../manifest/json-text.ts";
import { Manifest } from "../../manifest/manifest.ts";
import { Source } from "../../manifest/source.ts";
import type { JsonObject } from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { enumerate, quote } from "../../primitives/wording.ts";
import { Flaw, PolicyError, readAll, within } from "../errors.ts";
import { type Imported, type Importer, type Intake, joined } from "./importer.ts";
import { importerOf, isEngineSettings, isKubernetes } from "./table.ts";
import { unreadable } from "./unrunnable.ts";

interface Entry {
  readonly document: Manifest;
  readonly importer: Importer;
}

/** For an object that comes from no file. */
export const manifestsOf = (objects: readonly JsonObject[], name: string): Manifest[] =>
  readAll(objects.map((object) => new Source(name, toJsonText(object))));

function entriesOf(documents: readonly Manifest[]): Entry[] {
  return documents.flatMap((document) => {
    const importer = importerOf(document.object);
    return importer ? { document, importer } : [];
  });
}

/** Only a Namespace tells two namespaced policies apart, and kustomize gives one to kinds that have none. */
function identityOf({ document: { object }, importer }: Entry): string {
  return `${groupKindOf(groupVersionKind(object))} ${importer.isNamespaced ? namespaceOf(object) : ""} ${nameOf(object)}`;
}

function verifyVersion({ document: { object }, importer }: Entry): void {
  const { group, versions } = importer;
  if (isKubernetes(importer) || versions.includes(groupVersionKind(object).version)) return;
  const known = versions.map((version) => `${group}/${version}`);
  throw new Flaw(`The apiVersion of a ${object.kind} must be ${enumerate(known, "or")}.`, ["apiVersion"]);
}

function load(
  entry: Entry,
  companions: readonly Entry[],
  intake: Pick<Intake, "release" | "isDeployed" | "settings">,
): Partial<Imported> {
  const { document, importer } = entry;
  if (!("load" in importer)) return {};
  const own = companions.filter(
    (each) => "serves" in each.importer && each.importer.serves(each.document.object, document.object),
  );
  for (const each of [entry, ...own]) within(each.document, () => verifyVersion(each));
  const told = {
    ...intake,
    companions: own.map((each) => each.document),
    isNamespaced: importer.isNamespaced ?? false,
  };
  return within(document, () => importer.load(document, told));
}

/** A companion without its policy would be ignored, and its author would think that it holds. */
function verifyCompanion({ document, importer }: Entry, policies: readonly JsonObject[]): void {
  if (!("serves" in importer) || policies.some((policy) => importer.serves(document.object, policy))) return;
  importer.verify?.(document);
  const { kind, name = "", path } = importer.wanted?.(document.object) ?? {};
  const names = policies.filter((policy) => policy.kind === kind).map(nameOf);
  if (path) throw new Flaw(`No ${kind} ${quote(name)} was given.${didYouMean(name, names)}`, path);
}

/** Policies that are given to be enforced. Throws a `PolicyError` for a mistake, and for one that cannot be run. */
export function importGiven(documents: readonly Manifest[], release: Release): Imported {
  const entries = entriesOf(documents);
  const policies = entries.filter(({ importer }) => "load" in importer);
  const companions = entries.filter(({ importer }) => "serves" in importer);
  const objects = policies.map(({ document }) => document.object);
  for (const entry of companions) within(entry.document, () => verifyCompanion(entry, objects));
  const seen = new Set<string>();
  return joined(
    policies.map((entry) => {
      within(entry.document, () => {
        if (!seen.has(identityOf(entry))) return seen.add(identityOf(entry));
        throw new Flaw(`The policy ${quote(nameOf(entry.document.object))} is given twice.`, ["metadata", "name"]);
      });
      return load(entry, companions, { release, isDeployed: false, settings: [] });
    }),
  );
}

/**
 * The policies among a cluster's objects, as they apply there. Of two copies the later counts, and other kinds are
 * passed over. It refuses nothing: a policy that cannot be read is one that cannot be run.
 */
export function importDeployed(objects: readonly (Manifest | JsonObject)[], release: Release): Imported {
  const documents = objects.flatMap((each) => {
    if (each instanceof Manifest) return each;
    return importerOf(each) ? manifestsOf([each], `${each.kind} ${nameOf(each)}`) : [];
  });
  const settings = objects.map((each) => (each instanceof Manifest ? each.object : each)).filter(isEngineSettings);
  const entries = [...new Map(entriesOf(documents).map((entry) => [identityOf(entry), entry])).values()];
  const companions = entries.filter(({ importer }) => "serves" in importer);
  return joined(
    entries.map((entry) => {
      try {
        return load(entry, companions, { release, isDeployed: true, settings });
      } catch (error) {
        if (!(error instanceof PolicyError)) throw error;
        return { validating: [unreadable(entry.document, error, entry.importer.mutates)] };
      }
    }),
  );
}
