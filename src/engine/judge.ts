import { nameOf } from "../kubernetes/identity.ts";
import type { KubernetesObject, Manifest } from "../manifest/manifest.ts";
import type { Identity } from "../policy/exceptions.ts";
import { isDenial, type Report } from "../primitives/diagnostic.ts";
import { isObject } from "../primitives/json.ts";
import type { Case } from "./decide.ts";
import { Enforcement } from "./enforcement.ts";
import type { Inspector } from "./inspector.ts";
import { leniencyFor } from "./leniency.ts";
import { OldFaults } from "./old-faults.ts";
import type { Previous } from "./previous.ts";
import { toResult, writtenNameOf } from "./result.ts";
import { type Review, reviewSubject } from "./review.ts";
import type { Subject } from "./subject.ts";
import { Tally } from "./tally.ts";
import { type Unknown, Unknowns } from "./unknowns.ts";
import type { Result } from "./verdict.ts";
import type { Waiver } from "./waivers.ts";

/** The earlier versions of a request's objects. */
export interface History {
  /** What the cluster holds. */
  readonly previous: Previous;
  /** What the change started from. A fault that was there is not the change's, whoever finds it. */
  readonly base: Previous;
  baseInspector(): Inspector;
}

const identityOf = ({ kind, namespace }: Subject, { object }: Manifest): Identity => ({
  kind: kind.kind,
  namespace,
  name: writtenNameOf(object),
});

/** Judges the objects of one request, one at a time: it gathers each one's case, and has its diagnostics decided. */
export class Judge {
  private readonly inspector: Inspector;
  private readonly history: History | undefined;

  constructor(inspector: Inspector, history?: History) {
    this.inspector = inspector;
    this.history = history;
  }

  manifest(manifest: Manifest, given?: readonly Unknown[], waiverOf?: (identity: Identity) => Waiver): Result {
    const { inspector, history } = this;
    const unknowns = given && new Unknowns(given, manifest.object);
    const base = history?.base.of(manifest);
    const previous = nameOf(manifest.object) === "" ? undefined : (history?.previous.of(manifest) ?? base);
    const submission = inspector.submit(manifest, previous?.object, unknowns);
    const { subject, received } = submission;
    const old = base && history && this.faultsIn(base, history.baseInspector(), subject, manifest);
    const malformed = received.problems.filter((each) => each.expected && isDenial(each)).map(({ path }) => path);
    const common = this.caseOf(subject, unknowns, old, waiverOf?.(identityOf(subject, manifest)));

    const tally = new Tally();
    const reporterFor = (own: Case): Report => inspector.asWritten(submission, tally.reporterFor(own));
    inspector.asServer(submission, reporterFor(common));
    const wrong = tally.findings.length > 0 ? malformed : undefined;
    const enforcement = new Enforcement(subject, inspector.context, inspector.chain()?.held);
    inspector.byChain(submission, reporterFor({ ...common, enforcement, malformed: wrong }));
    this.applyPolicies(subject, common, reporterFor, wrong);
    return toResult(tally, subject, manifest);
  }

  /** The server has already validated what it sends, so only policies run. `document` is the review in a file. */
  review(review: Review, document?: Manifest): Result {
    const subject = reviewSubject(review, this.inspector.context.catalog);
    const tally = new Tally();
    const common = this.caseOf(subject);
    this.inspector.forgoMutations(subject, tally.reporterFor(common));
    this.applyPolicies(subject, common, (own) => tally.reporterFor(own));
    const object = subject.object ?? subject.oldObject;
    const inner = isObject(object)
      ? document?.inner(object as KubernetesObject, ["request", subject.object ? "object" : "oldObject"])
      : document;
    return toResult(tally, subject, inner);
  }

  private caseOf(subject: Subject, unknowns?: Unknowns, old?: OldFaults, waiver?: Waiver): Case {
    const { context, basisOf } = this.inspector;
    return {
      enforcement: new Enforcement(subject, context),
      unknowns,
      malformed: undefined,
      leniency: undefined,
      old,
      waiver,
      trustsCatalogs: context.selection.strict.catalogs,
      basisOf,
    };
  }

  /** A ValidatingAdmissionPolicy gets no leniency on an update, since a server gives it none. */
  private applyPolicies(
    subject: Subject,
    common: Case,
    reporterFor: (own: Case) => Report,
    malformed?: Case["malformed"],
  ): void {
    const { inspector } = this;
    const { context } = inspector;
    const { strict } = context.selection;
    const { reason, excusesOld } = leniencyFor(subject, context.selection);
    const inBase = strict.oldViolations ? undefined : common.old;
    const old = inBase ?? (excusesOld ? this.violationsInOldObject(subject) : undefined);
    inspector.byModules(subject, (made) => {
      const enforcement = made ? new Enforcement(made, context) : common.enforcement;
      return reporterFor({ ...common, enforcement, malformed, leniency: reason, old });
    });
    inspector.byValidatingPolicies(subject, reporterFor({ ...common, old: inBase }));
  }

  private violationsInOldObject(subject: Subject): OldFaults {
    const { inspector } = this;
    const before = { ...subject, object: subject.oldObject };
    const { basisOf } = inspector;
    return new OldFaults({ subject, basisOf }, (report) => {
      inspector.byModules(before, () => report);
      return { subject: before, basisOf };
    });
  }

  /** The earlier version is inspected among the objects of its own time, as an update that changes nothing. */
  private faultsIn(base: Manifest, then: Inspector, subject: Subject, { source }: Manifest): OldFaults {
    return new OldFaults({ subject, source, basisOf: this.inspector.basisOf }, (note) => {
      const submission = then.submit(base, subject.oldObject ? base.object : undefined);
      const report = then.asWritten(submission, note);
      then.asServer(submission, report);
      then.byChain(submission, report);
      then.byModules(submission.subject, () => report);
      then.byValidatingPolicies(submission.subject, report);
      return { subject: submission.subject, source: base.source, basisOf: then.basisOf };
    });
  }
}
