import type { PathPattern } from "../primitives/field-path.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Projection } from "../primitives/projection.ts";
import type { Environment } from "./environment.ts";
import { parse } from "./parser.ts";
import { resolve } from "./resolver.ts";
import { type Expression, mapChildren, type Node } from "./syntax.ts";

/** Past these, a value counts as read whole, which bounds the work and the result for any expression. */
const MOST_SOURCES = 32;
const DEEPEST = 16;

/** A place in a variable's data, with what is read of it. */
export class Place {
  isWhole = false;
  hasKeys = false;
  private readonly named = new Map<string, Place>();
  private readonly members = new Map<"items" | "values", Place>();
  private readonly depth: number;

  constructor(depth = 0) {
    this.depth = depth;
  }

  field(name: string): Place {
    return this.below(this.named, name);
  }

  /** The items if this is a list, or the values if it is a mapping. */
  each(what: "items" | "values"): Place {
    return this.below(this.members, what);
  }

  projection(): Projection {
    if (this.isWhole) return true;
    const named = [...this.named].map(([name, place]) => [name, place.projection()]);
    return {
      named: named.length > 0 ? Object.fromEntries(named) : undefined,
      keys: this.hasKeys || undefined,
      values: this.members.get("values")?.projection(),
      items: this.members.get("items")?.projection(),
    };
  }

  private below<Key>(places: Map<Key, Place>, key: Key): Place {
    this.isWhole ||= this.depth === DEEPEST;
    return this.isWhole ? this : getOrCreate(places, key, () => new Place(this.depth + 1));
  }
}

/** A list that an expression has built. */
interface Built {
  readonly items: Flow;
  isWhole?: boolean;
}

/** Where a value may have come from. An optional flows as its content does. */
export type Flow = readonly (Place | Built)[];

/** What a function does with its arguments, of which a method's receiver is the first. */
export type Passage = (args: readonly Flow[], call: Node<"call">) => Flow;

export const listFlow = (items: Flow): Flow => [{ items }];

/** Gives nothing to follow, since no more can be read of it. */
export function readWhole(flow: Flow): Flow {
  for (const source of flow) {
    if (source.isWhole) continue;
    source.isWhole = true;
    if (!(source instanceof Place)) readWhole(source.items);
  }
  return [];
}

const placesIn = (flow: Flow): Place[] => flow.filter((source) => source instanceof Place);
const fieldOf = (flow: Flow, name: string): Flow => placesIn(flow).map((place) => place.field(name));
const itemsOf = (flow: Flow): Flow => flow.flatMap((each) => (each instanceof Place ? each.each("items") : each.items));
const membersOf = (flow: Flow): Flow => [...itemsOf(flow), ...placesIn(flow).map((place) => place.each("values"))];

export const flowAt = (flow: Flow, path: PathPattern): Flow =>
  path.reduce((above: Flow, step) => (typeof step === "string" ? fieldOf(above, step) : membersOf(above)), flow);

/** Goes through the items of a list, or the keys of a mapping. */
function iterate(flow: Flow): Flow {
  for (const place of placesIn(flow)) place.hasKeys = true;
  return itemsOf(flow);
}

function measure(flow: Flow): Flow {
  iterate(flow);
  return [];
}

const passAll: Passage = (args) => args.flat();
const readAll: Passage = (args) => readWhole(args.flat());

/** Any other function is taken to read all of its arguments. */
const PASSAGES = new Map<string, Passage>([
  ...["dyn", "optional.of", "value", "or", "orValue"].map((name) => [name, passAll] as const),
  ["hasValue", () => []],
  ["size", ([value = []]) => measure(value)],
  ["first", ([list = []]) => itemsOf(list)],
  ["last", ([list = []]) => itemsOf(list)],
  [
    "flatten",
    (args, call) => {
      const items = itemsOf(args[0] ?? []);
      return args.length === 1 ? listFlow([...items, ...itemsOf(items)]) : readAll(args, call);
    },
  ],
]);

const isEmptyLiteral = (node: Expression): boolean =>
  (node.type === "list" && node.items.length === 0) || (node.type === "map" && node.entries.length === 0);

