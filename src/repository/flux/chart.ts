import type { Member } from "../environments/cluster.ts";
import type { Site } from "../environments/deployer.ts";
import type { Installation } from "../helm/install.ts";
import { faultOfPath, inCheckout } from "../repository.ts";
import { failed, type Rendering } from "../unit.ts";
import type { Written } from "../written.ts";
import { addressOf, checkoutOf, elsewhere, findSource, sourceReference, undefinedSource } from "./sources.ts";

type ChartOf = Pick<Installation, "by" | "chart" | "ownValues"> & { readonly files?: readonly string[] };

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

/** The chart that a HelmRelease names, or why it cannot be had. */
export async function chartOf(member: Member, site: Site): Promise<ChartOf | Rendering> {
  const by = member.written.at("spec", "chartRef");
  if (!by.exists) return chartIn(member.written.at("spec", "chart", "spec"), member, site);
  const reference = sourceReference(by, member);
  const source = findSource(reference, site);
  if (!source) return undefinedSource(by, reference);
  if (by.at("kind").text === "HelmChart") return chartIn(source.written.at("spec"), source, site);
  const chart = addressOf(source);
  return chart ? { by, chart } : elsewhere(by, `Only a cluster can read its ${by.at("kind").text}.`);
}
