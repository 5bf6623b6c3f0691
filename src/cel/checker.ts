import { didYouMean } from "../primitives/suggestion.ts";
import { quote } from "../primitives/wording.ts";
import type { Environment } from "./environment.ts";
import { CompileError } from "./errors.ts";
import type { LiteralCheck } from "./library/declare.ts";
import type { Expression, Item, Node } from "./syntax.ts";
import {
  accepts,
  argument,
  BOOL,
  DYN,
  formatType,
  INT,
  join,
  listOf,
  mapTo,
  named,
  optionalOf,
  substitute,
  type Type,
} from "./types.ts";
import { kindOf } from "./values.ts";

const NUMBERS = ["int", "uint", "double"];
const PRIMITIVES = [...NUMBERS, "bool", "string", "bytes"];
const ORDERED = [...PRIMITIVES, "google.protobuf.Timestamp", "google.protobuf.Duration", "dyn"];

const isOptional = (type: Type): boolean => type.name === "optional_type";

function refuse(message: string, node: Expression): never {
  throw new CompileError(message, node.offset);
}

/** Refuses only what cannot work: anything may be `dyn`, and is then checked when it runs. */
class Checker<Scope> {
  private readonly environment: Environment<Scope>;
  private readonly locals: Type[] = [];
  /** Inside the arguments of format(), and only there, a list or a map may mix types. */
  private formatDepth = 0;

  constructor(environment: Environment<Scope>) {
    this.environment = environment;
  }

  check(node: Expression): Type {
    switch (node.type) {
      case "constant":
        return named(kindOf(node.value));
      case "name":
        return this.environment.variables.get(node.name)?.type ?? DYN;
      case "local":
        return this.locals[node.slot] ?? DYN;
      case "select":
        return this.member(node, (parent) => this.field(parent, node));
      case "index":
        return this.member(node, (parent) => this.element(parent, node));
      case "has":
        this.member({ ...node, optional: false }, (parent) => this.field(parent, node));
        return BOOL;
      case "unary":
        return node.operator === "!"
          ? this.expect(node.operand, BOOL)
          : this.overload("-", false, [node.operand], node);
      case "binary":
        return this.binary(node);
      case "conditional":
        this.expect(node.test, BOOL);
        return this.common([this.check(node.yes), this.check(node.no)], "The two branches", node);
      case "list":
        return listOf(this.common(this.items(node.items), "The items of a list", node));
      case "map": {
        const keys = node.entries.map((entry) => this.check(entry.key));
        const value = this.common(this.items(node.entries), "The values of a map", node);
        return mapTo(value, this.common(keys, "The keys of a map", node));
      }
      case "call":
        return this.overload(node.name, node.isMethod, node.args, node);
      case "fold":
        return this.fold(node);
      case "binding":
        return this.binding(node);
    }
  }

  expect(node: Expression, wanted: Type): Type {
    const type = this.check(node);
    if (!accepts(wanted, type, new Map()))
      refuse(`Expected ${formatType(wanted)}, but this is ${formatType(type)}.`, node);
    return type.name === "dyn" ? wanted : type;
  }

  private common(types: readonly Type[], subject: string, node: Expression): Type {
    const isLiteral = node.type !== "conditional";
    return types.reduce((left, right) => {
      const names = [left.name, right.name];
      const mixesNull = isLiteral && names.includes("null_type") && names.some((name) => PRIMITIVES.includes(name));
      const joined = mixesNull ? undefined : join(left, right);
      if (joined || (isLiteral && this.formatDepth > 0)) return joined ?? DYN;
      const mismatch = `${formatType(left)} and ${formatType(right)}`;
      return refuse(`${subject} must have one type, not ${mismatch}. Wrap them in dyn().`, node);
    }, types[0] ?? DYN);
  }

  private items(items: readonly Item[]): Type[] {
    return items.map(({ value, optional }) =>
      optional ? argument(this.expect(value, optionalOf(DYN)), 0) : this.check(value),
    );
  }

  private member(node: { parent: Expression; optional: boolean }, typeIn: (parent: Type) => Type): Type {
    const parent = this.check(node.parent);
    const type = typeIn(isOptional(parent) ? argument(parent, 0) : parent);
    return node.optional || isOptional(parent) ? optionalOf(type) : type;
  }

