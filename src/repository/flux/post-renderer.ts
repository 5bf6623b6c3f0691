import { join } from "node:path";
import { nameOf } from "../../kubernetes/identity.ts";
import { unreadablesOf } from "../changes.ts";
import type { Site } from "../environments/deployer.ts";
import { type Built, build } from "../kustomize/build.ts";
import { joined, objectsOf, type Rendering, type Unit, writtenIn } from "../unit.ts";
import type { Written } from "../written.ts";
import { overlaid } from "./folder.ts";

/** Each post-renderer is a kustomization around the output of the one before. */
export async function postRendered(rendering: Rendering, patching: Written, site: Site): Promise<Rendering> {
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
