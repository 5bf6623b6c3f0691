import { startsWith } from "../formats/field-path.ts";
import { isObject } from "../formats/json.ts";
import { getOrCreate } from "../formats/lazy.ts";
import { groupKindOf, nameOf } from "../kubernetes/identity.ts";
import type { Problem } from "../kubernetes/problem.ts";
import { receive } from "../kubernetes/receive.ts";
import type { KubernetesObject, Manifest } from "../manifest/manifest.ts";
import { SERVER_MODULE } from "../policy/module/module.ts";
import { runAdmissionPolicies } from "./admission/run.ts";
import type { Context } from "./context.ts";
import { Enforcement } from "./enforcement.ts";
import { withEmbeddedTypes } from "./modules/embedded.ts";
import { soften } from "./modules/leniency.ts";
import { RuleSet } from "./modules/rule-set.ts";
import { runRules, type Violation } from "./modules/run.ts";
import { Observations } from "./observations.ts";
import type { Previous } from "./previous.ts";
import { toResult } from "./result.ts";
import { type Review, reviewSubject } from "./review.ts";
import { answerAsServer } from "./server/answer.ts";
import { manifestSubject, type Subject } from "./subject.ts";
import type { Result } from "./verdict.ts";

/** Judges the objects of one request, one at a time. */
export class Judge {
  private readonly context: Context;
  private readonly previous: Previous | undefined;
  private readonly policyRules: RuleSet;
  private readonly serverRules: RuleSet;
  private readonly firstCopies = new Map<string, Manifest>();

  constructor(context: Context, previous?: Previous) {
    const { modules, release } = context.selection;
    this.context = context;
    this.previous = previous;
    this.policyRules = new RuleSet(
      modules.filter(({ module }) => module.name !== SERVER_MODULE),
      release,
    );
    this.serverRules = new RuleSet(
      modules.filter(({ module }) => module.name === SERVER_MODULE),
      release,
    );
  }

  manifest(manifest: Manifest): Result {
    const { catalog, reception } = this.context;
    const { object } = manifest;
    const kind = catalog.kindOf(object);
    const previous = this.previous?.of(manifest);
    const received = receive(object, previous, kind, reception);
    const subject = manifestSubject(received, kind);

    const found = new Observations(new Enforcement(subject, this.context));
    if (this.serverRules.modules.length > 0) {
      answerAsServer({ manifest, previous, received, subject }, this.serverRules, this.context, found);
    } else if (kind.origin !== "retired" && received.problems.some(({ code }) => code === "wrong-type")) {
      const message = "A field has the wrong type, so rules may miss what is in it. The kubernetes module names it.";
      found.skip({ rule: SERVER_MODULE, reason: "malformed", message });
    }
    const refused = found.hasDenials ? received.problems.filter(({ code }) => code === "wrong-type") : [];
    this.applyPolicies({ ...subject, earlierCopy: this.earlierCopyOf(manifest, subject) }, found, refused);
    return toResult(found, subject, manifest);
  }

  /** The server has already validated what it sends, so only policies run. `document` is the review in a file. */
  review(review: Review, document?: Manifest): Result {
    const subject = reviewSubject(review, this.context.catalog);
    const found = new Observations(new Enforcement(subject, this.context));
    this.applyPolicies(subject, found);
    const object = subject.object ?? subject.oldObject;
    const inner = isObject(object)
      ? document?.inner(object as KubernetesObject, ["request", subject.object ? "object" : "oldObject"])
      : document;
    return toResult(found, subject, inner);
  }

  private earlierCopyOf(manifest: Manifest, { kind, namespace }: Subject): string | undefined {
    const name = nameOf(manifest.object);
    const first = getOrCreate(this.firstCopies, `${groupKindOf(kind)} ${namespace} ${name}`, () => manifest);
    return name === "" || first === manifest ? undefined : `${first.source.name}:${first.locate([]).line}`;
  }

  /** `refused` are values of a wrong type, which are already denied. A rule that trips over one is not at fault. */
  private applyPolicies(subject: Subject, found: Observations, refused: readonly Problem[] = []): void {
    const { context, policyRules } = this;
    const { embeddings, release, strict } = context.selection;
    const typed = withEmbeddedTypes(subject, embeddings, release);
    const run = (each: Subject): Observations<Violation> => runRules(policyRules, each, context, found.screen);
    const violations = run(typed);
    const items = soften(violations, typed, strict, (old) => run(old).items).filter(({ rule, error, path }) => {
      if (!error || !refused.some((problem) => startsWith(problem.path, path))) return true;
      found.skip({ rule, reason: "malformed", message: "A field that the rule reads has the wrong type." });
      return false;
    });
    found.absorb(violations, items);
    runAdmissionPolicies(subject, context, found);
  }
}
