import { resolve } from "node:path";
import { Source } from "../manifest/source.ts";
import { atRef } from "./history.ts";
import { type PrepareOptions, prepare } from "./prepare.ts";
import type { Prepared } from "./scope.ts";

/** The same paths as they were at a git ref. What has been renamed since has its name of today. */
export function prepareEarlier(
  ref: string,
  paths: readonly string[],
  today: Prepared,
  options: PrepareOptions,
): Promise<Prepared> {
  return atRef(ref, paths[0] ?? ".", async ({ tree, formerName }) => {
    const shown = today.scopes.flatMap(({ entries }) => entries.filter(({ isShown }) => isShown));
    const moved = [...new Set(shown.map(({ root, unit }) => root ?? unit.source.name))].flatMap((now) =>
      [formerName(now) ?? []].flat().map((former) => ({ now, former })),
    );
    const names = new Map(moved.map(({ now, former }) => [resolve(former), now]));
    const nameToday = (name: string): string => names.get(resolve(name)) ?? name;

    const existing = paths.filter((path) => tree.typeOf(path) || tree.isGlob(path));
    // An environment that was asked for may be new, and a file that is new may be one of an old environment.
    const asked = [...existing, ...moved.map(({ former }) => former)];
    const isDeployed = today.scopes.some(({ environment }) => environment);
    const top = isDeployed && !options.isAlone ? [tree.topOf(tree.folderOf(paths[0] ?? "."))] : [];
    const earlier = await prepare(asked.length > 0 ? asked : top, tree, { ...options, chosen: [] });
    const renamed = <Item extends { readonly source: Source }>(item: Item): Item => {
      const name = nameToday(item.source.name);
      return name === item.source.name ? item : { ...item, source: new Source(name, item.source.text) };
    };
    const scopes = earlier.scopes.map((scope) => ({
      ...scope,
      key: scope.key && nameToday(scope.key),
      entries: scope.entries.map((entry) => ({ ...entry, unit: renamed(entry.unit) })),
      unbuilt: scope.unbuilt.map(renamed),
    }));
    return { ...earlier, scopes };
  });
}
