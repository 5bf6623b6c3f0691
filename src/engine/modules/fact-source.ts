import { controllerKindOf } from "../../kubernetes/workloads.ts";
import { Unknowable } from "../../policy/expression.ts";
import { listed } from "../../policy/module/check.ts";
import { type FactEntry, type Origin, originsOf } from "../../policy/module/facts.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { isDnsLabel } from "../../primitives/names.ts";
import { keeps, union } from "../../primitives/projection.ts";
import { isUnreliable, type Knowledge } from "../cluster-facts.ts";
import { type Context, unknownFacts } from "../context.ts";
import { fieldsOfFact, IDENTITY } from "../fact-fields.ts";
import { mirroredEntries } from "../fact-needs.ts";
import type { ObjectIndex } from "../object-index.ts";
import type { Subject } from "../subject.ts";
import type { Unknown } from "../unknowns.ts";

/** A Secret is read as it is stored, with its `stringData` under `data`. */
const storedPath = ({ kind }: Origin, path: FieldPath): FieldPath =>
  kind === "core/Secret" && path[0] === "stringData" ? ["data", ...path.slice(1)] : path;

const doubtfulEntries = new WeakMap<Context, Map<FactEntry, boolean>>();

/** Where the objects of one entry of a module's `facts` come from, and how far they can be relied on. */
export class FactSource {
  readonly spec: FactEntry;
  readonly origins: readonly Origin[];
  private readonly subject: Subject;
  private readonly context: Context;
  /** Otherwise the cluster is never asked, so that a review waits for nothing. */
  private readonly isMirrored: boolean;

  constructor(spec: FactEntry, subject: Subject, context: Context) {
    this.spec = spec;
    this.origins = originsOf(spec, context.selection.embeddings);
    this.subject = subject;
    this.context = context;
    this.isMirrored = mirroredEntries(context.selection).has(spec);
  }

  get index(): ObjectIndex {
    const { spec, context } = this;
    if (!spec.optional) return spec.includeRequest ? context.peers : context.trusted;
    return this.withRequest(this.isMirrored ? context.trusted : context.given);
  }

  /** All kinds of objects that came with the request. */
  get atHand(): ObjectIndex {
    return this.withRequest(this.context.given);
  }

  /** Throws `Unknowable` if any kind is unreliable, since what is missing may be of that kind. */
  isKnown(namespace: string | undefined): boolean {
    const { spec, context, origins } = this;
    const isInFacts = origins.map((origin) => this.isInFacts(origin, namespace)).includes(true);
    if (isInFacts || !spec.includeRequest) return isInFacts;
    return context.environment?.complete || origins.some(({ kind }) => context.peers.holds(kind));
  }

  /** Whether every object of these kinds is here, but for those that controllers make. */
  isComplete(namespace: string | undefined): boolean {
    const { spec, context } = this;
    // A few loose facts are rarely all that a cluster has.
    const hasSnapshot = context.environment !== undefined || this.isMirrored;
    const isWhole =
      (spec.includeRequest && context.environment?.complete) ||
      (hasSnapshot && this.origins.every((origin) => this.isInFacts(origin, namespace)));
    return isWhole && !this.hasDoubts();
  }

  /** Starts a search, and says whether it can find anything. Throws `Unknowable` if it needs facts that are not here. */
  open(namespace: string | undefined, name: string | undefined): boolean {
    if (!this.isKnown(namespace)) {
      if (this.spec.optional) return false;
      throw this.unknown("none");
    }
    const { trail } = this.context;
    if (trail && this.isMirrored && (namespace === undefined || isDnsLabel(namespace)))
      for (const { kind } of this.origins) trail.note({ kind, namespace: namespace ?? "", name });
    return true;
  }

  /** Throws `Unknowable` for an object whose value is still to come in a field that is read. */
  admits(origin: Origin, object: JsonObject): boolean {
    if (!this.spec.optional) return true;
    const doubt = this.doubtAbout(origin, object);
    if (doubt) throw new Unknowable(doubt.reason, `The rule reads another object. ${doubt.message}`);
    // A Deployment speaks for its ReplicaSets, of which some are from before the change.
    const controller = controllerKindOf(object);
    return !this.origins.some(({ kind }) => kind === controller);
  }

  private withRequest(facts: ObjectIndex): ObjectIndex {
    const { spec, context, subject } = this;
    return spec.includeRequest ? context.company().of((subject.made?.owner ?? subject).manifest, facts) : facts;
  }

  private isInFacts(origin: Origin, namespace: string | undefined): boolean {
    const { spec, context } = this;
    if (!this.isMirrored) return context.wasGiven(origin.kind);
    const knowledge = context.knowledgeOf(origin.kind, spec.namespace ?? namespace, () =>
      fieldsOfFact(spec, origin, context.selection),
    );
    if (isUnreliable(knowledge)) throw this.unknown(knowledge);
    return knowledge === "fresh";
  }

  private doubtAbout(origin: Origin, object: JsonObject): Unknown | undefined {
    const { spec, context } = this;
    const unknowns = context.company().unknowns.get(object);
    if (!unknowns) return undefined;
    const read = union(IDENTITY, fieldsOfFact(spec, origin, context.selection));
    return unknowns.find(({ path, atKey = false }) => keeps(read, storedPath(origin, path), atKey));
  }

  /** No search finds an object by a name or a label that is still to come. */
  private hasDoubts(): boolean {
    const { spec, context } = this;
    const isDoubtful = (object: JsonObject): boolean =>
      this.origins.some((origin) => context.peers.has(origin.kind, object) && this.doubtAbout(origin, object));
    const byEntry = getOrCreate(doubtfulEntries, context, () => new Map<FactEntry, boolean>());
    return getOrCreate(byEntry, spec, () => [...context.company().unknowns.keys()].some(isDoubtful));
  }

  private unknown(knowledge: Knowledge): Error {
    return unknownFacts(knowledge, listed(this.spec.kind)[0]?.split("/").at(-1) ?? "");
  }
}
