import { count, enumerate } from "../../primitives/wording.ts";
import { compileClosure } from "../compiler.ts";
import type { Environment } from "../environment.ts";
import { EvaluationError } from "../errors.ts";
import { verbsIn } from "../library/printf.ts";
import { childrenOf, type Expression, type Item, type Node } from "../syntax.ts";
import { argument, formatType, isDynamic, PRIMITIVES, type Type } from "../types.ts";
import { kindOf, type Value } from "../values.ts";
import { refuse, type TypedTree } from "./checker.ts";
import type { Typing } from "./typing.ts";

const isFormat = (node: Expression): node is Node<"call"> => node.type === "call" && node.name === "format";

/** A list or a map holds one type, except inside a call of format(). */
export function checkMembers(tree: TypedTree, typing: Typing, node: Expression = tree.root): void {
  if (isFormat(node)) return;
  for (const child of childrenOf(node)) checkMembers(tree, typing, child);
  const typeOfItem = ({ value, optional }: Item): Type =>
    optional ? argument(tree.typeOf(value), 0) : tree.typeOf(value);
  const agree = (subject: string, [first, ...rest]: readonly Type[]): void => {
    let common = first as Type;
    for (const type of rest) {
      const mismatch = (): string => `${formatType(common)} and ${formatType(type)}`;
      common =
        typing.neighbours(common, type) ??
        refuse(`${subject} must have one type, not ${mismatch()}. Wrap them in dyn().`, node);
    }
  };
  if (node.type === "list") agree("The items of a list", node.items.map(typeOfItem));
  if (node.type !== "map") return;
  agree("The values of a map", node.entries.map(typeOfItem));
  const keys = node.entries.map(({ key }) => tree.typeOf(key));
  agree("The keys of a map", keys);
}

const INTEGERS = ["int", "uint"];
const TIMES = ["google.protobuf.Timestamp", "google.protobuf.Duration"];

const VERBS = new Map<string, readonly string[]>([
  ["s", [...PRIMITIVES, ...TIMES, "list", "map", "type", "null_type"]],
  ["d", INTEGERS],
  ["o", INTEGERS],
  ["b", [...INTEGERS, "bool"]],
  ["x", [...INTEGERS, "string", "bytes"]],
  ["X", [...INTEGERS, "string", "bytes"]],
  ["f", ["double", "string"]],
  ["e", ["double", "string"]],
]);

function checkFormatted(tree: TypedTree, verb: string, node: Expression): void {
  const type = tree.typeOf(node);
  if (type.name !== "dyn" && !VERBS.get(verb)?.includes(type.name)) {
    refuse(`%${verb} does not apply to ${formatType(type)}.`, node);
  }
  if (node.type !== "list" && node.type !== "map") return;
  for (const member of childrenOf(node)) checkFormatted(tree, verb, member);
}

function checkFormat(tree: TypedTree, { args: [template, values] }: Node<"call">): void {
  if (template?.type !== "constant" || typeof template.value !== "string" || values?.type !== "list") return;
  const verbs = verbsIn(template.value);
  const unknown = verbs.find((verb) => !VERBS.has(verb));
  if (unknown !== undefined) {
    const known = [...VERBS.keys()].map((verb) => `%${verb}`);
    refuse(`format() has no clause %${unknown}. Use ${enumerate(known, "or")}, and %% for a percent sign.`, template);
  }
  if (verbs.length !== values.items.length) {
    refuse(`The text takes ${count(verbs.length, "value")}, but the list has ${values.items.length}.`, values);
  }
  for (const [index, { value }] of values.items.entries()) checkFormatted(tree, verbs[index] ?? "", value);
}

const CONVERSIONS = new Set([...PRIMITIVES, "duration", "timestamp", "dyn", "type"]);
const KEY_KINDS = ["string", "int", "uint", "double", "bool"];

const isConversion = (node: Expression): boolean => node.type === "call" && CONVERSIONS.has(node.name);

/** What the server computes once, when it plans an expression. */
function isConstant(node: Expression): boolean {
  const isFolded = node.type === "list" || node.type === "map" || isConversion(node);
  return node.type === "constant" || (isFolded && childrenOf(node).every(isConstant));
}

/** The server takes a name whose value is a type for the name of that type. */
function holdsType(tree: TypedTree, node: Expression): boolean {
  if (node.type !== "binding") return node.type === "local" && tree.typeOf(node).name === "type";
  const value = tree.typeOf(node.value);
  return (node.binding === "bind" ? value : argument(value, 0)).name === "type";
}

/** What only the server refuses, once the types are known. */
export function checkAsPlanned<Scope>(tree: TypedTree, environment: Environment<Scope>): void {
  const computed = (node: Expression): Value => {
    try {
      return compileClosure(node, environment)({ scope: undefined, locals: [] });
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
      return refuse(`This always fails: ${error.message}.`, node);
    }
  };
  const visit = (node: Expression, isInFormat: boolean): void => {
    if (isConversion(node) && isConstant(node)) return void computed(node);
    if (isFormat(node)) checkFormat(tree, node);
    if (node.type === "has" && node.optional) refuse("has() takes a plain field. Remove the last ?.", node);
    if (node.type === "fold" && node.name === "existsOne" && node.slots.length === 1) {
      refuse("With one variable, the server knows this macro only as exists_one().", node);
    }
    if (holdsType(tree, node)) refuse("The variable of a macro cannot stand for a type.", node);
    if (node.type === "index" && isConstant(node.key)) {
      const kind = kindOf(computed(node.key));
      if (!KEY_KINDS.includes(kind)) refuse(`An index cannot be ${kind}.`, node.key);
    }
    const items = isInFormat ? [] : node.type === "list" ? node.items : node.type === "map" ? node.entries : [];
    const untyped = items.find(({ value, optional }) => optional && isDynamic(tree.typeOf(value)));
    if (untyped) refuse("The server needs to know that this is an optional, but it is dyn.", untyped.value);
    for (const child of childrenOf(node)) visit(child, isInFormat || isFormat(node));
  };
  visit(tree.root, false);
}
