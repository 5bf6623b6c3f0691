import { getOrCreate } from "../../primitives/lazy.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { spend } from "../budget.ts";
import type { Environment } from "../environment.ts";
import { CompileError, Misspelling } from "../errors.ts";
import { type LiteralCheck, type Overload, overloadsFor } from "../library/declare.ts";
import type { Expression, Item, Node } from "../syntax.ts";
import {
  argument,
  BOOL,
  DYN,
  formatType,
  INT,
  isDynamic,
  isOptional,
  listOf,
  mapTo,
  NULL,
  named,
  optionalOf,
  type Shape,
  type Type,
} from "../types.ts";
import { kindOf, type Opaque, type Value } from "../values.ts";
import { builtInSignatures } from "./signatures.ts";
import type { Typing } from "./typing.ts";

/** An expression with the type of each of its nodes. */
export interface TypedTree {
  readonly root: Expression;
  typeOf(node: Expression): Type;
  /** Those that a call, an operator or an index may mean. */
  overloadsOf(node: Expression): readonly Overload[];
}

/** A type can double with each macro in a chain. One with more parts than this counts as `dyn`. */
const LARGEST_TYPE = 300;

function isTooLarge(type: Type): boolean {
  const parts = [type];
  for (const part of parts) if (parts.push(...part.args) > LARGEST_TYPE) break;
  spend(parts.length / 10);
  return parts.length > LARGEST_TYPE;
}

export function refuse(message: string, { offset }: { readonly offset: number }): never {
  throw new CompileError(message, offset);
}

const GENERIC_TYPES = new Map([
  ["list", listOf(DYN)],
  ["map", mapTo(DYN, DYN)],
]);

function typeOfConstant(value: Value): Type {
  if (kindOf(value) !== "type") return named(kindOf(value));
  const { value: name } = value as Opaque<string>;
  return named("type", GENERIC_TYPES.get(name) ?? named(name));
}

export function fieldType(shape: Shape, field: string, offset: number): Type {
  const type = shape.field(field);
  if (type) return type;
  const names = [...shape.fieldNames()];
  spend(names.length * 4);
  throw new Misspelling(`${shape.name} has no field ${quote(field)}.${didYouMean(field, names)}`, offset);
}

class Checker<Scope> {
  readonly types = new Map<Expression, Type>();
  readonly overloads = new Map<Expression, readonly Overload[]>();
  private readonly environment: Environment<Scope>;
  private readonly typing: Typing;
  private readonly recover: ((error: CompileError) => void) | undefined;
  private readonly locals: Type[] = [];

  constructor(environment: Environment<Scope>, typing: Typing, recover?: (error: CompileError) => void) {
    this.environment = environment;
    this.typing = typing;
    this.recover = recover;
  }

  check(node: Expression): Type {
    let type = DYN;
    try {
      const inferred = this.infer(node);
      if (!isTooLarge(inferred)) type = inferred;
    } catch (error) {
      if (!this.recover || !(error instanceof CompileError)) throw error;
      this.recover(error);
    }
    this.types.set(node, type);
    return type;
  }

  private infer(node: Expression): Type {
    switch (node.type) {
      case "constant":
        return typeOfConstant(node.value);
      case "name":
        return this.environment.variables.get(node.name)?.type ?? DYN;
      case "local":
        return this.locals[node.slot] ?? DYN;
      case "select":
        return this.select(this.check(node.parent), node);
      case "has":
        this.select(this.check(node.parent), node);
        return BOOL;
      case "index":
        return this.index(node);
      case "unary":
        return node.operator === "!" ? this.condition(node.operand) : this.call("-", false, [node.operand], node);
      case "binary":
        if (node.operator !== "||" && node.operator !== "&&") {
          const result = this.call(node.operator, false, [node.left, node.right], node);
          if (node.operator === "in" && this.recover) this.member(node);
          return result;
        }
        this.condition(node.left);
        return this.condition(node.right);
      case "conditional":
        this.condition(node.test);
        return this.branches([this.check(node.yes), this.check(node.no)], node);
      case "list":
        return listOf(this.cover(node.items.map((item) => this.item(item))));
      case "map": {
        const entries = node.entries.map((entry) => [this.check(entry.key), this.item(entry)] as const);
        return mapTo(this.cover(entries.map(([, value]) => value)), this.cover(entries.map(([key]) => key)));
      }
      case "object":
        return this.object(node);
      case "call":
        return this.call(node.name, node.isMethod, node.args, node);
      case "fold":
        return this.fold(node);
      case "binding":
        return this.binding(node);
    }
  }