/**
 * Works out, without running them, which parts of some variables expressions can read. They give the same result on
 * a value that is cut down to those parts. Where it cannot follow a value, all of that counts as read.
 *
 * @example
 * const pod = new Place();
 * new Reads(environment, new Map([["pod", [pod]]])).use("pod.spec.containers.all(c, has(c.image))");
 * pod.projection(); // Keeps the image of each container.
 */
export class Reads<Scope> {
  private readonly environment: Environment<Scope>;
  private readonly variables: Map<string, Flow>;
  private readonly passages: ReadonlyMap<string, Passage> | undefined;
  private readonly locals: Flow[] = [];

  constructor(
    environment: Environment<Scope>,
    variables: ReadonlyMap<string, Flow>,
    passages?: ReadonlyMap<string, Passage>,
  ) {
    this.environment = environment;
    this.variables = new Map(variables);
    this.passages = passages;
  }

  /** A copy for an inner scope, whose variables stay its own. */
  within(environment: Environment<Scope>): Reads<Scope> {
    return new Reads(environment, this.variables, this.passages);
  }

  /** For an expression that is only read through a variable. */
  define(name: string, source: string): void {
    this.variables.set(name, this.flowOf(source));
  }

  /** For an expression whose result counts. */
  use(source: string): void {
    readWhole(this.flowOf(source));
  }

  private flowOf(source: string): Flow {
    return this.follow(resolve(parse(source), this.environment).root);
  }

  private readonly follow = (node: Expression): Flow => {
    const flow = [...new Set(this.step(node))];
    return flow.length > MOST_SOURCES ? readWhole(flow) : flow;
  };

  private step(node: Expression): Flow {
    switch (node.type) {
      case "name":
        return this.variables.get(node.name) ?? [];
      case "local":
        return this.locals[node.slot] ?? [];
      case "select":
        return fieldOf(this.follow(node.parent), node.field);
      case "has":
        fieldOf(this.follow(node.parent), node.field);
        return [];
      case "index":
        return this.index(node);
      case "binary":
        return this.binary(node);
      case "conditional":
        readWhole(this.follow(node.test));
        return [...this.follow(node.yes), ...this.follow(node.no)];
      case "list":
        return listFlow(node.items.flatMap(({ value }) => this.follow(value)));
      case "call":
        return (this.passages?.get(node.name) ?? PASSAGES.get(node.name) ?? readAll)(node.args.map(this.follow), node);
      case "fold":
        return this.fold(node);
      case "binding":
        this.locals[node.slot] = this.follow(node.value);
        return this.follow(node.body);
      default:
        mapChildren(node, (child) => {
          readWhole(this.follow(child));
          return child;
        });
        return [];
    }
  }

  private index({ parent, key }: Node<"index">): Flow {
    const holder = this.follow(parent);
    if (key.type === "constant" && typeof key.value === "string") return fieldOf(holder, key.value);
    readWhole(this.follow(key));
    return key.type === "constant" ? itemsOf(holder) : membersOf(holder);
  }

  private binary({ operator, left, right }: Node<"binary">): Flow {
    const [first, second] = [this.follow(left), this.follow(right)];
    if (operator === "in") return readWhole([...first, ...iterate(second)]);
    const both = [...first, ...second];
    if (operator === "+") return both;
    if (operator !== "==" && operator !== "!=") return readWhole(both);
    if (left.type === "constant" || right.type === "constant") return [];
    return isEmptyLiteral(left) || isEmptyLiteral(right) ? measure(both) : readWhole(both);
  }

  private fold({ fold, range, slots: [first = 0, second], filter, body }: Node<"fold">): Flow {
    const source = this.follow(range);
    this.locals[first] = second === undefined ? iterate(source) : [];
    if (second !== undefined) this.locals[second] = membersOf(source);
    if (filter) readWhole(this.follow(filter));
    const result = this.follow(body);
    if (fold === "list") return listFlow(result);
    readWhole(result);
    return fold === "sortBy" ? source : [];
  }
}
