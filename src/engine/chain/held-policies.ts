import { nameOf } from "../../kubernetes/identity.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { digestOf } from "../../policy/digest.ts";
import type { Unknowable } from "../../policy/expression.ts";
import { importDeployed } from "../../policy/importers/import.ts";
import type { Imported } from "../../policy/importers/importer.ts";
import { isAdmissionPolicy, isEngineSettings, serves } from "../../policy/importers/table.ts";
import type { ValidatingPolicy } from "../../policy/validating/policy.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { RecentCache } from "../../primitives/lazy.ts";
import type { Release } from "../../primitives/release.ts";
import { isUnreliable } from "../cluster-facts.ts";
import { type Context, NAMESPACE_KIND, unknownFacts } from "../context.ts";
import type { Guards } from "./guards.ts";
import { builtInPolicyKinds, customPolicyKinds, isPolicyKind, POLICY_READ } from "./needs.ts";
import { policyFactsIn } from "./policy-facts.ts";

/** Request after request brings the same policies of a cluster. */
const compiled = new RecentCache<Imported>(4);

function load(facts: readonly JsonObject[], manifests: readonly Manifest[], release: Release): Imported {
  if (manifests.length > 0) return importDeployed([...facts, ...manifests], release);
  return compiled.get(`${release} ${digestOf([...facts])}`, () => importDeployed(facts, release));
}

/** A policy can print what it reads, so one that a request brings is not to see what its sender may not. */
function exceedsCluster(
  policies: readonly { readonly digest: string }[],
  kinds: readonly string[],
  { hiddenCluster, selection }: Context,
): boolean {
  if (!hiddenCluster) return false;
  const { validating, mutating } = load(
    kinds.flatMap((kind) => hiddenCluster.index().ofKind(kind)),
    [],
    selection.release,
  );
  const own = new Set([...validating, ...mutating].map(({ digest }) => digest));
  return policies.some(({ digest }) => !own.has(digest));
}

/** The admission policies that a cluster holds: those among the facts, and those of an environment's manifests. */
export class HeldPolicies {
  /** For running them. Absent when there are none. */
  readonly context: Context | undefined;
  /** Why there may be more. */
  readonly gap: Unknowable | undefined;
  /** There are policies among the manifests, which do not apply as the manifests are no environment. */
  readonly areLeftOut: boolean;
  /** The policies that were given in the place of the cluster's. Like those, they judge what controllers make. */
  readonly standIns: readonly ValidatingPolicy[] = [];
  private readonly names = new Set<string>();
  private readonly unsure = new Set<string>();

  constructor(context: Context, guards: Guards) {
    const { selection, trusted, peers, members, environment } = context;
    const isStale = (kind: string): boolean => isUnreliable(context.knowledgeOf(kind, undefined, () => POLICY_READ));
    const stale = [...builtInPolicyKinds(), ...customPolicyKinds(context.catalog)].find(isStale);
    this.gap = stale === undefined ? undefined : unknownFacts("stale", stale.replace(/.*\//, ""));

    const kinds = peers.kindNames().filter(isPolicyKind);
    const facts = kinds.filter((kind) => !isStale(kind)).flatMap((kind) => trusted.ofKind(kind));
    const all = new Set(kinds.flatMap((kind) => peers.ofKind(kind)));
    const written = all.size === 0 ? [] : members.filter(({ manifest }) => all.has(manifest.object));
    const given = new Set([...selection.validatingPolicies, ...selection.mutatingPolicies].map(({ name }) => name));
    this.areLeftOut =
      !environment &&
      written.some(({ manifest: { object } }) => isAdmissionPolicy(object) && !given.has(nameOf(object)));
    const deployed = environment ? written : [];
    if (facts.length + deployed.length === 0) return;

    const read = policyFactsIn(trusted);
    const configMaps = (environment ? peers : trusted).ofKind("core/ConfigMap");
    const { validating, mutating } = load(
      [...facts, ...[...read.objects, ...configMaps].filter(isEngineSettings)],
      deployed.map(({ manifest }) => manifest),
      selection.release,
    );
    this.standIns = selection.validatingPolicies.filter(({ name }) => validating.some((held) => held.name === name));
    const validatingPolicies = validating.filter(({ name }) => !given.has(name));
    const mutatingPolicies = mutating.filter(({ name }) => !given.has(name));
    const unfinished = deployed.filter(({ unknowns }) => unknowns?.length).map(({ manifest }) => manifest.object);
    for (const { name, document } of [...validatingPolicies, ...mutatingPolicies]) {
      this.names.add(name);
      if (unfinished.some((object) => object === document.object || serves(object, document.object)))
        this.unsure.add(name);
    }
    if (this.names.size === 0) return;

    const objects = members.map(({ manifest }) => manifest.object);
    const confined = exceedsCluster([...validatingPolicies, ...mutatingPolicies], kinds, context);
    const namespaces = objects
      .filter((object) => !confined && peers.has(NAMESPACE_KIND, object))
      .map((each) => guards.of(nameOf(each)).namespace ?? each);
    this.context = context.forHeldPolicies(
      { ...selection, validatingPolicies, mutatingPolicies, support: [] },
      [...read.objects, ...(environment ? objects : []), ...namespaces],
      read.kinds,
      confined,
    );
  }

  get mutate(): boolean {
    return Boolean(this.context?.selection.mutatingPolicies.length);
  }

  has(rule: string): boolean {
    return this.names.has(rule.split("/", 1)[0] ?? "");
  }

  doubtAbout(rule: string): string | undefined {
    return this.unsure.has(rule.split("/", 1)[0] ?? "") ? "a part of the policy is still to come." : undefined;
  }
}
