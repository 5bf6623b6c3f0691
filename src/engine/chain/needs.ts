import type { Catalog } from "../../kubernetes/kinds.ts";
import { IMPORTERS, importerOf, isKubernetes } from "../../policy/importers/table.ts";
import { CHAIN_MODULE } from "../../policy/module/module.ts";
import type { Selection } from "../../policy/selection.ts";
import { EVERY, type PathPattern } from "../../primitives/field-path.ts";
import { atPath, type Projection, union } from "../../primitives/projection.ts";

export const LIMIT_RANGE_KIND = "core/LimitRange";
export const QUOTA_KIND = "core/ResourceQuota";
export const WEBHOOKS_KIND = "admissionregistration.k8s.io/MutatingWebhookConfiguration";

const reading = (...paths: PathPattern[]): Projection => paths.map((path) => atPath(path)).reduce(union);

// What the engine reads, beside what the rules do. A status changes all the time, and can be most of an object.
export const DEFAULTS_READ: Projection = reading(["spec"]);
export const POLICY_READ: Projection = reading(
  ["apiVersion"],
  ["kind"],
  ["spec"],
  ...["name", "namespace", "labels", "annotations"].map((field) => ["metadata", field]),
);
const WEBHOOKS_READ = reading(
  ...["rules", "matchPolicy", "namespaceSelector", "objectSelector"].map(
    (field): PathPattern => ["webhooks", EVERY, field],
  ),
);

export const hasChain = ({ modules }: Selection): boolean => modules.some(({ module }) => module.name === CHAIN_MODULE);

export const isPolicyKind = (groupKind: string): boolean => {
  const [group, kind = ""] = groupKind.split("/");
  return importerOf({ apiVersion: `${group}/v1`, kind }) !== undefined;
};

export const builtInPolicyKinds = (): string[] =>
  IMPORTERS.filter(isKubernetes).map(({ group, kind }) => `${group}/${kind}`);

/** Those of the policy engines that a cluster has. Each of Gatekeeper's templates brings one. */
export const customPolicyKinds = (catalog: Catalog): string[] =>
  [...catalog.allDefinitions().keys()].filter(isPolicyKind);

export const chainKinds = (): string[] => [LIMIT_RANGE_KIND, QUOTA_KIND, ...builtInPolicyKinds(), WEBHOOKS_KIND];

/** The kinds that the engine reads for the chain in any cluster, with their fields. */
export function chainReads(selection: Selection): [kind: string, fields: Projection][] {
  if (!hasChain(selection)) return [];
  const policies = builtInPolicyKinds().map((kind): [string, Projection] => [kind, POLICY_READ]);
  return [[LIMIT_RANGE_KIND, DEFAULTS_READ], [WEBHOOKS_KIND, WEBHOOKS_READ], ...policies];
}
