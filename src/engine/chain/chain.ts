import type { Offspring } from "../../kubernetes/offspring.ts";
import { receive } from "../../kubernetes/receive.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { CHAIN_MODULE } from "../../policy/module/module.ts";
import { type Diagnostic, isDenial, type Report } from "../../primitives/diagnostic.ts";
import { formatPath } from "../../primitives/field-path.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { type Context, NAMESPACE_KIND } from "../context.ts";
import { withEmbeddedTypes } from "../modules/embedded.ts";
import { makerOf } from "../modules/offspring.ts";
import type { RuleSets } from "../modules/rule-set.ts";
import { runRules } from "../modules/run.ts";
import { attributed } from "../mutation/attribution.ts";
import type { Author } from "../mutation/draft.ts";
import { type Mutate, type Mutated, receiveMutated } from "../mutation/receive.ts";
import { runMutatingPolicies } from "../mutation/run.ts";
import { manifestSubject, type Subject } from "../subject.ts";
import { runValidatingPolicies } from "../validating-policies/run.ts";
import { Guards } from "./guards.ts";
import { HeldPolicies } from "./held-policies.ts";
import { fillLimitDefaults, haveRivalDefaults } from "./limit-defaults.ts";
import { aboutMade, atTemplate, madeOf } from "./made.ts";
import { LIMIT_RANGE_KIND, QUOTA_KIND } from "./needs.ts";
import { otherMutators, suppliedBy } from "./other-mutators.ts";
import { runPodSecurity, setsPodSecurity } from "./pod-security.ts";
import { UnknownSender } from "./sender.ts";
import { withServiceAccount } from "./service-account.ts";

const POD_KIND = "core/Pod";

/** One request on its way through the chain: that of a manifest, or one that a controller would make for it. */
interface Passage {
  readonly subject: Subject;
  readonly received: Mutated;
  readonly manifest: Manifest;
  readonly isMade: boolean;
}

const outcomeOf = ({ rule, action = "deny", exemption }: Diagnostic): string =>
  `${exemption ? "exempt" : action} ${rule}`;

const doubting =
  (report: Report, doubtAbout: (diagnostic: Diagnostic) => string | undefined): Report =>
  (diagnostic) =>
    report(isDenial(diagnostic) && !diagnostic.doubt ? { ...diagnostic, doubt: doubtAbout(diagnostic) } : diagnostic);

/** The admission plugins of the cluster that a request's manifests go to. */
export class Chain {
  readonly held: HeldPolicies;
  private readonly context: Context;
  private readonly rules: RuleSets;
  private readonly guards: Guards;
  private readonly guarded = new Map<string, boolean>();

  constructor(context: Context, rules: RuleSets) {
    this.context = context;
    this.rules = rules;
    this.guards = new Guards(context);
    this.held = new HeldPolicies(context, this.guards);
  }

  /** Whether anything of the cluster could change an object of this kind. */
  mutates(kind: string, namespace: string): boolean {
    return this.held.mutate || (kind === POD_KIND && this.guards.of(namespace).limitRanges.length > 0);
  }

  readonly mutate: Mutate = (draft, subject, report) => {
    const isNewPod = subject.kind.groupKind === POD_KIND && subject.operation === "CREATE";
    const fill = (): void => fillLimitDefaults(draft, isNewPod ? this.guards.of(subject.namespace).limitRanges : []);
    runMutatingPolicies(draft, subject, [this.held.context ?? [], this.context].flat(), report, fill);
  };

  /** Reports what the plugins that follow validation refuse, in a manifest and in all that is made of it. */
  run(manifest: Manifest, received: Mutated, subject: Subject, report: Report): void {
    if (this.held.gap) report(this.held.gap.about(CHAIN_MODULE));
    if (received.failures || subject.kind.groupKind === NAMESPACE_KIND || this.isGuarded(subject.namespace))
      this.pass({ subject, received, manifest, isMade: false }, subject.kind.kind, report, []);
  }

  /** Why what a mutator did to an object may not be what the cluster will do. */
  doubtAbout({ kind, name }: Author, subject: Subject, manifest: Manifest): string | undefined {
    return kind === "policy" ? this.held.doubtAbout(name) : this.doubtAboutBounds(subject, manifest);
  }

  private isGuarded(name: string): boolean {
    const hasGuard = (): boolean => {
      const { namespace, isBounded, gap } = this.guards.of(name);
      return isBounded || gap !== undefined || (namespace !== undefined && setsPodSecurity(namespace));
    };
    return (
      this.held.context !== undefined ||
      this.held.standIns.length > 0 ||
      (name !== "" && getOrCreate(this.guarded, name, hasGuard))
    );
  }

