import { nameOf, namespaceOf } from "../kubernetes/identity.ts";
import type { Kind } from "../kubernetes/kinds.ts";
import { receive } from "../kubernetes/receive.ts";
import type { KubernetesObject, Manifest } from "../manifest/manifest.ts";
import { SERVER_MODULE } from "../policy/module/module.ts";
import type { Diagnostic } from "../primitives/diagnostic.ts";
import { startsWith } from "../primitives/field-path.ts";
import { isObject, type JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Context } from "./context.ts";
import { Enforcement } from "./enforcement.ts";
import { withEmbeddedTypes } from "./modules/embedded.ts";
import { soften } from "./modules/leniency.ts";
import { type RuleSets, ruleSetsOf } from "./modules/rule-set.ts";
import { runRules, type Violation } from "./modules/run.ts";
import { Observations } from "./observations.ts";
import type { Previous } from "./previous.ts";
import { toResult } from "./result.ts";
import { type Review, reviewSubject } from "./review.ts";
import { answerAsServer } from "./server/answer.ts";
import { manifestSubject, type Subject } from "./subject.ts";
import { runValidatingPolicies } from "./validating-policies/run.ts";
import type { Result } from "./verdict.ts";

/** Judges the objects of one request, one at a time. */
export class Judge {
  private readonly context: Context;
  private readonly previous: Previous | undefined;
  private readonly rules: RuleSets;
  private readonly firstCopies = new Map<string, Manifest>();

  constructor(context: Context, previous?: Previous) {
    this.context = context;
    this.previous = previous;
    this.rules = ruleSetsOf(context.selection);
  }

  manifest(manifest: Manifest): Result {
    const { catalog, reception } = this.context;
    const { object } = manifest;
    const kind = catalog.kindOf(object);
    const previous = this.previous?.of(manifest);
    const received = receive(object, previous, kind, reception);
    const subject = manifestSubject(received, kind, this.earlierCopyOf(manifest, kind, received.object));

    const found = new Observations(new Enforcement(subject, this.context));
    if (this.rules.server.modules.length > 0) {
      answerAsServer({ manifest, previous, received, subject }, this.rules.server, this.context, found);
    } else if (kind.origin !== "retired" && received.problems.some(({ expected }) => expected)) {
      const message = "A field has the wrong type, so rules may miss what is in it. The kubernetes module names it.";
      found.skip({ rule: SERVER_MODULE, reason: "malformed", message });
    }
    const refused = found.hasDenials ? received.problems.filter(({ expected }) => expected) : [];
    if (this.rules.policy.modules.length > 0) this.applyModules(subject, found, refused);
    runValidatingPolicies(subject, this.context, found);
    return toResult(found, subject, manifest);
  }

  /** The server has already validated what it sends, so only policies run. `document` is the review in a file. */
  review(review: Review, document?: Manifest): Result {
    const subject = reviewSubject(review, this.context.catalog);
    const found = new Observations(new Enforcement(subject, this.context));
    this.applyModules(subject, found);
    runValidatingPolicies(subject, this.context, found);
    const object = subject.object ?? subject.oldObject;
    const inner = isObject(object)
      ? document?.inner(object as KubernetesObject, ["request", subject.object ? "object" : "oldObject"])
      : document;
    return toResult(found, subject, inner);
  }

  private earlierCopyOf(manifest: Manifest, kind: Kind, received: JsonObject): string | undefined {
    if (this.rules.policy.modules.length === 0) return undefined;
    const name = nameOf(manifest.object);
    const first = getOrCreate(this.firstCopies, `${kind.groupKind} ${namespaceOf(received)} ${name}`, () => manifest);
    return name === "" || first === manifest ? undefined : `${first.source.name}:${first.locate([]).line}`;
  }

  /** `refused` are values of a wrong type, which are already denied. A rule that trips over one is not at fault. */
  private applyModules(subject: Subject, found: Observations, refused: readonly Diagnostic[] = []): void {
    const { context, rules } = this;
    const { embeddings, release, strict } = context.selection;
    const typed = withEmbeddedTypes(subject, embeddings, release);
    const run = (each: Subject): Observations<Violation> => runRules(rules.policy, each, context, found.screen);
    const violations = run(typed);
    const items = soften(violations, typed, strict, (old) => run(old).items).filter(({ rule, error, path }) => {
      if (!error || !refused.some((problem) => startsWith(problem.path, path))) return true;
      found.skip({ rule, reason: "malformed", message: "A field that the rule reads has the wrong type." });
      return false;
    });
    found.absorb(violations, items);
  }
}
