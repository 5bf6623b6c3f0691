import { labelsOf, metadataOf, nameOf, namespaceOf } from "../../kubernetes/identity.ts";
import { selects } from "../../kubernetes/selector.ts";
import { Site } from "../../kubernetes/site.ts";
import { LABELS } from "../../policy/fact-reads.ts";
import { listed } from "../../policy/module/check.ts";
import { type FactEntry, type Facts, type Origin, originsOf } from "../../policy/module/facts.ts";
import { type PathPattern, parsePathPattern } from "../../primitives/field-path.ts";
import { type Json, type JsonObject, objectOrEmpty, stringOrEmpty, textOf } from "../../primitives/json.ts";
import { isDnsLabel } from "../../primitives/names.ts";
import { isUnreliable, type Knowledge } from "../cluster-facts.ts";
import { type Context, unknownFacts } from "../context.ts";
import { fieldsOfFact } from "../fact-fields.ts";
import type { Index } from "../object-index.ts";
import type { Subject } from "../subject.ts";
import { withDefaults } from "./embedded.ts";

/** Comparing a name with all those of a large namespace, for each of its objects, would take too long. */
const MOST_NAMES_IN_NAMESPACE = 200;
const NO_LABEL = "";
const NOWHERE = "/";

function valuesAt(object: JsonObject, path: PathPattern): Json[] {
  const values: Json[] = [];
  for (const { value } of new Site(object, undefined).places(path)) if (value !== undefined) values.push(value);
  return values;
}

const pairsOf = (labels: Json | undefined): string[] =>
  Object.entries(objectOrEmpty(labels)).map(([key, value]) => `${key}=${textOf(value)}`);

/** A Service's selector is a plain map of labels. */
function selectorOf(object: JsonObject): JsonObject | undefined {
  const { selector, podSelector } = objectOrEmpty(object.spec);
  if (!selector && !podSelector) return undefined;
  return object.kind === "Service" ? { matchLabels: selector ?? {} } : objectOrEmpty(selector ?? podSelector);
}

// An index outlives its request, so these are made where they can capture nothing of one.

const ALL: Index = { name: "all", keysOf: () => [""] };

/** An object can only select some labels if its own first one is among them. */
const BY_SELECTOR: Index = {
  name: "selector",
  keysOf: (object) => [pairsOf(selectorOf(object)?.matchLabels)[0] ?? NO_LABEL],
};

const byValueAt = (name: string, path: PathPattern): Index => ({
  name: `at ${name} ${path.length}`,
  keysOf: (object) => valuesAt(object, path).map(textOf),
});

const byLabelsAt = (path: PathPattern): Index => ({
  name: `labels ${path.length}`,
  keysOf: (object) => valuesAt(object, path).flatMap(pairsOf),
});

const perNamespace = ({ name, keysOf }: Index, standard: string): Index => ({
  name: `in ${standard} ${name}`,
  keysOf: (object) => Array.from(keysOf(object), (key) => `${namespaceOf(object) || standard} ${key}`),
});

/** What one entry of a module's `facts` holds for one subject. Its own copy is never among the objects. */
export class FactView implements Facts {
  private readonly spec: FactEntry;
  private readonly subject: Subject;
  private readonly context: Context;
  private readonly namespace: string | undefined;
  private readonly origins: readonly Origin[];

  constructor(spec: FactEntry, subject: Subject, context: Context, namespace = spec.namespace) {
    this.spec = spec;
    this.subject = subject;
    this.context = context;
    this.namespace = namespace;
    this.origins = originsOf(spec, context.selection.embeddings);
  }

  isKnown(): boolean {
    return this.knowledge() === "fresh";
  }

  within(namespace: string): Facts {
    // Nothing outside the declared namespace is there, though the facts may hold it.
    const isOutside = (this.namespace ?? namespace) !== namespace;
    return new FactView(this.spec, this.subject, this.context, isOutside ? NOWHERE : namespace);
  }

  list(): JsonObject[] {
    return this.gather((origin) => this.candidates(origin, ALL, ""));
  }

  someNames(): string[] {
    if (!this.isKnown()) return [];
    const most = this.namespace === undefined ? undefined : MOST_NAMES_IN_NAMESPACE;
    return this.origins.flatMap((origin) => this.candidates(origin, ALL, "").slice(0, most).map(nameOf));
  }

