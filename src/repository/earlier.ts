import { resolve } from "node:path";
import { Source } from "../manifest/source.ts";
import { atRef } from "./history.ts";
import { type Prepared, type PrepareOptions, prepare } from "./prepare.ts";

/** The same paths as they were at a git ref. What has been renamed since has its name of today. */
export function prepareEarlier(
  ref: string,
  paths: readonly string[],
  today: Prepared,
  options: PrepareOptions,
): Promise<Prepared> {
  return atRef(ref, paths[0] ?? ".", async ({ tree, formerName }) => {
    const moved = today.scopes
      .flatMap(({ root, units }) => root ?? units.map(({ source }) => source.name))
      .flatMap((now) => [formerName(now) ?? []].flat().map((former) => ({ now, former })));
    const names = new Map(moved.map(({ now, former }) => [resolve(former), now]));
    const nameToday = (name: string): string => names.get(resolve(name)) ?? name;

    const existing = paths.filter((path) => tree.typeOf(path) || tree.isGlob(path));
    const earlier = await prepare([...existing, ...moved.map(({ former }) => former)], tree, options);
    const renamed = <Item extends { readonly source: Source }>(item: Item): Item => {
      const name = nameToday(item.source.name);
      return name === item.source.name ? item : { ...item, source: new Source(name, item.source.text) };
    };
    const scopes = earlier.scopes.map(({ root, units }) => ({
      root: root && nameToday(root),
      units: units.map(renamed),
    }));
    return { ...earlier, scopes, unbuilt: earlier.unbuilt.map(renamed) };
  });
}
