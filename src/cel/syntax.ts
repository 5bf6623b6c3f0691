import type { Value } from "./values.ts";

export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "+" | "-" | "*" | "/" | "%";

/** A member of a literal. An optional one, written with `?`, is left out when it has no value. */
export interface Item {
  readonly value: Expression;
  readonly optional: boolean;
}

export interface FieldItem extends Item {
  readonly field: string;
  readonly offset: number;
}

/** The macros that bind variables, by what they produce. */
export type Fold = "all" | "exists" | "existsOne" | "list" | "map" | "mapEntries" | "sortBy";
export type Binding = "bind" | "optMap" | "optFlatMap";

/**
 * The offset is where a message about the node should point. The parser leaves macros as calls; the resolver turns
 * them into `has`, `fold` and `binding` nodes, and the variables that they bind into `local` ones.
 */
export type Expression = { readonly offset: number } & (
  | { readonly type: "constant"; readonly value: Value }
  | { readonly type: "name"; readonly name: string }
  | { readonly type: "local"; readonly slot: number }
  | { readonly type: "select"; readonly parent: Expression; readonly field: string; readonly optional: boolean }
  | { readonly type: "has"; readonly parent: Expression; readonly field: string; readonly optional: boolean }
  | { readonly type: "index"; readonly parent: Expression; readonly key: Expression; readonly optional: boolean }
  | { readonly type: "unary"; readonly operator: "!" | "-"; readonly operand: Expression }
  | {
      readonly type: "binary";
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  | { readonly type: "conditional"; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly type: "list"; readonly items: readonly Item[] }
  | { readonly type: "map"; readonly entries: readonly (Item & { readonly key: Expression })[] }
  | { readonly type: "object"; readonly name: string; readonly fields: readonly FieldItem[] }
  /** A method's receiver is its first argument. */
  | { readonly type: "call"; readonly name: string; readonly isMethod: boolean; readonly args: readonly Expression[] }
  | {
      readonly type: "fold";
      /** The macro as it was written. */
      readonly name: string;
      readonly fold: Fold;
      readonly range: Expression;
      /** One slot holds a list's item or a map's key; two hold the index or key, and the value. */
      readonly slots: readonly number[];
      readonly filter: Expression | undefined;
      readonly body: Expression;
    }
  | {
      readonly type: "binding";
      readonly binding: Binding;
      readonly value: Expression;
      readonly slot: number;
      readonly body: Expression;
    }
);

export type Node<Type extends Expression["type"]> = Extract<Expression, { type: Type }>;

/** `a.b.c` as one name, if the node is nothing else. */
export function dottedName(node: Expression | undefined): string | undefined {
  if (node?.type === "name") return node.name;
  const parent = node?.type === "select" && !node.optional ? dottedName(node.parent) : undefined;
  return parent && node?.type === "select" ? `${parent}.${node.field}` : undefined;
}

export function childrenOf(node: Expression): Expression[] {
  const children: Expression[] = [];
  mapChildren(node, (child) => {
    children.push(child);
    return child;
  });
  return children;
}

/** Rebuilds a node around transformed children. */
export function mapChildren(node: Expression, transform: (child: Expression) => Expression): Expression {
  switch (node.type) {
    case "constant":
    case "name":
    case "local":
      return node;
    case "select":
    case "has":
      return { ...node, parent: transform(node.parent) };
    case "index":
      return { ...node, parent: transform(node.parent), key: transform(node.key) };
    case "unary":
      return { ...node, operand: transform(node.operand) };
    case "binary":
      return { ...node, left: transform(node.left), right: transform(node.right) };
    case "conditional":
      return { ...node, test: transform(node.test), yes: transform(node.yes), no: transform(node.no) };
    case "list":
      return { ...node, items: node.items.map((item) => ({ ...item, value: transform(item.value) })) };
    case "map":
      return {
        ...node,
        entries: node.entries.map((entry) => ({ ...entry, key: transform(entry.key), value: transform(entry.value) })),
      };
    case "object":
      return { ...node, fields: node.fields.map((entry) => ({ ...entry, value: transform(entry.value) })) };
    case "call":
      return { ...node, args: node.args.map(transform) };
    case "fold":
      return {
        ...node,
        range: transform(node.range),
        filter: node.filter && transform(node.filter),
        body: transform(node.body),
      };
    case "binding":
      return { ...node, value: transform(node.value), body: transform(node.body) };
  }
}
