import { Site } from "../../kubernetes/site.ts";
import type { Unknowable } from "../../policy/expression.ts";
import type { Reported, RuleListener } from "../../policy/module/check.ts";
import type { Facts } from "../../policy/module/facts.ts";
import type { Rule } from "../../policy/module/rule.ts";
import { Scope } from "../../policy/module/scope.ts";
import type { FactSpec } from "../../policy/module/shapes.ts";
import type { RequestView } from "../../policy/request.ts";
import type { SelectedModule } from "../../policy/resolve.ts";
import type { Action } from "../../primitives/diagnostic.ts";
import type { Context } from "../context.ts";
import { type Observation, Observations, type Screen } from "../observations.ts";
import type { Subject } from "../subject.ts";
import { FactView } from "./fact-view.ts";
import type { RuleSet } from "./rule-set.ts";

export interface Violation extends Observation {
  readonly site: Site;
}

/** Turns what the current rule reports into violations. */
class Recorder implements RuleListener {
  readonly found: Observations<Violation>;
  private rule = "";
  private action: Action = "deny";

  constructor(screen: Screen) {
    this.found = new Observations(screen);
  }

  listenTo(rule: Rule): this {
    this.rule = rule.id;
    this.action = rule.action;
    return this;
  }

  breach({ site, message, fix, atKey, offset }: Omit<Reported, "keyword">): void {
    this.found.add({ rule: this.rule, action: this.action, site, path: site.path, message, fix, atKey, offset });
  }

  failure({ site }: Scope, cause: string): void {
    const message = `The rule failed to run: ${cause}.`;
    const fix = "If the object is right, mend the rule. has() and ?. guard a field that may be absent.";
    this.found.add({ rule: this.rule, action: this.action, site, path: site.path, message, fix, error: true });
  }

  unknown({ reason, message }: Unknowable): void {
    this.found.skip({ rule: this.rule, reason, message });
  }
}

/** Runs the rules of modules on a subject, in one walk. */
export function runRules(rules: RuleSet, subject: Subject, context: Context, screen: Screen): Observations<Violation> {
  const recorder = new Recorder(screen);
  const walker = rules.walkerFor(subject);
  if (walker.isEmpty) return recorder.found;

  const { object, oldObject, namespace, request, earlierCopy = "" } = subject;
  const facts = (spec: FactSpec): Facts => new FactView(spec, subject, context);
  const namespaceObject: RequestView["namespaceObject"] = () =>
    namespace === "" ? null : context.namespaceIn(context.trusted, namespace);
  const view = { object, oldObject, request, namespaceObject };
  const root = new Site(object ?? oldObject, subject.kind.struct);
  const { release } = context.selection;
  const { onBreach } = context;
  context.metered((budget) => {
    const scopes = new Array<Scope | undefined>(rules.modules.length);
    walker.walk(root, ({ rule, moduleIndex }, site) => {
      const { params } = rules.modules[moduleIndex] as SelectedModule;
      scopes[moduleIndex] ??= new Scope({ view, params, release, budget, earlierCopy, facts, onBreach }, root);
      context.onRule?.(rule.id, subject);
      rule.run(scopes[moduleIndex], site, recorder.listenTo(rule));
    });
  });
  return recorder.found;
}
