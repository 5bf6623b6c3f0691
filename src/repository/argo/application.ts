import { Catalog } from "../../kubernetes/kinds.ts";
import { exploded, inNamespace } from "../changes.ts";
import { keyOf, type Member, membersOf, unknownPathsOf } from "../environments/cluster.ts";
import type { Deployer, Site } from "../environments/deployer.ts";
import { joined, NOTHING, type Rendering } from "../unit.ts";
import { renderSource, sourcesOf } from "./render-source.ts";
import { skipped } from "./sources.ts";

const OWN_CLUSTER = /^(in-cluster|https:\/\/kubernetes\.default\.svc(:443)?\/?)?$/;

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