  where(path: string, value: string): JsonObject[] {
    const [pattern, isName] = [parsePathPattern(path) ?? [], path === "metadata.name"];
    const search = (origin: Origin): readonly JsonObject[] =>
      this.candidates(origin, byValueAt(path, isName ? pattern : [...(origin.template ?? []), ...pattern]), value);
    return this.gather(search, isName ? value : undefined);
  }

  selectedBy(selector: JsonObject): JsonObject[] {
    const wanted = pairsOf(selector.matchLabels);
    const rarest = (origin: Origin): readonly JsonObject[] => {
      const index = byLabelsAt([...(origin.template ?? []), ...LABELS]);
      const groups = wanted.map((pair) => this.candidates(origin, index, pair));
      return groups.reduce((least, group) => (group.length < least.length ? group : least));
    };
    return (wanted.length > 0 ? this.gather(rarest) : this.list()).filter((found) =>
      selects(selector, labelsOf(found)),
    );
  }

  selecting(labels: JsonObject): JsonObject[] {
    return this.gather((origin) =>
      [NO_LABEL, ...pairsOf(labels)]
        .flatMap((pair) => this.candidates(origin, BY_SELECTOR, pair))
        .filter((object) => selectorOf(object) && selects(selectorOf(object), labels)),
    );
  }

  private candidates({ kind }: Origin, index: Index, key: string): readonly JsonObject[] {
    const { namespace, source, context } = this;
    if (namespace === undefined) return source.lookUp(kind, index, key);
    return source.lookUp(kind, perNamespace(index, context.reception.namespace), `${namespace} ${key}`);
  }

  /** Throws `Unknowable` if any kind is unreliable, since what is missing may be of that kind. */
  private knowledge(): Knowledge {
    const { spec, context } = this;
    const each = this.origins.map((origin) =>
      context.knowledgeOf(origin.kind, spec.namespace ?? this.namespace, () =>
        fieldsOfFact(spec, origin, context.selection),
      ),
    );
    const unreliable = each.find(isUnreliable);
    if (unreliable) throw this.unknown(unreliable);
    const isInRequest =
      spec.includeRequest &&
      (context.environment?.complete || this.origins.some(({ kind }) => context.peers.holds(kind)));
    return isInRequest || each.includes("fresh") ? "fresh" : "none";
  }

  private get source(): Context["trusted"] {
    return this.spec.includeRequest ? this.context.peers : this.context.trusted;
  }

  private unknown(knowledge: Knowledge): Error {
    return unknownFacts(knowledge, listed(this.spec.kind)[0]?.split("/").at(-1) ?? "");
  }

  /** `name` is given for a search that can only find objects of that name. */
  private gather(search: (origin: Origin) => readonly JsonObject[], name?: string): JsonObject[] {
    if (!this.isKnown()) throw this.unknown("none");
    const { namespace, context } = this;
    if (context.trail && (namespace === undefined || isDnsLabel(namespace)))
      for (const { kind } of this.origins) context.trail.note({ kind, namespace: namespace ?? "", name });
    return this.origins.flatMap((origin) =>
      search(origin)
        .filter((object) => this.isAnother(origin.kind, object))
        .flatMap((object) => this.present(origin, object)),
    );
  }

  /** Neither the subject's own copy, nor a copy that a later one replaces. */
  private isAnother(kind: string, object: JsonObject): boolean {
    const { subject, context } = this;
    const standard = context.reception.namespace;
    const [name, namespace] = [nameOf(object), namespaceOf(object) || standard];
    const isOwn =
      kind === subject.kind.groupKind && name === subject.name && namespace === (subject.namespace || standard);
    return !isOwn && (name === "" || this.source.find(kind, name, namespace, standard) === object);
  }

  private present({ kind, template }: Origin, object: JsonObject): JsonObject[] {
    const { selection } = this.context;
    const stored = selection.embeddings
      .filter((embedding) => embedding.kind === kind)
      .reduce((current, embedding) => withDefaults(current, embedding, selection.release), this.context.stored(object));
    if (!template) return [stored];
    const identity = { name: nameOf(stored), namespace: namespaceOf(stored) };
    return valuesAt(stored, template)
      .map(objectOrEmpty)
      .map((pod) => ({
        kind: stringOrEmpty(stored.kind),
        metadata: { ...metadataOf(pod), ...identity },
        spec: pod.spec ?? {},
      }));
  }
}