  private show(type: Type): string {
    return formatType(this.typing.final(type));
  }

  private mismatch(wanted: string, actual: Type, node: Expression): never {
    return refuse(`Expected ${wanted}, but this is ${this.show(actual)}.`, node);
  }

  private condition(node: Expression): Type {
    const type = this.check(node);
    return this.typing.fits(type, BOOL) ? BOOL : this.mismatch("bool", type, node);
  }

  /** The result of one of the built-in signatures, if it applies. */
  private builtIn(name: string, types: readonly Type[], node: Expression): Type | undefined {
    const resolution = this.typing.call(overloadsFor(builtInSignatures(), name, false, types.length), types);
    if (resolution) this.overloads.set(node, resolution.overloads);
    return resolution?.result;
  }

  private branches(types: readonly Type[], node: Expression): Type {
    const mismatch = (): string => types.map((type) => this.show(type)).join(" and ");
    return (
      this.builtIn("?:", types, node) ??
      refuse(`The two branches must have one type, not ${mismatch()}. Wrap them in dyn().`, node)
    );
  }

  /** Whether a literal may mix types is asked later, when more is known of them. */
  private cover([first, ...rest]: readonly Type[]): Type {
    return rest.reduce((left, right) => this.typing.common(left, right) ?? DYN, first ?? this.typing.unknown());
  }

  private item({ value, optional }: Item): Type {
    const type = this.check(value);
    if (!optional) return type;
    return isOptional(type) || isDynamic(type) ? argument(type, 0) : this.mismatch("an optional", type, value);
  }

  private object({ name, fields }: Node<"object">): Type {
    const type = this.environment.objectType?.(name) ?? DYN;
    for (const entry of fields) {
      const [actual, wanted] = [this.item(entry), type.shape ? fieldType(type.shape, entry.field, entry.offset) : DYN];
      if (!this.typing.fits(actual, wanted)) this.mismatch(formatType(wanted), actual, entry.value);
    }
    return type;
  }

  private select(parent: Type, node: Pick<Node<"select">, "field" | "optional" | "offset">): Type {
    const known = this.typing.current(parent);
    const owner = this.typing.opened(isOptional(known) ? argument(known, 0) : known);
    if (!owner.shape && !isDynamic(owner) && owner.name !== "map") {
      throw new Misspelling(`${this.show(owner)} has no field ${quote(node.field)}.`, node.offset);
    }
    const type = owner.shape ? fieldType(owner.shape, node.field, node.offset) : argument(owner, 1);
    return node.optional || isOptional(known) ? optionalOf(type) : type;
  }

  /** `'name' in object` can run whatever the name, so only a search for typos asks this. */
  private member({ left, right }: Node<"binary">): void {
    const shape = this.types.get(right)?.shape;
    if (shape && left.type === "constant" && typeof left.value === "string") fieldType(shape, left.value, left.offset);
  }

  private index(node: Node<"index">): Type {
    const { key, optional } = node;
    const [parent, keyType] = [this.check(node.parent), this.check(key)];
    const { shape } = isOptional(parent) ? argument(parent, 0) : parent;
    if (shape && this.typing.objectsAreMaps && key.type === "constant" && typeof key.value === "string") {
      return this.select(parent, { field: key.value, optional, offset: key.offset });
    }
    const hint = shape && !this.typing.objectsAreMaps ? " Read the field of an object with a dot." : "";
    return (
      this.builtIn(optional ? "[?]" : "[]", [parent, keyType], node) ??
      refuse(`${this.show(parent)} cannot be indexed by ${this.show(keyType)}.${hint}`, node)
    );
  }

