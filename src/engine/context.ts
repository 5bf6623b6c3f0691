import type { Budget } from "../cel/budget.ts";
import type { JsonObject } from "../formats/json.ts";
import { getOrCreate } from "../formats/lazy.ts";
import { LIMITS, LimitError } from "../formats/limits.ts";
import { quote } from "../formats/wording.ts";
import { groupKindOf } from "../kubernetes/identity.ts";
import { Catalog, type Kind } from "../kubernetes/kinds.ts";
import { asStored, type Reception } from "../kubernetes/receive.ts";
import { Unknowable } from "../policy/expression.ts";
import type { Selection } from "../policy/selection.ts";
import { ObjectIndex } from "./object-index.ts";
import type { Subject } from "./subject.ts";

export interface Circumstances {
  readonly selection: Selection;
  /** Objects that exist in the cluster. */
  readonly facts?: readonly JsonObject[];
  /** The objects that are being judged. */
  readonly peers?: readonly JsonObject[];
  /** For objects that name none. */
  readonly namespace?: string | undefined;
  readonly now: Date;
  /** The size of the input in characters, which sets how much work it may cause. */
  readonly size: number;
  /** Hears of each rule that finds something to run on. */
  readonly onRule?: ((id: string, subject: Subject) => void) | undefined;
}

/** What all the objects of one request share. */
export class Context {
  readonly selection: Selection;
  readonly reception: Reception;
  readonly catalog: Catalog;
  /** The facts, and the objects that came with the policies. The author of a manifest controls neither. */
  readonly trusted: ObjectIndex;
  /** Those, and then the objects that are being judged. */
  readonly peers: ObjectIndex;
  readonly onRule: Circumstances["onRule"];
  private remainingCost: number;
  private readonly storedForms = new Map<JsonObject, JsonObject>();

  constructor({ selection, facts = [], peers = [], namespace = "default", now, size, onRule }: Circumstances) {
    const trusted = [...selection.support, ...facts];
    this.selection = selection;
    this.reception = { release: selection.release, namespace, now: `${now.toISOString().slice(0, 19)}Z` };
    this.catalog = new Catalog([...trusted, ...peers]);
    this.trusted = new ObjectIndex(trusted);
    this.peers = new ObjectIndex(peers, this.trusted);
    this.onRule = onRule;
    this.remainingCost = LIMITS.costPerRequest + LIMITS.costPerCharacter * size;
  }

  /** An object as the cluster would hold it, with its defaults. */
  stored(object: JsonObject, kind: Kind = this.catalog.kindOf(object)): JsonObject {
    return getOrCreate(this.storedForms, object, () => asStored(object, kind, this.reception));
  }

  /** Whether the facts say which objects of a kind there are. */
  knows(kind: string, _namespace: string | undefined): boolean {
    return this.trusted.holds(kind);
  }

  lackOf(_kinds: readonly { kind: string }[], name: string): Unknowable {
    return new Unknowable(
      "no-facts",
      `No ${name.slice(name.lastIndexOf("/") + 1)} was given. Give those of the cluster as facts.`,
    );
  }

  /** Throws `Unknowable` when none of the indexes has the Namespace. */
  namespaceIn(indexes: readonly ObjectIndex[], name: string): JsonObject {
    for (const index of indexes) {
      const found = index.find(groupKindOf({ group: "", kind: "Namespace" }), name);
      if (found) return this.stored(found);
    }
    throw new Unknowable("no-facts", `The Namespace ${quote(name)} is needed. Give it as a fact.`);
  }

  /** Runs one policy, or the rules of modules, on one object, and charges the request for it. */
  metered<T>(run: (budget: Budget) => T): T {
    const allowance = Math.min(LIMITS.costPerObject, this.remainingCost);
    const budget = { remaining: allowance };
    const outcome = run(budget);
    this.remainingCost -= allowance - budget.remaining;
    if (this.remainingCost > 0) return outcome;
    throw new LimitError("The policies cost too much to run on this input. Simplify them, or send fewer objects.");
  }
}
