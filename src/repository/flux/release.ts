import { createHash } from "node:crypto";
import { join } from "node:path";
import { nameOf } from "../../kubernetes/identity.ts";
import { Catalog } from "../../kubernetes/kinds.ts";
import { inNamespace, unreadablesOf, withMetadata } from "../changes.ts";
import { type Member, type Reference, unknownPathsOf } from "../environments/cluster.ts";
import type { Deployer, Site } from "../environments/deployer.ts";
import { type Installation, install } from "../helm/install.ts";
import { valuesIn } from "../helm/values.ts";
import { type Built, build } from "../kustomize/build.ts";
import { faultOfPath, inCheckout } from "../repository.ts";
import { diagnosticAt, failed, joined, objectsOf, type Rendering, type Unit, writtenIn } from "../unit.ts";
import type { Written } from "../written.ts";
import { overlaid } from "./folder.ts";
import { destinationOf } from "./kustomization.ts";
import { settingsReference } from "./settings.ts";
import {
  addressOf,
  checkoutOf,
  elsewhere,
  findSource,
  OWN_SOURCE,
  sourceReference,
  undefinedSource,
} from "./sources.ts";
import { valuesOf } from "./values.ts";
import { dependenciesOf, endlessWaits } from "./waiting.ts";

const LONGEST_NAME = 53;

type ChartOf = Pick<Installation, "by" | "chart" | "ownValues"> & { readonly files?: readonly string[] };

function releaseName({ written, name }: Member): string {
  const { releaseName: given, targetNamespace } = written.at("spec").object;
  const whole = written.as(given).text || (targetNamespace ? `${targetNamespace}-${name}` : name);
  const hash = createHash("sha256").update(whole).digest("hex").slice(0, 12);
  return whole.length > LONGEST_NAME ? `${whole.slice(0, LONGEST_NAME - hash.length - 1)}-${hash}` : whole;
}

/** `spec` is that of a HelmChart, or the template for one. */
async function chartIn(spec: Written, owner: Member, site: Site): Promise<ChartOf | Rendering> {
  const [by, from] = [spec.at("chart"), spec.at("sourceRef")];
  const files = [spec.at("valuesFile"), ...spec.at("valuesFiles").items].map(({ text }) => text).filter(Boolean);
  if (from.at("kind").text === "HelmRepository") {
    const reference = sourceReference(from, owner);
    const [url, version] = [findSource(reference, site)?.written.at("spec", "url").text, spec.at("version").text];
    if (url === undefined) return undefinedSource(from, reference);
    return { by, chart: { type: "chart", url, name: by.text, ...(version && { version }) }, ownValues: files };
  }
  const checkout = await checkoutOf(from, by.text, owner, site);
  if ("units" in checkout) return checkout;
  const folder = inCheckout(checkout, by.text);
  const fault = site.tree.typeOf(folder) === "file" ? undefined : faultOfPath(by, checkout, "flux", site.tree);
  if (fault) return failed([fault]);
  const inSource = files
    .map((name) => inCheckout(checkout, name))
    .filter((name) => site.tree.holds(checkout.top, name));
  return { by, chart: folder, files: inSource };
}

async function chartOf(member: Member, site: Site): Promise<ChartOf | Rendering> {
  const by = member.written.at("spec", "chartRef");
  if (!by.exists) return chartIn(member.written.at("spec", "chart", "spec"), member, site);
  const reference = sourceReference(by, member);
  const source = findSource(reference, site);
  if (!source) return undefinedSource(by, reference);
  if (by.at("kind").text === "HelmChart") return chartIn(source.written.at("spec"), source, site);
  const chart = addressOf(source);
  return chart ? { by, chart } : elsewhere(by, `Only a cluster can read its ${by.at("kind").text}.`);
}

/** Each post-renderer is a kustomization around the output of the one before. */
async function postRendered(rendering: Rendering, patching: Written, site: Site): Promise<Rendering> {
  if (rendering.units.flatMap(writtenIn).length === 0) return rendering;
  const folder = join(site.repository.top, ".post-renderer");
  const settings = overlaid(folder, patching.as({ resources: ["output.yaml"] }), patching, site);
  const { objects, ...built } = await build(settings, site, new Map([[join(folder, "output.yaml"), rendering.units]]));
  if (built.isPartial)
    return joined([
      { ...rendering, units: [] },
      { ...built, units: [] },
    ]);
  const unitOf = ({ object }: Built): Unit | undefined =>
    rendering.units.find((unit) =>
      objectsOf([unit]).some((each) => each.kind === object.object.kind && nameOf(each) === nameOf(object.object)),
    );
  const units = objects.map((each) => ({ ...unitOf(each), ...each.reread(each.text) }));
  return { ...rendering, units: [...units, ...rendering.units.flatMap(unreadablesOf)] };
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
  const options = spec.at("install");
  let rendering = await install(
    {
      ...chart,
      ...doubts,
      name: releaseName(member),
      namespace: namespace.text,
      values: [...files.flatMap((name) => valuesIn(site.tree.source(name))), ...values],
      flags: [
        ...(options.at("crds").text === "Skip" || options.at("skipCRDs").isTrue ? [] : ["--include-crds"]),
        ...(spec.at("test", "enable").isTrue ? [] : ["--skip-tests"]),
        ...(options.at("disableHooks").isTrue ? ["--no-hooks"] : []),
        ...(options.at("disableSchemaValidation").isTrue ? ["--skip-schema-validation"] : []),
      ],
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