  /** `above` has what rules said of an owner. One that says the same of what it makes is named once. */
  private pass(passage: Passage, owner: string, report: Report, above: readonly string[]): void {
    const { subject, manifest, isMade } = passage;
    const found = [...above];
    const note: Report = (diagnostic) => {
      if (!diagnostic.unchecked) found.push(outcomeOf(diagnostic));
    };
    // The judge reports these for the manifest itself.
    if (!isMade) runValidatingPolicies(subject, this.context, note, this.held.standIns);
    this.inspect(passage, (diagnostic) => {
      if (above.includes(outcomeOf(diagnostic))) return;
      note(diagnostic);
      report(isMade && !diagnostic.unchecked ? aboutMade(diagnostic, owner, subject.kind.kind) : diagnostic);
    });
    const { embeddings, release } = this.context.selection;
    const isLoose = embeddings.some(({ kind, verbatim }) => kind === subject.kind.groupKind && !verbatim);
    const forTemplate = isLoose ? doubting(report, () => "its controller may change the template.") : report;
    for (const offspring of madeOf(withEmbeddedTypes(subject, embeddings, release))) {
      const made = this.make(offspring, subject.namespace, manifest);
      const { draft } = made.received;
      const doubtAbout = (author: Author): string | undefined => this.doubtAbout(author, subject, manifest);
      const onMade: Report = (each) =>
        forTemplate(atTemplate(draft ? attributed(each, draft, this.context.basisOf, doubtAbout) : each, offspring));
      if (draft) this.validate(made, offspring, (each) => onMade(aboutMade(each, owner, made.subject.kind.kind)));
      this.pass(made, owner, onMade, found);
    }
  }

  private make({ object, account }: Offspring, namespace: string, manifest: Manifest): Passage {
    const [kind, user] = [this.context.catalog.kindOf(object), makerOf(account)];
    const received = receiveMutated(
      object,
      undefined,
      kind,
      { ...this.context.reception, namespace },
      this.mutate,
      user,
    );
    return { subject: manifestSubject(received, kind, undefined, user), received, manifest, isMade: true };
  }

  /** What mutators have made invalid. The faults of the template itself are its owner's. */
  private validate({ subject, received }: Passage, { object }: Offspring, report: Report): void {
    const { context, rules } = this;
    const { kind, namespace } = subject;
    const plain = manifestSubject(receive(object, undefined, kind, { ...context.reception, namespace }), kind);
    const before = new Set<string>();
    runRules(rules.server, plain, context, ({ rule, path }) => before.add(`${rule} ${formatPath(path)}`));
    runRules(rules.server, subject, context, (diagnostic) => {
      const written = received.draft?.provenanceOf(diagnostic.path).path ?? [];
      if (isDenial(diagnostic) && !before.has(`${diagnostic.rule} ${formatPath(written)}`)) report(diagnostic);
    });
  }

  private inspect({ subject, received, manifest, isMade }: Passage, given: Report): void {
    const { context, guards, held } = this;
    const { namespace, isBounded, gap } = guards.of(subject.namespace);
    const { failures = [] } = received;
    const report = doubting(given, (diagnostic) => {
      const mutators = otherMutators(subject, namespace, failures, held.context ?? context);
      return suppliedBy(mutators, diagnostic, subject, () => context.basisOf(diagnostic));
    });
    for (const failure of failures) report({ ...failure, doubt: held.doubtAbout(failure.rule) });

    const isPod = subject.kind.groupKind === POD_KIND;
    if (gap && (isPod || subject.kind.groupKind === "core/PersistentVolumeClaim")) report(gap.about(CHAIN_MODULE));
    if (isPod && namespace) {
      const doubt = (): string | undefined => guards.doubtAbout([NAMESPACE_KIND], subject.namespace, manifest);
      runPodSecurity(subject, namespace, context, doubting(report, doubt));
    }
    if (isBounded || subject.kind.groupKind === NAMESPACE_KIND)
      runRules(
        this.rules.chain,
        subject,
        context,
        doubting(report, () => this.doubtAboutBounds(subject, manifest)),
      );
    const admitted = withServiceAccount(subject);
    if (isMade) runValidatingPolicies(admitted, context, report, held.standIns);
    if (!held.context) return;
    const sender = isMade ? undefined : new UnknownSender(admitted);
    const doubt = (each: Diagnostic): string | undefined =>
      held.doubtAbout(each.rule) ?? sender?.doubtAbout(each, context.basisOf);
    runValidatingPolicies(sender?.subject ?? admitted, held.context, doubting(report, doubt));
  }

  private doubtAboutBounds({ namespace }: Subject, manifest: Manifest): string | undefined {
    if (haveRivalDefaults(this.guards.of(namespace).limitRanges))
      return "the namespace's LimitRanges have different defaults, and the server may take either.";
    return this.guards.doubtAbout([LIMIT_RANGE_KIND, QUOTA_KIND], namespace, manifest);
  }
}
