import type { Member, Reference } from "../environments/cluster.ts";
import type { Site } from "../environments/deployer.ts";
import type { Address } from "../remote.ts";
import { type Checkout, inCheckout } from "../repository.ts";
import { diagnosticAt, failed, type Rendering } from "../unit.ts";
import type { Written } from "../written.ts";
import { type Generated, generatedAs } from "./artifacts.ts";

export const KUSTOMIZATION = "kustomize.toolkit.fluxcd.io/Kustomization";
/** The name that `flux bootstrap` gives to the repository which it works from. */
export const OWN_SOURCE = "flux-system";

export function sourceReference(reference: Written, { namespace }: Pick<Member, "namespace">): Reference {
  return {
    kind: `source.toolkit.fluxcd.io/${reference.at("kind").text}`,
    namespace: reference.at("namespace").text || namespace,
    name: reference.at("name").text,
  };
}

/** A source that the environment lacks may have been applied by hand, from another file. */
export function findSource(reference: Reference, { cluster, written }: Site): Member | undefined {
  const isIt = ({ name, namespace }: Member): boolean =>
    name === reference.name && [reference.namespace, ""].includes(namespace);
  return cluster.find(reference) ?? written(reference.kind).find(isIt);
}

export const elsewhere = (at: Written, message: string): Rendering =>
  failed([diagnosticAt(at, { rule: "flux", unchecked: "needs-network", message })]);

export const undefinedSource = (at: Written, { kind, namespace, name }: Reference): Rendering =>
  elsewhere(at, `It needs the ${kind.split("/")[1]} ${namespace}/${name}, which the repository does not define.`);

/** Of the fields that choose a revision, Flux takes the most exact. */
export function addressOf({ kind, written }: Member): Address | undefined {
  const url = written.at("spec", "url").text;
  const ref = (field: string): string => written.at("spec", "ref", field).text;
  if (kind.endsWith("/OCIRepository")) {
    const choice = ref("digest") ? { digest: ref("digest") } : ref("semver") ? { range: ref("semver") } : {};
    return {
      type: "artifact",
      url,
      ...(!ref("digest") && !ref("semver") && { tag: ref("tag") || "latest" }),
      ...choice,
    };
  }
  if (!kind.endsWith("/GitRepository")) return undefined;
  const exact = ref("commit") || ref("name");
  if (!exact && ref("semver")) return { type: "git", url, range: ref("semver") };
  return { type: "git", url, ref: exact || ref("tag") || ref("branch") || "master" };
}

async function checkoutOfArtifact(
  { generator, part }: Generated,
  by: Written,
  path: string,
  site: Site,
): Promise<Checkout | Rendering> {
  const message = `Only Flux can put together the files of the ArtifactGenerator ${generator.name}.`;
  if (!part || part.source.at("kind").text === "ExternalArtifact")
    return failed([diagnosticAt(by, { rule: "flux", unchecked: "needs-rendering", message })]);
  const whole = await checkoutOf(part.source, `${part.folder}/${path}`, generator, site);
  return "units" in whole ? whole : { ...whole, top: inCheckout(whole, part.folder) };
}

/** The files of the source that a deployer names, in which it wants `path`. */
export async function checkoutOf(by: Written, path: string, member: Member, site: Site): Promise<Checkout | Rendering> {
  const { repository, tree, cluster } = site;
  const reference = sourceReference(by, member);
  const generated = generatedAs(reference, site);
  if (generated) return checkoutOfArtifact(generated, by, path, site);
  const source = findSource(reference, site);
  const spec = source?.written.at("spec");
  const serves = ({ written, namespace }: Member): boolean => {
    const { name, kind } = sourceReference(written.at("spec", "sourceRef"), { namespace });
    return name === reference.name && kind === reference.kind && repository.has(written.at("spec", "path").text);
  };
  const isUsedHere = (): boolean => repository.has(path) || cluster.all(KUSTOMIZATION).some(serves);

  const isNamed = spec !== undefined && repository.isAt(spec.at("url").text, path, member.written.place().source.name);
  const isGit = reference.kind.endsWith("/GitRepository");
  const isOwn = reference.name === OWN_SOURCE ? !source || isUsedHere() : !source && isGit && isUsedHere();
  // Its URL may be that of an artifact which is built from this repository, or its files may come from other sources too.
  const isWhole = isGit && !spec?.at("include").exists;
  if (isOwn) return { top: repository.top, isCertain: repository.isInGit && isWhole && reference.name === OWN_SOURCE };
  const revision = ["commit", "name", "semver", "tag", "branch"]
    .map((field) => spec?.at("ref", field).text)
    .find(Boolean);
  const here = isNamed && isGit && repository.checkoutAt(revision ?? "", path);
  if (here) return { ...here, isCertain: here.isCertain && isWhole };
  if (!source) return undefinedSource(by, reference);
  const address = addressOf(source);
  if (!address) return elsewhere(by, `Only a cluster can read its ${by.at("kind").text}.`);
  const fetched = await site.settings.fetch(address);
  if ("lack" in fetched) return elsewhere(by, fetched.lack);
  return { top: tree.adopt(fetched.path), isCertain: !spec?.at("include").exists };
}
