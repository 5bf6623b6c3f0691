import { join } from "node:path";
import { Catalog } from "../../kubernetes/kinds.ts";
import { getOwn } from "../../primitives/json.ts";
import { quote } from "../../primitives/wording.ts";
import { exploded, inNamespace } from "../changes.ts";
import { keyOf, type Member, membersOf, unknownPathsOf } from "../environments/cluster.ts";
import type { Deployer, Site } from "../environments/deployer.ts";
import { faultOfPath, inCheckout } from "../repository.ts";
import { failed, joined, NOTHING, type Rendering } from "../unit.ts";
import { Written } from "../written.ts";
import { readDirectory } from "./directory.ts";
import { installSource } from "./helm.ts";
import { buildWithOptions } from "./kustomize.ts";
import { checkoutOf, leaves, refused, skipped } from "./sources.ts";

const OWN_CLUSTER = /^(in-cluster|https:\/\/kubernetes\.default\.svc(:443)?\/?)?$/;

function sourcesOf({ written }: Member): Written[] {
  const spec = written.at("spec");
  const single = spec.at("source").or(spec.at("sourceHydrator", "drySource"));
  return spec.at("sources").items.length > 0 ? spec.at("sources").items : single.exists ? [single] : [];
}

/** Replaces the variables of Argo CD's build environment. Any other becomes empty there. */
function expanderFor({ written, name }: Member, source: Written): (text: string) => string {
  const known: Record<string, string> = {
    NAME: name,
    NAMESPACE: written.at("spec", "destination", "namespace").text,
    PROJECT_NAME: written.at("spec", "project").text,
    SOURCE_PATH: source.at("path").text,
    SOURCE_REPO_URL: source.at("repoURL").text,
    SOURCE_TARGET_REVISION: source.at("targetRevision").text,
  };
  const lookUp = (variable: string): string =>
    getOwn(known, variable.replace(/^ARGOCD_APP_/, "")) ?? (/^(ARGOCD|KUBE)_/.test(variable) ? `\${${variable}}` : "");
  return (text) =>
    text.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced, bare) => ((braced ?? bare) ? lookUp(braced ?? bare) : "$"));
}

/** A file in the folder can change the options of every Application, or of one. */
function withOverrides(source: Written, folder: string, name: string, { tree }: Site): Written {
  return [".argocd-source.yaml", `.argocd-source-${name}.yaml`]
    .map((file) => join(folder, file))
    .filter((file) => tree.holds(folder, file))
    .flatMap((file) => Written.documentsOf(tree.source(file)))
    .reduce((all, each) => all.mergedWith(each), source);
}

async function renderSource(given: Written, member: Member, site: Site): Promise<Rendering & { root?: string }> {
  const { tree, kustomizations } = site;
  const [url, revision, path, chart] = [
    given.at("repoURL"),
    given.at("targetRevision").text,
    given.at("path"),
    given.at("chart"),
  ];
  const common = {
    name: member.name,
    namespace: member.written.at("spec", "destination", "namespace").text,
    sources: sourcesOf(member),
    expand: expanderFor(member, given),
    hasPlaceholders: unknownPathsOf(member).some((each) => /^spec sources?( \d+)? helm/.test(each)),
  };
  if (given.at("plugin").exists)
    return skipped(
      given.at("plugin"),
      "needs-rendering",
      `It needs the plugin ${quote(given.at("plugin", "name").text || "that Argo CD finds for it")}.`,
    );
  if (chart.text !== "") {
    const address = {
      type: "chart",
      url: url.text.includes("://") ? url.text : `oci://${url.text}`,
      name: chart.text,
      ...(revision && { version: revision }),
    } as const;
    return {
      ...(await installSource(
        { ...common, by: chart, chart: address, options: given.at("helm"), checkout: undefined },
        site,
      )),
      root: member.name,
    };
  }
  if (path.text === "" && given.at("ref").exists) return NOTHING;

  const checkout = await checkoutOf(url, revision, path.text, site);
  if ("units" in checkout) return checkout;
  const fault = faultOfPath(path, checkout, "argo", tree);
  const failure = leaves(checkout, path) ?? (fault && failed([fault]));
  if (failure) return failure;
  const folder = inCheckout(checkout, path.text);
  const source = withOverrides(given, folder, member.name, site);
  const [layer, isChart] = [kustomizations.at(folder), tree.typeOf(join(folder, "Chart.yaml")) === "file"];
  const named = ["helm", "kustomize", "directory"].filter((field) => source.at(field).exists);
  const type = named[0] ?? (layer ? "kustomize" : isChart ? "helm" : "directory");
  const root = tree.fetchedAround(folder) ? member.name : folder;
  // Argo CD drops empty options, such as `recurse: false`, before it chooses.
  const isEmpty = source.at(type).entries.every(([, { value }]) => !value);
  if (layer && (type === "kustomize" || isEmpty))
    return { ...(await buildWithOptions(layer, source.at("kustomize"), common.expand, site)), root };
  if (isChart && (type === "helm" || isEmpty))
    return {
      ...(await installSource({ ...common, by: path, chart: folder, options: source.at("helm"), checkout }, site)),
      root,
    };
  if (type === "directory" || isEmpty)
    return { ...readDirectory(folder, checkout.top, source.at("directory"), site), root };
  return refused(source.at(type), "path", `${folder} holds no ${type === "helm" ? "Chart.yaml" : "kustomization"}.`);
}

/** Of an object that several sources give, Argo CD applies the last. */
function withoutThoseOf(later: readonly Rendering[], rendering: Rendering): Rendering {
  const keys = new Set(
    membersOf(later.flatMap(({ units }) => units)).flatMap((each) => (each.name ? keyOf(each) : [])),
  );
  const parts = rendering.units.map((unit) => {
    const members = keys.size > 0 ? membersOf([unit]) : [];
    const kept = members.filter((each) => !keys.has(keyOf(each))).map(({ written }) => written);
    return { ...NOTHING, ...(kept.length < members.length ? exploded(unit, kept) : { units: [unit] }) };
  });
  return joined([{ ...rendering, units: [] }, ...parts]);
}

async function render(member: Member, site: Site): Promise<Rendering & { root?: string | undefined }> {
  const spec = member.written.at("spec");
  if (unknownPathsOf(member).some((path) => /^(metadata name|spec sources?( \d+)? (repoURL|path|chart))$/.test(path)))
    return skipped(spec, "needs-rendering", "What it deploys depends on a value that is not known.");
  const parts = [];
  for (const source of sourcesOf(member)) parts.push(await renderSource(source, member, site));
  const catalog = new Catalog(site.definitions());
  const placed = parts.map((part) => inNamespace(part, spec.at("destination", "namespace"), catalog));
  const rendering = joined(placed.map((part, index) => withoutThoseOf(placed.slice(index + 1), part)));
  return { ...rendering, root: parts.find(({ root }) => root)?.root };
}

export const application: Deployer = {
  kind: "argoproj.io/Application",
  starts: true,
  installsChart: (member) => sourcesOf(member).some((source) => source.at("chart").exists || source.at("helm").exists),
  paths: (member) => sourcesOf(member).flatMap((source) => source.at("path").text || []),
  destination({ written }) {
    const { text } = written.at("spec", "destination", "name").or(written.at("spec", "destination", "server"));
    return OWN_CLUSTER.test(text) ? undefined : text.replace(/^https:\/\/|\/$/g, "");
  },
  render,
};
