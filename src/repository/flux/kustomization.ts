import { join } from "node:path";
import { groupVersionKind, namespaceOf } from "../../kubernetes/identity.ts";
import { Catalog } from "../../kubernetes/kinds.ts";
import { syntaxErrorIn } from "../../manifest/document.ts";
import { inNamespace, withMetadata } from "../changes.ts";
import { type Member, unknownPathsOf } from "../environments/cluster.ts";
import type { Deployer, Site } from "../environments/deployer.ts";
import { type Build, build } from "../kustomize/build.ts";
import { faultOfPath, inCheckout } from "../repository.ts";
import { resolved } from "../substitution.ts";
import { diagnosticAt, failed, identityOf, type Rendering, type Unbuilt, type Unit, writtenIn } from "../unit.ts";
import { overlaid, resourcesIn } from "./folder.ts";
import { afterPostBuild } from "./post-build.ts";
import { settingsReference } from "./settings.ts";
import { checkoutOf, findSource, KUSTOMIZATION, OWN_SOURCE, sourceReference } from "./sources.ts";
import { endlessWaits } from "./waiting.ts";

/** With a kubeconfig, Flux deploys to another cluster. */
export function destinationOf({ written, namespace }: Member): string | undefined {
  const { secretRef, configMapRef } = written.at("spec", "kubeConfig").object;
  const name = written.as(secretRef ?? configMapRef).at("name").text;
  return name === "" ? undefined : `${namespace}/${name}`;
}

/** Plain files need no build to be read, so what they say is still judged. */
function withPlainFiles({ unbuilt, inputs }: Build, files: readonly string[], member: Member, site: Site): Rendering {
  const sources = files.map((name) => site.tree.source(name));
  const isReplaced = ({ identity, source }: Unbuilt): boolean => identity !== undefined && sources.includes(source);
  const { unchecked: reason = "does-not-build", message = "Its folder does not build." } =
    unbuilt.find(({ problem }) => problem.unchecked)?.problem ?? {};
  const spec = member.written.at("spec");
  const isChanged = ["patches", "components", "patchesStrategicMerge", "patchesJson6902"].some(
    (field) => spec.at(field).exists,
  );
  const isAtFault = (source: Unit["source"]): boolean =>
    unbuilt.some((each) => each.source === source && !each.problem.unchecked);
  const units = sources.map(
    (source): Unit => ({
      ...resolved({ source }, site.settings.variables),
      partial: isChanged || isAtFault(source) ? { reason, message } : undefined,
      placeholders: spec.at("postBuild").exists ? "all" : undefined,
    }),
  );
  const skip = diagnosticAt(spec.at("path"), { rule: "kustomize", unchecked: reason, message });
  const rendering = { units, unbuilt: [...unbuilt.filter((each) => !isReplaced(each)), skip], inputs, isPartial: true };
  return inNamespace(rendering, spec.at("targetNamespace"), new Catalog(site.definitions()));
}

async function render(member: Member, site: Site): Promise<Rendering & { root?: string }> {
  const spec = member.written.at("spec");
  const path = spec.at("path");
  if (unknownPathsOf(member).some((each) => /^spec (path|sourceRef|components)\b/.test(each))) {
    const message = "What it deploys depends on a value that is not known.";
    return failed([diagnosticAt(path, { rule: "flux", unchecked: "needs-rendering", message })]);
  }
  const checkout = await checkoutOf(spec.at("sourceRef"), path.text, member, site);
  if ("units" in checkout) return checkout;
  const fault = faultOfPath(path, checkout, "flux", site.tree);
  if (fault) return failed([fault]);

  const folder = inCheckout(checkout, path.text);
  const own = site.kustomizations.at(folder);
  const ignore = findSource(sourceReference(spec.at("sourceRef"), member), site)?.written.at("spec", "ignore");
  const found = own ? [] : resourcesIn(folder, checkout.top, ignore, site);
  const base = own?.settings ?? path.as({ resources: found.map((entry) => path.as(entry)) });
  const isBroken = own && syntaxErrorIn(site.tree.source(own.file));
  const built = await build(isBroken ? own : overlaid(folder, base, spec, site), site);
  const root = site.tree.fetchedAround(folder) ? member.name : folder;
  const files = found.map((entry) => join(folder, entry)).filter((name) => site.tree.typeOf(name) === "file");
  if (built.isPartial && files.length > 0) return { ...withPlainFiles(built, files, member, site), root };
  return { ...withMetadata(afterPostBuild(built, member, site), spec.at("commonMetadata")), root };
}

/** Flux has no default namespace, as kubectl has. */
function withoutNamespace({ units, isPartial }: Rendering, site: Site): Unbuilt[] {
  const objects = isPartial ? [] : units.flatMap(writtenIn).filter(({ object }) => namespaceOf(object) === "");
  const catalog = new Catalog(objects.length > 0 ? site.definitions() : []);
  return objects.flatMap((each) => {
    const { origin, namespaced, kind } = catalog.find(groupVersionKind(each.object));
    if (origin === "unknown" || !namespaced) return [];
    const message = `This ${kind} names no namespace, and Flux has no default one, so it applies nothing of this Kustomization.`;
    const fix = "Set metadata.namespace, or the targetNamespace of the Flux Kustomization.";
    const problem = { rule: "flux/no-namespace", message, fix };
    return { ...diagnosticAt(each.at("metadata", "name"), problem), identity: identityOf(each.object) };
  });
}

export const kustomization: Deployer = {
  kind: KUSTOMIZATION,
  starts: true,
  needs(member) {
    const spec = member.written.at("spec");
    const source = sourceReference(spec.at("sourceRef"), member);
    const settings = spec.at("postBuild", "substituteFrom").items.map((entry) => settingsReference(entry, member));
    return source.name === OWN_SOURCE ? settings : [source, ...settings];
  },
  paths: ({ written }) => [written.at("spec", "path").text],
  destination: destinationOf,
  render,
  review: (member, applied, site) => [
    ...withoutNamespace(applied, site),
    ...endlessWaits(member, site.cluster, site.cluster.lacksDeployers),
  ],
};
