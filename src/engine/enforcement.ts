import { labelsOf } from "../kubernetes/identity.ts";
import { selects } from "../kubernetes/selector.ts";
import { DAY } from "../policy/exceptions.ts";
import { Unknowable } from "../policy/expression.ts";
import type { Override, Setting } from "../policy/profile.ts";
import type { SelectedModule } from "../policy/resolve.ts";
import { ACTIONS, type Action } from "../primitives/diagnostic.ts";
import { matchesGlob } from "../primitives/glob.ts";
import { getOwn, type JsonObject } from "../primitives/json.ts";
import type { Context } from "./context.ts";
import type { Observation, Observations, Screen } from "./observations.ts";
import type { Subject } from "./subject.ts";

const NOTICE_PERIOD = 14 * DAY;
const BY_SEVERITY: readonly Setting[] = [...ACTIONS, "ignore"];

const mildest = (left: Setting, right: Setting = "deny"): Setting =>
  BY_SEVERITY.indexOf(left) > BY_SEVERITY.indexOf(right) ? left : right;

/** A setting for a named rule holds as it is. One for a whole module only sets the most that its rules may do. */
function settingFor(rule: string, natural: Action, module: SelectedModule, overrides: readonly Override[]): Setting {
  const named = getOwn(module.rules ?? {}, rule);
  let [own, most]: [Setting, Setting | undefined] = named ? [named, undefined] : [natural, module.action];
  for (const { rules, action } of overrides) {
    if (!rules) most = action;
    else if (rules.includes(rule)) [own, most] = [action, undefined];
  }
  return mildest(own, most);
}

/** What a profile makes of the findings on one object: their actions, and their exceptions. */
export class Enforcement implements Screen {
  private readonly subject: Subject;
  private readonly context: Context;

  constructor(subject: Subject, context: Context) {
    this.subject = subject;
    this.context = context;
  }

  pass<Item extends Observation>(item: Item, found: Observations<Item>): void {
    const action = this.actionFor(item, found);
    if (action === "ignore") return;
    const { namespace, name, kind } = this.subject;
    const exception = this.context.selection.exceptions.find(item.rule, { namespace, name, kind: kind.kind });
    const enforced = action === item.action ? item : { ...item, action };
    const left = (exception?.end ?? 0) - this.context.now.getTime();
    if (!exception) found.keep(enforced);
    else if (left <= 0)
      found.keep({ ...enforced, message: `${item.message} (Its exception expired on ${exception.expires}.)` });
    else found.exempt({ observation: enforced, exception, endsSoon: left <= NOTICE_PERIOD });
  }

  private actionFor({ rule, action }: Observation, found: Pick<Observations, "skip">): Setting {
    const { modules, setsActions } = this.context.selection;
    if (!setsActions) return action;
    const [owner = "", part = ""] = rule.split("/");
    const module = modules.find(({ module }) => module.name === owner || module.policyNames.includes(owner));
    if (!module) return action;
    const name = module.module.policyNames.includes(owner) ? owner : part;
    const { namespace } = this.subject;
    const candidates = (namespace === "" ? [] : (module.overrides ?? [])).filter(
      ({ namespaces, rules }) =>
        (namespaces?.some((pattern) => matchesGlob(pattern, namespace)) ?? true) && (rules?.includes(name) ?? true),
    );
    const settingWith = (isSelected: (selector: JsonObject) => boolean): Setting =>
      settingFor(
        name,
        action,
        module,
        candidates.filter(({ namespaceSelector }) => !namespaceSelector || isSelected(namespaceSelector as JsonObject)),
      );
    try {
      return settingWith((selector) =>
        selects(selector, labelsOf(this.context.namespaceIn(this.context.trusted, namespace))),
      );
    } catch (error) {
      if (!(error instanceof Unknowable)) throw error;
      found.skip({
        rule,
        reason: error.reason,
        message: `Its action depends on the labels of the Namespace. ${error.message}`,
      });
      const unselected = settingWith(() => false);
      // Facts that have gone stale must not bring a denial that fresh ones might not.
      return error.reason === "stale-facts"
        ? mildest(
            mildest(unselected, "warn"),
            settingWith(() => true),
          )
        : unselected;
    }
  }
}
