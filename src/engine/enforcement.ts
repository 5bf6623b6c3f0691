import { labelsOf } from "../kubernetes/identity.ts";
import { type Owner, ownersOf } from "../kubernetes/offspring.ts";
import { selects } from "../kubernetes/selector.ts";
import type { Exception } from "../policy/exceptions.ts";
import { Unknowable } from "../policy/expression.ts";
import { CHAIN_MODULE } from "../policy/module/module.ts";
import type { Override, Setting } from "../policy/profile.ts";
import type { SelectedModule } from "../policy/resolve.ts";
import { ACTIONS, type Action } from "../primitives/diagnostic.ts";
import { matchesGlob } from "../primitives/glob.ts";
import { getOwn, type JsonObject } from "../primitives/json.ts";
import type { HeldPolicies } from "./chain/held-policies.ts";
import type { Context } from "./context.ts";
import { isController } from "./leniency.ts";
import type { Subject } from "./subject.ts";
import type { Skip } from "./verdict.ts";

const BY_SEVERITY: readonly Setting[] = [...ACTIONS, "ignore"];

const mildest = (left: Setting, right: Setting = "deny"): Setting =>
  BY_SEVERITY.indexOf(left) > BY_SEVERITY.indexOf(right) ? left : right;

/** A setting for a named rule holds as it is. One for a whole module only sets the most that its rules may do. */
function chosenSetting(rule: string, natural: Action, module: SelectedModule, overrides: readonly Override[]): Setting {
  const named = getOwn(module.rules ?? {}, rule);
  let [own, most]: [Setting, Setting | undefined] = named ? [named, undefined] : [natural, module.action];
  for (const { rules, action } of overrides) {
    if (!action) continue;
    if (!rules) most = action;
    else if (rules.includes(rule)) [own, most] = [action, undefined];
  }
  return mildest(own, most);
}

/** Those that name the namespace, or leave the choice to their selector. */
function overridesIn({ overrides = [] }: SelectedModule, namespace: string): Override[] {
  if (namespace === "") return [];
  return overrides.filter(({ namespaces }) => namespaces?.some((pattern) => matchesGlob(pattern, namespace)) ?? true);
}

/** A module's parameters in one namespace. Throws `Unknowable` if they depend on labels that are not known. */
export function paramsIn(module: SelectedModule, namespace: string, context: Context): JsonObject {
  const labels = (): JsonObject => labelsOf(context.namespaceIn(context.trusted, namespace));
  return overridesIn(module, namespace)
    .filter(
      ({ params, namespaceSelector: selector }) => params && (!selector || selects(selector as JsonObject, labels())),
    )
    .reduce((all, { params }) => Object.assign(all, params), { ...module.params });
}

/** What a profile makes of the findings on one object: their actions, and their exceptions. */
export class Enforcement {
  private readonly subject: Subject;
  private readonly context: Context;

  private readonly held: HeldPolicies | undefined;

  constructor(subject: Subject, context: Context, held?: HeldPolicies) {
    this.held = held;
    this.subject = subject;
    this.context = context;
  }

  /** `left` is how long it still lasts, in milliseconds. */
  exceptionTo(rule: string): { readonly exception: Exception; readonly left: number } | undefined {
    const { subject, context } = this;
    const { namespace } = subject;
    const { exceptions } = context.selection;
    if (exceptions.isEmpty) return undefined;
    const [exception] = this.names()
      .flatMap(({ kind, name }) => exceptions.find(this.inProfile(rule), { namespace, name, kind }) ?? [])
      .sort((left, right) => right.end - left.end);
    return exception && { exception, left: exception.end - this.context.now.getTime() };
  }

  /** With `skip`, it had to be chosen without the labels of the Namespace. */
  settingFor(rule: string, action: Action): { readonly setting: Setting; readonly skip?: Omit<Skip, "rule"> } {
    const { modules, setsActions } = this.context.selection;
    if (!setsActions) return { setting: action };
    const [owner = "", part = ""] = this.inProfile(rule).split("/");
    const module = modules.find(({ module }) => module.name === owner || module.policyNames.includes(owner));
    if (!module) return { setting: action };
    const name = module.module.policyNames.includes(owner) ? owner : part;
    const { namespace } = this.subject;
    const candidates = overridesIn(module, namespace).filter(
      (each) => each.action && (each.rules?.includes(name) ?? true),
    );
    const settingWith = (isSelected: (selector: JsonObject) => boolean): Setting =>
      chosenSetting(
        name,
        action,
        module,
        candidates.filter(({ namespaceSelector }) => !namespaceSelector || isSelected(namespaceSelector as JsonObject)),
      );
    try {
      const labels = (): JsonObject => labelsOf(this.context.namespaceIn(this.context.trusted, namespace));
      return { setting: settingWith((selector) => selects(selector, labels())) };
    } catch (error) {
      if (!(error instanceof Unknowable)) throw error;
      const { reason } = error;
      const [unselected, selected] = [settingWith(() => false), settingWith(() => true)];
      // Facts that have gone stale must not bring a denial that fresh ones might not.
      const setting = reason === "stale-facts" ? mildest(mildest(unselected, "warn"), selected) : unselected;
      return {
        setting,
        skip: { reason, message: `Its action depends on the labels of the Namespace. ${error.message}` },
      };
    }
  }

  /** A profile knows a policy of the cluster as a part of the chain. */
  private inProfile(rule: string): string {
    return this.held?.has(rule) ? `${CHAIN_MODULE}/${rule}` : rule;
  }

  /** An exception for a workload covers what is made for it. Only a controller's word on an owner counts. */
  private names(): Owner[] {
    const { made, object, username } = this.subject;
    const owners = object && isController(username, this.context.selection) ? ownersOf(object) : [];
    return [this.subject, ...(made ? [made.owner] : [])]
      .map(({ kind, name }) => ({ kind: kind.kind, name }))
      .concat(owners);
  }
}
