import { didYouMean } from "../../primitives/suggestion.ts";
import { type Cluster, keyOf, type Member, type Reference } from "../environments/cluster.ts";
import { diagnosticAt, type Unbuilt } from "../unit.ts";
import type { Written } from "../written.ts";

/** The objects of its own kind that a Kustomization or a HelmRelease waits for. */
export function dependenciesOf({ written, kind, namespace }: Member): (Reference & { readonly entry: Written })[] {
  return written.at("spec", "dependsOn").items.map((entry) => ({
    kind,
    namespace: entry.at("namespace").text || namespace,
    name: entry.at("name").text,
    entry: entry.at("name"),
  }));
}

/** The names on a way of dependencies that ends at `goal`. */
function wayTo(goal: Member, from: Member, cluster: Cluster, seen: Set<string>): string[] | undefined {
  if (keyOf(from) === keyOf(goal)) return [goal.name];
  if (seen.has(keyOf(from))) return undefined;
  seen.add(keyOf(from));
  for (const next of dependenciesOf(from).flatMap((each) => cluster.find(each) ?? [])) {
    const rest = wayTo(goal, next, cluster, seen);
    if (rest) return [from.name, ...rest];
  }
  return undefined;
}

/** The dependencies that can never be ready. `mayComeLater` says that not all of the kind could be rendered. */
export function endlessWaits(member: Member, cluster: Cluster, mayComeLater: boolean): Unbuilt[] {
  const kind = member.kind.split("/")[1];
  return dependenciesOf(member).flatMap((dependency) => {
    const { entry, namespace, name } = dependency;
    const found = cluster.find(dependency);
    const way = found && wayTo(member, found, cluster, new Set());
    if (way) {
      const message = `It waits for itself: ${[member.name, ...way].join(" → ")}.`;
      return diagnosticAt(entry, {
        rule: "flux/circular-dependency",
        message,
        fix: "Remove one of these dependencies.",
      });
    }
    if (found || name.includes("${")) return [];
    const all = cluster.all(member.kind);
    const namesake = all.find((each) => each.name === name);
    const hint = namesake
      ? ` There is one in ${namesake.namespace}.`
      : didYouMean(
          name,
          all.filter((each) => each.namespace === namespace).map((each) => each.name),
        );
    if (mayComeLater && hint === "") return [];
    return diagnosticAt(entry, {
      rule: "flux/missing-dependency",
      action: "warn",
      message: `Nothing deploys the ${kind} ${namespace}/${name}, so this one waits for ever.${hint}`,
      fix: "Correct the name or the namespace, or remove the dependency.",
    });
  });
}