  private field(parent: Type, node: Node<"select" | "has">): Type {
    const { shape } = parent;
    if (!shape && (parent.name === "dyn" || parent.name === "map")) return argument(parent, 1);
    const suggestion = (): string => didYouMean(node.field, shape?.fieldNames() ?? []);
    return (
      shape?.field(node.field) ??
      refuse(`${formatType(parent)} has no field ${quote(node.field)}.${suggestion()}`, node)
    );
  }

  private element(parent: Type, node: Node<"index">): Type {
    if (parent.name === "list") {
      this.expect(node.key, INT);
      return argument(parent, 0);
    }
    if (parent.name !== "map" && parent.name !== "dyn") refuse(`${formatType(parent)} cannot be indexed.`, node);
    this.expect(node.key, argument(parent, 0));
    if (parent.shape && node.key.type === "constant" && typeof node.key.value === "string") {
      return this.field(parent, { ...node, type: "select", field: node.key.value, offset: node.key.offset });
    }
    return argument(parent, 1);
  }

  private binary(node: Node<"binary">): Type {
    const { operator } = node;
    if (operator === "||" || operator === "&&") {
      this.expect(node.left, BOOL);
      return this.expect(node.right, BOOL);
    }
    if ("+-*/%".includes(operator)) return this.overload(operator, false, [node.left, node.right], node);
    const [left, right] = [this.check(node.left), this.check(node.right)];
    let fits = join(left, right) !== undefined;
    if (operator === "in") {
      fits = ["list", "map", "dyn"].includes(right.name) && join(left, argument(right, 0)) !== undefined;
    } else if (operator !== "==" && operator !== "!=") {
      fits ||= NUMBERS.includes(left.name) && NUMBERS.includes(right.name);
      fits &&= ORDERED.includes(left.name) && ORDERED.includes(right.name);
    }
    return fits ? BOOL : refuse(`"${operator}" does not apply to ${formatType(left)} and ${formatType(right)}.`, node);
  }

  private overload(name: string, isMethod: boolean, args: readonly Expression[], node: Expression): Type {
    if (name === "format") this.formatDepth++;
    const types = args.map((arg) => this.check(arg));
    if (name === "format") this.formatDepth--;
    const results: Type[] = [];
    for (const overload of this.environment.library.get(name) ?? []) {
      const bound = new Map<string, Type>();
      if (overload.isMethod !== isMethod || overload.parameters.length !== types.length) continue;
      if (!overload.parameters.every((parameter, index) => accepts(parameter, types[index] ?? DYN, bound))) continue;
      results.push(substitute(overload.result, bound));
      this.literal(args, overload.literal);
    }
    const [first] = results;
    if (!first) refuse(`"${name}" does not apply to ${types.map(formatType).join(" and ")}.`, node);
    return results.reduce((left, right) => join(left, right) ?? DYN, first);
  }

  private literal(args: readonly Expression[], check: LiteralCheck | undefined): void {
    const node = check && args[check.argument];
    const problem = node?.type === "constant" && typeof node.value === "string" && check?.problem(node.value);
    if (node && problem) refuse(problem, node);
  }

  private fold(node: Node<"fold">): Type {
    const range = this.check(node.range);
    if (!["list", "map", "dyn"].includes(range.name)) refuse(`Cannot loop over ${formatType(range)}.`, node);
    const [key, value] = range.name === "list" ? [INT, argument(range, 0)] : [argument(range, 0), argument(range, 1)];
    const bound = node.slots.length === 2 ? [key, value] : [argument(range, 0)];
    for (const [index, slot] of node.slots.entries()) this.locals[slot] = bound[index] ?? DYN;
    if (node.filter) this.expect(node.filter, BOOL);
    switch (node.fold) {
      case "list":
        return listOf(this.check(node.body));
      case "map":
        return mapTo(this.check(node.body), key);
      case "mapEntries":
        return this.expect(node.body, mapTo(DYN, DYN));
      case "sortBy":
        this.check(node.body);
        return range;
      default:
        return this.expect(node.body, BOOL);
    }
  }

  private binding({ binding, value, slot, body }: Node<"binding">): Type {
    this.locals[slot] = binding === "bind" ? this.check(value) : argument(this.expect(value, optionalOf(DYN)), 0);
    if (binding === "optFlatMap") return this.expect(body, optionalOf(DYN));
    return binding === "optMap" ? optionalOf(this.check(body)) : this.check(body);
  }
}

/** The type of a resolved expression. Throws a `CompileError` unless it can be the expected one. */
export function check<Scope>(root: Expression, environment: Environment<Scope>, expected: Type = DYN): Type {
  return new Checker(environment).expect(root, expected);
}
