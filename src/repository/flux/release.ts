import { createHash } from "node:crypto";
import { Catalog } from "../../kubernetes/kinds.ts";
import { inNamespace, withMetadata } from "../changes.ts";
import { type Member, type Reference, unknownPathsOf } from "../environments/cluster.ts";
import type { Deployer, Site } from "../environments/deployer.ts";
import { install } from "../helm/install.ts";
import { valuesIn } from "../helm/values.ts";
import { diagnosticAt, failed, type Rendering } from "../unit.ts";
import type { Written } from "../written.ts";
import { chartOf } from "./chart.ts";
import { destinationOf } from "./kustomization.ts";
import { postRendered } from "./post-renderer.ts";
import { settingsReference } from "./settings.ts";
import { OWN_SOURCE, sourceReference } from "./sources.ts";
import { valuesOf } from "./values.ts";
import { dependenciesOf, endlessWaits } from "./waiting.ts";

const LONGEST_NAME = 53;

function releaseName({ written, name }: Member): string {
  const { releaseName: given, targetNamespace } = written.at("spec").object;
  const whole = written.as(given).text || (targetNamespace ? `${targetNamespace}-${name}` : name);
  const hash = createHash("sha256").update(whole).digest("hex").slice(0, 12);
  return whole.length > LONGEST_NAME ? `${whole.slice(0, LONGEST_NAME - hash.length - 1)}-${hash}` : whole;
}

function flagsOf(spec: Written): string[] {
  const options = spec.at("install");
  return [
    ...(options.at("crds").text === "Skip" || options.at("skipCRDs").isTrue ? [] : ["--include-crds"]),
    ...(spec.at("test", "enable").isTrue ? [] : ["--skip-tests"]),
    ...(options.at("disableHooks").isTrue ? ["--no-hooks"] : []),
    ...(options.at("disableSchemaValidation").isTrue ? ["--skip-schema-validation"] : []),
  ];
}

async function render(member: Member, site: Site): Promise<Rendering & { root?: string }> {
  const spec = member.written.at("spec");
  if (
    unknownPathsOf(member).some((path) =>
      /^(metadata name|spec (chart|chartRef|releaseName|targetNamespace))\b/.test(path),
    )
  ) {
    const message = "What it installs depends on a value that is not known.";
    return failed([diagnosticAt(spec, { rule: "flux", unchecked: "needs-rendering", message })]);
  }
  const found = await chartOf(member, site);
  if ("units" in found) return found;
  const { files = [], ...chart } = found;
  const { values, ...doubts } = valuesOf(member, site);
  const namespace = spec.at("targetNamespace").or(member.written.at("metadata", "namespace"));
  let rendering = await install(
    {
      ...chart,
      ...doubts,
      name: releaseName(member),
      namespace: namespace.text,
      values: [...files.flatMap((name) => valuesIn(site.tree.source(name))), ...values],
      flags: flagsOf(spec),
    },
    site,
  );
  for (const each of spec.at("postRenderers").items)
    rendering = await postRendered(rendering, each.at("kustomize"), site);
  rendering = inNamespace(
    withMetadata(rendering, spec.at("commonMetadata")),
    namespace,
    new Catalog(site.definitions()),
  );
  const root = typeof chart.chart === "string" && !site.tree.fetchedAround(chart.chart) ? chart.chart : member.name;
  return { ...rendering, inputs: [...rendering.inputs, ...files], root };
}

export const helmRelease: Deployer = {
  kind: "helm.toolkit.fluxcd.io/HelmRelease",
  installsChart: () => true,
  needs(member): Reference[] {
    const spec = member.written.at("spec");
    const source = sourceReference(spec.at("chartRef").or(spec.at("chart", "spec", "sourceRef")), member);
    const settings = spec.at("valuesFrom").items.map((entry) => settingsReference(entry, member));
    return [...(source.name === OWN_SOURCE ? [] : [source]), ...settings, ...dependenciesOf(member)];
  },
  destination: destinationOf,
  render,
  review: (member, _, { cluster }) => endlessWaits(member, cluster, cluster.lacksDeployers),
};
