import { metadataOf, nameOf } from "../../kubernetes/identity.ts";
import { Site } from "../../kubernetes/site.ts";
import { Unknowable } from "../../policy/expression.ts";
import { validatingShapes } from "../../policy/validating/shapes.ts";
import { type Basis, doubtIn } from "../../primitives/basis.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { type JsonObject, objectOrEmpty, objectsIn } from "../../primitives/json.ts";
import { quote } from "../../primitives/wording.ts";
import type { Context } from "../context.ts";
import type { Subject } from "../subject.ts";
import { match } from "../validating-policies/match.ts";
import { unrunnableMutatorOf } from "../validating-policies/run.ts";
import { WEBHOOKS_KIND } from "./needs.ts";

/** Something that changes objects in the cluster, and cannot be run here. */
export interface OtherMutator {
  readonly name: string;
  /** Only what is at or below a field of one of these names. */
  readonly fields?: readonly string[];
  /** It gives no value that a policy would ask for, and only keeps one from failing to run. */
  readonly onlyMendsErrors?: boolean;
}

const CONSTRAINTS: OtherMutator = { name: "OpenShift's security context constraints", fields: ["securityContext"] };
const SERVICE_ACCOUNT: OtherMutator = {
  name: "the ServiceAccount plugin",
  fields: ["serviceAccountName", "volumes", "volumeMounts"],
  onlyMendsErrors: true,
};

/** The server's own plugins, by the kind that they change. What they supply depends on other objects of the cluster. */
const PLUGINS: ReadonlyMap<string, OtherMutator> = new Map([
  ["core/Pod", SERVICE_ACCOUNT],
  ["core/PersistentVolumeClaim", { name: "a default StorageClass", fields: ["storageClassName"] }],
  ["networking.k8s.io/Ingress", { name: "a default IngressClass", fields: ["ingressClassName"] }],
]);

/** Expressions pass over these when they are absent, on their way to the fault. */
const OPTIONAL_CONTAINERS: FieldPath = ["initContainers", "ephemeralContainers"];

/** Whether criteria in the form of a policy's `matchConstraints` may take in a request. */
function mayMatch(criteria: JsonObject, subject: Subject, context: Context): boolean {
  const { data } = validatingShapes().matchResources.safeParse(criteria);
  try {
    return !data || match([data], subject, () => context.namespaceIn(context.peers, subject.namespace)) !== undefined;
  } catch (error) {
    if (error instanceof Unknowable) return true;
    throw error;
  }
}

/** `failures` are those of the mutating policies, of which some may have been skipped. */
export function otherMutators(
  subject: Subject,
  namespace: JsonObject | undefined,
  failures: readonly Diagnostic[],
  context: Context,
): OtherMutator[] {
  const skipped = failures.flatMap(({ rule, unchecked, error }) => (unchecked && !error ? rule.split("/", 1) : []));
  const unrunnable = unrunnableMutatorOf(subject, context, context.selection.validatingPolicies) ?? [];
  const unrun = [skipped, unrunnable].flat().map((name) => ({ name: `the policy ${quote(name)}` }));
  const webhooks = (context.environment ? context.peers : context.trusted)
    .ofKind(WEBHOOKS_KIND)
    .filter((configuration) =>
      objectsIn(context.stored(configuration).webhooks).some(
        (webhook) => webhook.rules && mayMatch({ ...webhook, resourceRules: webhook.rules }, subject, context),
      ),
    )
    .map((configuration) => ({ name: `the mutating webhook ${quote(nameOf(configuration))}` }));
  const others = [unrun, webhooks, PLUGINS.get(subject.kind.groupKind) ?? []].flat();
  if (subject.kind.groupKind !== "core/Pod") return others;
  const isOpenShift =
    context.selection.isOpenShift ||
    "openshift.io/sa.scc.uid-range" in objectOrEmpty(metadataOf(namespace).annotations);
  return isOpenShift ? [CONSTRAINTS, ...others] : others;
}

/** Why a denial may not stand: it is for the lack of something that one of these may supply. */
export function suppliedBy(
  mutators: readonly OtherMutator[],
  { path, error }: Diagnostic,
  { object, kind }: Subject,
  basis: () => Basis | undefined,
): string | undefined {
  const able = mutators.filter(({ onlyMendsErrors }) => error || !onlyMendsErrors);
  if (able.length === 0) return undefined;
  const root = new Site(object, kind.struct);
  const supplierOf = (at: FieldPath): OtherMutator | undefined =>
    able.find(({ fields }) => fields?.some((field) => at.includes(field)) ?? true);
  const atPath = (): OtherMutator | undefined => {
    const { value, schema } = root.descend(path);
    const takesMore = schema?.form === "map" || (schema?.form === "list" && schema.item.form === "scalar");
    return value === undefined || takesMore ? supplierOf(path) : undefined;
  };
  const inBasis = (): OtherMutator | undefined =>
    doubtIn(basis() ?? { all: [] }, (ground) => {
      const isPassedOver = !error && OPTIONAL_CONTAINERS.includes(ground.path.at(-1) ?? "");
      return ground.value === undefined && !isPassedOver ? supplierOf(ground.path) : undefined;
    });
  const supplier = path.length > 0 ? atPath() : inBasis();
  return supplier && `${supplier.name} may supply what is missing.`;
}
