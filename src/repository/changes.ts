import { groupVersionKind, namespaceOf } from "../kubernetes/identity.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import { keepManifests } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import { documentAround } from "../manifest/split.ts";
import type { Unreadable } from "../manifest/unreadable.ts";
import type { Tree } from "./tree.ts";
import {
  diagnosticAt,
  identityOf,
  manifestsOf,
  type Origin,
  objectsOf,
  placeIn,
  type Rendering,
  type Unbuilt,
  type Unit,
  unitOf,
  writtenIn,
} from "./unit.ts";
import type { Place, Written } from "./written.ts";

export const placeOfProblem = (unit: Unit, { problem }: Unreadable): Place =>
  placeIn(unit, unit.source.position(problem.span), []);

/** Each document of a text that gives no object, as a text of its own. */
export function unreadablesOf(unit: Unit): Unit[] {
  const { name, text } = unit.source;
  return keepManifests(unit.source)
    .filter((item) => "problem" in item)
    .map((item) => ({
      ...unit,
      source: new Source(name, documentAround(text, item.problem.span.start)),
      origin: () => placeOfProblem(unit, item),
    }));
}

/** What the reader says of a text, which it cannot say again once the objects are written anew. */
function lossesOf(unit: Unit): Unbuilt[] {
  return manifestsOf(unit).flatMap(({ losses, object }) =>
    losses.flatMap(({ span, ...loss }) => {
      const place = span && placeIn(unit, unit.source.position(span), []);
      return place ? { ...diagnosticAt(place, loss), identity: identityOf(object) } : [];
    }),
  );
}

/** A text as one text for each of its objects, in order, and then those for what is no object. */
export function exploded(unit: Unit, objects = writtenIn(unit)): Pick<Rendering, "units" | "unbuilt"> {
  const units = objects.map((object) => ({ ...unit, ...unitOf(unit.source.name, object) }));
  return { units: [...units, ...unreadablesOf(unit)], unbuilt: lossesOf(unit) };
}

/** Changes the objects of a rendering. A text in which none changes stays as it is. */
export function changed(rendering: Rendering, change: (object: Written) => Written): Rendering {
  const parts = rendering.units.map((unit) => {
    const before = writtenIn(unit);
    const after = before.map(change);
    return after.every((object, index) => object === before[index])
      ? { units: [unit], unbuilt: [] }
      : exploded(unit, after);
  });
  const unbuilt = [rendering, ...parts].flatMap((each) => each.unbuilt);
  return { ...rendering, units: parts.flatMap(({ units }) => units), unbuilt };
}

/** Gives a namespace to the objects that need one and name none. */
export function inNamespace(rendering: Rendering, namespace: Written, known: Catalog): Rendering {
  if (namespace.text === "") return rendering;
  const catalog = new Catalog(objectsOf(rendering.units), known);
  return changed(rendering, (each) =>
    namespaceOf(each.object) === "" && catalog.find(groupVersionKind(each.object)).namespaced
      ? each.with({ metadata: each.at("metadata").with({ namespace }) })
      : each,
  );
}

/** Adds the `labels` and `annotations` of a mapping to every object. */
export function withMetadata(rendering: Rendering, common: Written): Rendering {
  const fields = common.entries.filter(([key, { exists }]) => exists && ["labels", "annotations"].includes(key));
  if (fields.length === 0) return rendering;
  const added = common.as({ metadata: Object.fromEntries(fields) });
  return changed(rendering, (object) => object.mergedWith(added));
}

/** Nothing that was fetched is the user's to edit, so what lies there is placed at what names it. */
export function withinReach<Given extends Rendering>(rendering: Given, by: Written, tree: Tree): Given {
  const isFetched = ({ name }: Source): boolean => tree.fetchedAround(name) !== undefined;
  const units = rendering.units.map((unit): Unit => {
    const origin: Origin = (at, path) => {
      const place = placeIn(unit, at, path);
      return isFetched(place.source) ? by.place() : place;
    };
    return { ...unit, origin };
  });
  const unbuilt = rendering.unbuilt.map((each) =>
    isFetched(each.source) ? { ...each, ...diagnosticAt(by, each.problem) } : each,
  );
  return { ...rendering, units, unbuilt };
}
