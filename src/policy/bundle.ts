import { RELEASES } from "../kubernetes/built-in-types.ts";
import { groupVersionKind, metadataOf, nameOf } from "../kubernetes/identity.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import type { Manifest } from "../manifest/manifest.ts";
import type { Source } from "../manifest/source.ts";
import { childAt } from "../primitives/field-path.ts";
import { type Json, type JsonObject, listOrEmpty, objectOrEmpty, stringOrEmpty } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Release } from "../primitives/release.ts";
import { didYouMean } from "../primitives/suggestion.ts";
import { quote } from "../primitives/wording.ts";
import { Flaw, policyError, readAll } from "./errors.ts";
import { loadModule } from "./module/load.ts";
import type { PolicyModule } from "./module/module.ts";
import type { IncludedPolicies } from "./module/shapes.ts";
import { loadMutatingPolicies } from "./mutating/load.ts";
import type { MutatingPolicy } from "./mutating/policy.ts";
import { loadProfile, type Profile } from "./profile.ts";
import { loadValidatingPolicies } from "./validating/load.ts";
import type { ValidatingPolicy } from "./validating/policy.ts";

const POLICY_KINDS = [
  "PolicyModule",
  "PolicyRules",
  "PolicyTests",
  "Profile",
  "ValidatingAdmissionPolicy",
  "ValidatingAdmissionPolicyBinding",
  "MutatingAdmissionPolicy",
  "MutatingAdmissionPolicyBinding",
] as const;
type PolicyKind = (typeof POLICY_KINDS)[number];

function refuse(manifest: Manifest, message: string, ...path: string[]): never {
  throw policyError(manifest, new Flaw(message, path));
}

/** Everything that a set of policy files holds. */
export class Bundle {
  readonly modules: readonly PolicyModule[];
  readonly profile: Profile | undefined;
  readonly tests: readonly Manifest[];
  /** Parameters, their CRDs and Namespaces. */
  readonly support: readonly JsonObject[];
  private readonly documents = new Map<PolicyKind | undefined, Manifest[]>();
  private readonly policiesByRelease = new Map<Release, ValidatingPolicy[]>();
  private readonly mutatingByRelease = new Map<Release, MutatingPolicy[]>();

  /** Throws a `PolicyError` at the first mistake. A module can extend one of `bases`, or one before it. */
  constructor(sources: readonly Source[], bases: readonly PolicyModule[]) {
    for (const manifest of readAll(sources)) {
      const kind = POLICY_KINDS.find((name) => name === manifest.object.kind);
      getOrCreate(this.documents, kind, () => []).push(manifest);
    }
    const [profile, secondProfile] = this.ofKind("Profile");
    if (secondProfile) refuse(secondProfile, "Only one Profile can be given.", "kind");
    this.profile = profile && loadProfile(profile);
    this.support = this.supportingObjects();
    this.modules = this.loadModules(bases);
    this.tests = this.ofKind("PolicyTests");
  }

  get isEmpty(): boolean {
    return !this.profile && this.modules.length + this.admissionPolicies().length === 0;
  }

  /** Those that no module includes. The functions that a policy may call depend on the release. */
  validatingPolicies(release: Release): readonly ValidatingPolicy[] {
    const [policies, bindings] = [
      this.ofKind("ValidatingAdmissionPolicy"),
      this.ofKind("ValidatingAdmissionPolicyBinding"),
    ];
    return getOrCreate(this.policiesByRelease, release, () => loadValidatingPolicies(policies, bindings, release));
  }

  mutatingPolicies(release: Release): readonly MutatingPolicy[] {
    return getOrCreate(this.mutatingByRelease, release, () =>
      loadMutatingPolicies(
        this.ofKind("MutatingAdmissionPolicy"),
        this.ofKind("MutatingAdmissionPolicyBinding"),
        release,
      ),
    );
  }

  private admissionPolicies(): Manifest[] {
    return [...this.ofKind("ValidatingAdmissionPolicy"), ...this.ofKind("MutatingAdmissionPolicy")];
  }

  private ofKind(kind: PolicyKind | undefined): Manifest[] {
    return this.documents.get(kind) ?? [];
  }

  private loadModules(bases: readonly PolicyModule[]): PolicyModule[] {
    const heads = this.ofKind("PolicyModule");
    const names = heads.map(({ object }) => nameOf(object));
    const ownerOf = ({ object }: Manifest): string => stringOrEmpty(metadataOf(object).module);
    for (const part of this.ofKind("PolicyRules")) {
      const owner = ownerOf(part);
      if (!names.includes(owner))
        refuse(part, `No PolicyModule ${quote(owner)} was given.${didYouMean(owner, names)}`, "metadata", "module");
    }
    const modules: PolicyModule[] = [];
    for (const [index, head] of heads.entries()) {
      const name = nameOf(head.object);
      if (names.indexOf(name) < index) refuse(head, `The module ${quote(name)} is given twice.`, "metadata", "name");
      const parts = this.ofKind("PolicyRules").filter((part) => ownerOf(part) === name);
      modules.push(loadModule(head, parts, [...modules, ...bases], this.takeIncluded(head)));
    }
    return modules;
  }

  /** Moves the policies that a module includes, with their bindings, from the bundle to the module. */
  private takeIncluded(head: Manifest): IncludedPolicies | undefined {
    const names = listOrEmpty(objectOrEmpty(head.object.spec).includes);
    if (names.length === 0) return undefined;
    const take = (kind: PolicyKind, policyOf: (object: JsonObject) => Json | undefined): Manifest[] => {
      const isIncluded = ({ object }: Manifest): boolean => names.includes(policyOf(object) ?? null);
      const all = this.ofKind(kind);
      this.documents.set(
        kind,
        all.filter((manifest) => !isIncluded(manifest)),
      );
      return all.filter(isIncluded);
    };
    const policies = take("ValidatingAdmissionPolicy", nameOf);
    const bindings = take("ValidatingAdmissionPolicyBinding", (object) => objectOrEmpty(object.spec).policyName);
    const missing = names.find((name) => !policies.some(({ object }) => nameOf(object) === name));
    if (missing !== undefined)
      refuse(head, `No ValidatingAdmissionPolicy ${quote(missing)} was given.`, "spec", "includes");
    loadValidatingPolicies(policies, bindings, RELEASES.newest);
    const objectsOf = (manifests: Manifest[]): JsonObject[] => manifests.map(({ object }) => object);
    return { policies: objectsOf(policies), bindings: objectsOf(bindings), support: this.support };
  }

  /** Anything else would be ignored, and its author would think it enforced. */
  private supportingObjects(): JsonObject[] {
    const others = this.ofKind(undefined);
    const catalog = new Catalog(others.map(({ object }) => object));
    const paramKinds = this.admissionPolicies().map(({ object }) =>
      childAt(objectOrEmpty(object.spec).paramKind, "kind"),
    );
    return others.map((manifest) => {
      const { object } = manifest;
      const isUsed = ["CustomResourceDefinition", "Namespace", ...paramKinds].includes(object.kind);
      if (isUsed || catalog.find(groupVersionKind(object)).origin === "custom") return object;
      const message = `A ${quote(object.kind)} is neither a policy nor a parameter of one.${didYouMean(object.kind, POLICY_KINDS)}`;
      return refuse(manifest, message, "kind");
    });
  }
}
