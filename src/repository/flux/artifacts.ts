import type { Member, Reference } from "../environments/cluster.ts";
import type { Site } from "../environments/deployer.ts";
import type { Written } from "../written.ts";

const GENERATOR = "source.extensions.fluxcd.io/ArtifactGenerator";

/** An ExternalArtifact that an ArtifactGenerator of the environment makes. */
export interface Generated {
  readonly generator: Member;
  /** Absent unless it is a part of one source, laid out as it is there. */
  readonly part: { readonly source: Written; readonly folder: string } | undefined;
}

/** The alias of a copy's source, and the folder there that becomes the top of the artifact. */
function topOfCopy(copy: Written): string | undefined {
  const [, from] = /^@([^*?[{]+?)\/\*\*$/.exec(copy.at("from").text) ?? [];
  const [, to] = /^@artifact(.*?)\/?$/.exec(copy.at("to").text) ?? [];
  const isWhole = !copy.at("exclude").exists && !copy.at("strategy").exists;
  return isWhole && to !== undefined && from?.endsWith(to) ? from.slice(0, from.length - to.length) : undefined;
}

export function generatedAs({ kind, namespace, name }: Reference, { cluster }: Site): Generated | undefined {
  for (const generator of kind.endsWith("/ExternalArtifact") ? cluster.all(GENERATOR) : []) {
    const spec = generator.written.at("spec");
    const artifact = spec.at("artifacts").items.find((each) => each.at("name").text === name);
    if (!artifact || generator.namespace !== namespace) continue;
    const tops = new Set(artifact.at("copy").items.map(topOfCopy));
    const [alias, ...steps] = (tops.size === 1 ? [...tops][0]?.split("/") : undefined) ?? [];
    const source = spec.at("sources").items.find((each) => each.at("alias").text === alias);
    return { generator, part: source && { source, folder: steps.join("/") } };
  }
  return undefined;
}
