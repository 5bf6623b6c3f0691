import { Site } from "../../kubernetes/site.ts";
import type { FactEntry, Facts } from "../../policy/module/facts.ts";
import { type Run, Scope } from "../../policy/module/scope.ts";
import type { RequestView } from "../../policy/request.ts";
import type { SelectedModule } from "../../policy/resolve.ts";
import type { Report } from "../../primitives/diagnostic.ts";
import { lazy } from "../../primitives/lazy.ts";
import type { Context } from "../context.ts";
import { paramsIn } from "../enforcement.ts";
import type { Subject } from "../subject.ts";
import { FactSource } from "./fact-source.ts";
import { FactView } from "./fact-view.ts";
import { hasWhatItNeeds } from "./needs.ts";
import type { RuleSet } from "./rule-set.ts";

/** Runs the rules of modules on a subject, in one walk. */
export function runRules(rules: RuleSet, subject: Subject, context: Context, report: Report): void {
  const walker = rules.walkerFor(subject);
  if (walker.isEmpty) return;

  const { object, oldObject, namespace, request, earlierCopy = "" } = subject;
  const written = subject.manifest?.object ?? null;
  const facts = (spec: FactEntry): Facts => new FactView(new FactSource(spec, subject, context), subject, context);
  const namespaceObject: RequestView["namespaceObject"] = () =>
    namespace === "" ? null : context.namespaceIn(context.trusted, namespace);
  const view = { object, oldObject, request, namespaceObject };
  const root = Site.at(subject.made?.at ?? [], object ?? oldObject, subject.kind.struct);
  const { release } = rules;
  const { onFailedCheck } = context;
  const paramsOf = (module: SelectedModule): Run["params"] =>
    module.overrides ? lazy(() => paramsIn(module, namespace, context)) : () => module.params;
  context.metered((budget) => {
    const scopes = new Array<Scope | undefined>(rules.modules.length);
    walker.walk(root, ({ rule, moduleIndex }, site) => {
      const selected = rules.modules[moduleIndex] as SelectedModule;
      if (!hasWhatItNeeds(rule, selected, context)) return;
      scopes[moduleIndex] ??= new Scope(
        { view, params: paramsOf(selected), release, budget, earlierCopy, written, facts, onFailedCheck },
        root,
      );
      context.onRule?.(rule.id, subject.made?.owner ?? subject);
      rule.run(scopes[moduleIndex], site, report);
    });
  });
}
