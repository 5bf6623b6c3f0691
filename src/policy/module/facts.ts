import { spend } from "../../cel/budget.ts";
import { fieldType } from "../../cel/checker/checker.ts";
import type { Variable } from "../../cel/environment.ts";
import { Misspelling } from "../../cel/errors.ts";
import type { Declaration, LiteralCheck } from "../../cel/library/declare.ts";
import { argument, DYN, named, type Type } from "../../cel/types.ts";
import { Opaque, type OpaqueType, Optional, type Value } from "../../cel/values.ts";
import { POD_TEMPLATES } from "../../kubernetes/workloads.ts";
import { type PathPattern, parsePathPattern } from "../../primitives/field-path.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import type { Projection } from "../../primitives/projection.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import type { Embedding } from "./embedding.ts";
import type { FactSpec } from "./shapes.ts";
import { groupKindFor } from "./target.ts";

/** Stands for every kind that makes Pods. Each object is seen as the Pod that it would make. */
export const WORKLOAD = "Workload";

/** An entry of a module's `facts`. */
export interface FactEntry extends FactSpec {
  /** What the module can read of each object. Absent while the module is being verified. */
  readonly reads?: () => Projection;
}

/** A kind to search. For a workload, `template` is where it describes its Pods. */
export interface Origin {
  readonly kind: string;
  readonly template?: PathPattern;
}

const knownOrigins = new WeakMap<readonly Embedding[], Map<FactSpec, readonly Origin[]>>();

export function originsOf(spec: FactSpec, embeddings: readonly Embedding[]): readonly Origin[] {
  const bySpec = getOrCreate(knownOrigins, embeddings, () => new Map<FactSpec, readonly Origin[]>());
  return getOrCreate(bySpec, spec, () => findOrigins(spec, embeddings));
}

function findOrigins({ kind }: FactSpec, embeddings: readonly Embedding[]): Origin[] {
  if (kind !== WORKLOAD) return [kind].flat().map((name) => ({ kind: groupKindFor(name, []) }));
  const declared = embeddings.filter(({ struct }) => struct.name === "PodTemplateSpec");
  return [...POD_TEMPLATES, ...declared.map(({ kind, path }) => [kind, path] as const)].map(([kind, template]) => ({
    kind,
    template,
  }));
}

/**
 * The objects that one entry of a module's `facts` names. Those that give objects throw `Unknowable` without facts,
 * unless the entry is optional, and when the facts are stale.
 */
export interface Facts {
  isKnown(): boolean;
  /** Whether one that is not among them, and has no creator, does not exist. */
  isComplete(): boolean;
  within(namespace: string): Facts;
  list(): JsonObject[];
  where(path: string, value: string): JsonObject[];
  selectedBy(selector: JsonObject): JsonObject[];
  selecting(labels: JsonObject): JsonObject[];
  /** Where objects of this name are, as far as they say so themselves. */
  namespacesOf(name: string): string[];
  /** The objects whose controllers make one of this name: the `kind` and `name` of each, and the `keys` if known. */
  creatorsOf(name: string): JsonObject[];
  /** Enough names to suggest one from. */
  someNames(): string[];
}

const FACTS: OpaqueType<Facts> = { name: "Facts", identity: () => "" };

export const factsOf = (object: Type): Type => named(FACTS.name, object);

export function factVariables<Scope>(
  specs: Readonly<Record<string, FactEntry>> | undefined,
  read: (scope: Scope, spec: FactEntry) => Facts,
): Map<string, Variable<Scope>> {
  return new Map(
    Object.entries(specs ?? {}).map(([name, spec]) => [
      `facts.${name}`,
      { type: factsOf(DYN), read: (scope) => new Opaque(FACTS, read(scope, spec)) },
    ]),
  );
}

const FIELD_PATH: LiteralCheck = {
  argument: 1,
  problem(path, facts, offset) {
    const pattern = parsePathPattern(path);
    if (!pattern) return `${quote(path)} is not a field path.`;
    pattern.reduce(
      (owner, step) => {
        if (typeof step === "string" && owner.name === "list") {
          throw new Misspelling(`Put [] before ${quote(step)}: what holds it is a list.`, offset);
        }
        if (owner.shape) return typeof step === "string" ? fieldType(owner.shape, step, offset) : DYN;
        return owner.args.at(-1) ?? DYN;
      },
      argument(facts, 0),
    );
    return undefined;
  },
};

function charged<Item extends Value>(items: Item[]): Item[] {
  spend(items.length + 5);
  return items;
}

type Receiver = Opaque<Facts>;

export const factFunctions: readonly Declaration[] = [
  ["<Facts<T>>.isKnown(): bool", ({ value }: Receiver) => value.isKnown()],
  ["<Facts<T>>.isComplete(): bool", ({ value }: Receiver) => value.isComplete()],
  [
    "<Facts<T>>.lacks(string): bool",
    ({ value }: Receiver, name: string) =>
      value.isComplete() && charged([...value.where("metadata.name", name), ...value.creatorsOf(name)]).length === 0,
  ],
  [
    "<Facts<T>>.creatorsOf(string): list<map<string, dyn>>",
    ({ value }: Receiver, name: string) => charged(value.creatorsOf(name)),
  ],
  [
    "<Facts<T>>.namespacesOf(string): list<string>",
    ({ value }: Receiver, name: string) => charged(value.namespacesOf(name)),
  ],
  ["<Facts<T>>.within(string): Facts<T>", ({ value }: Receiver, name: string) => new Opaque(FACTS, value.within(name))],
  ["<Facts<T>>.list(): list<T>", ({ value }: Receiver) => charged(value.list())],
  [
    "<Facts<T>>.get(string): optional<T>",
    ({ value }: Receiver, name: string) => Optional.of(charged(value.where("metadata.name", name)).at(-1)),
  ],
  [
    "<Facts<T>>.where(string, string): list<T>",
    ({ value }: Receiver, path: string, wanted: string) => charged(value.where(path, wanted)),
    FIELD_PATH,
  ],
  [
    "<Facts<T>>.selectedBy(map<string, dyn>): list<T>",
    ({ value }: Receiver, selector: JsonObject) => charged(value.selectedBy(selector)),
  ],
  [
    "<Facts<T>>.selecting(map<string, string>): list<T>",
    ({ value }: Receiver, labels: JsonObject) => charged(value.selecting(labels)),
  ],
  [
    "<Facts<T>>.suggest(string): string",
    ({ value }: Receiver, name: string) => didYouMean(name, charged(value.someNames())),
  ],
];