  private call(name: string, isMethod: boolean, args: readonly Expression[], node: Expression): Type {
    const types = args.map((arg) => this.check(arg));
    const { library } = this.environment;
    const candidates = overloadsFor(library.has(name) ? library : builtInSignatures(), name, isMethod, args.length);
    const hint = types.some((type) => type.name === NULL.name) ? " Ask whether a field is set with has()." : "";
    const { result, overloads } =
      this.typing.call(candidates, types) ??
      refuse(`"${name}" does not apply to ${types.map((type) => this.show(type)).join(" and ")}.${hint}`, node);
    this.overloads.set(node, overloads);
    for (const { literal } of overloads) if (literal) this.literal(args, literal);
    return result;
  }

  private literal(args: readonly Expression[], check: LiteralCheck): void {
    const node = args[check.argument];
    if (node?.type !== "constant" || typeof node.value !== "string") return;
    const problem = check.problem(node.value, this.types.get(args[0] ?? node) ?? DYN, node.offset);
    if (problem) refuse(problem, node);
  }

  private fold(node: Node<"fold">): Type {
    const given = this.typing.opened(this.check(node.range));
    const range = given.shape && this.typing.objectsAreMaps ? mapTo(DYN) : given;
    if (range.name !== "list" && range.name !== "map" && !isDynamic(range)) {
      refuse(`Cannot loop over ${this.show(range)}.`, node);
    }
    const [key, value] = range.name === "list" ? [INT, argument(range, 0)] : [argument(range, 0), argument(range, 1)];
    const bound = node.slots.length === 2 ? [key, value] : [argument(range, 0)];
    for (const [index, slot] of node.slots.entries()) this.locals[slot] = bound[index] ?? DYN;
    if (node.filter) this.condition(node.filter);
    if (node.fold === "all" || node.fold === "exists" || node.fold === "existsOne") return this.condition(node.body);
    const body = this.check(node.body);
    switch (node.fold) {
      case "list":
        return this.typing.current(listOf(body));
      case "map":
        return this.typing.current(mapTo(body, key));
      case "mapEntries":
        return this.builtIn("transformMapEntry", [body], node) ?? this.mismatch("a map", body, node.body);
      case "sortBy":
        return this.builtIn("sortBy", [body], node) ? range : this.mismatch("a type with an order", body, node.body);
    }
  }

  private binding(node: Node<"binding">): Type {
    const { binding, slot } = node;
    const value = this.check(node.value);
    const content = binding === "bind" ? value : this.builtIn("optMap", [value], node);
    this.locals[slot] = content ?? this.mismatch("an optional", value, node.value);
    const body = this.typing.current(this.check(node.body));
    if (binding !== "optFlatMap") return binding === "optMap" ? optionalOf(body) : body;
    const none = optionalOf(this.typing.unknown());
    return this.builtIn("?:", [body, none], node) ?? this.mismatch("an optional", body, node.body);
  }
}

/**
 * Infers the types of a resolved expression. Throws a `CompileError` at the first fault, or with `recover` hands
 * each one over and takes its node for `dyn`.
 */
export function inferTypes<Scope>(
  root: Expression,
  environment: Environment<Scope>,
  typing: Typing,
  recover?: (error: CompileError) => void,
): TypedTree {
  const checker = new Checker(environment, typing, recover);
  checker.check(root);
  const finals = new Map<Expression, Type>();
  return {
    root,
    typeOf: (node) => getOrCreate(finals, node, () => typing.final(checker.types.get(node) ?? DYN)),
    overloadsOf: (node) => checker.overloads.get(node) ?? [],
  };
}
