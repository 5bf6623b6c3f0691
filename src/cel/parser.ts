import { MAX_INT64, MIN_INT64 } from "../primitives/json.ts";
import { quote } from "../primitives/wording.ts";
import { CompileError } from "./errors.ts";
import { nextToken, type Token } from "./lexer.ts";
import { type BinaryOperator, dottedName, type Expression, type FieldItem, type Item } from "./syntax.ts";
import { int, uint } from "./values.ts";

/** The API server's limits. */
const LONGEST_EXPRESSION = 100_000;
const DEEPEST_NESTING = 250;

/** From the loosest binding to the tightest. */
const PRECEDENCE: readonly (readonly BinaryOperator[])[] = [
  ["||"],
  ["&&"],
  ["==", "!=", "<", "<=", ">", ">=", "in"],
  ["+", "-"],
  ["*", "/", "%"],
];

const RESERVED = new Set(
  "as break const continue else for function if import let loop namespace package return var void while".split(" "),
);

export function isIdentifier(text: string): boolean {
  return /^[A-Za-z_]\w*$/.test(text) && !RESERVED.has(text) && !["true", "false", "null", "in"].includes(text);
}

/** Joins a run of `||` or `&&` as a balanced tree, so that a long one does not nest deeply. */
function balance(operator: BinaryOperator, operands: readonly Expression[], offsets: readonly number[]): Expression {
  const middle = operands.length >> 1;
  if (middle === 0) return operands[0] as Expression;
  const left = balance(operator, operands.slice(0, middle), offsets);
  const right = balance(operator, operands.slice(middle), offsets.slice(middle));
  return { type: "binary", operator, left, right, offset: offsets[middle - 1] ?? 0 };
}

class Parser {
  token: Token;
  private readonly source: string;
  private depth = 0;

  constructor(source: string, start: number) {
    if (source.length > LONGEST_EXPRESSION) {
      throw new CompileError(`The expression is longer than ${LONGEST_EXPRESSION} characters.`, 0);
    }
    this.source = source;
    this.token = nextToken(source, start);
  }

  expression(): Expression {
    const depth = this.descend();
    let node = this.binary(0);
    const { offset } = this.token;
    if (this.accept("?")) {
      const yes = this.binary(0);
      this.expect(":");
      node = { type: "conditional", test: node, yes, no: this.expression(), offset };
    }
    this.depth = depth;
    return node;
  }

  unexpected(wanted: string): never {
    const found = this.token.type === "end" ? "the expression ends" : `found ${quote(this.token.text)}`;
    throw new CompileError(`Expected ${wanted}, but ${found}.`, this.token.offset);
  }

  /** Counts a level of the tree, and returns the depth to go back to. */
  private descend(): number {
    if (this.depth >= DEEPEST_NESTING) {
      throw new CompileError(`The expression nests deeper than ${DEEPEST_NESTING} levels.`, this.token.offset);
    }
    return this.depth++;
  }

  private advance(): Token {
    const { token } = this;
    this.token = nextToken(this.source, token.offset + token.text.length);
    return token;
  }

  private sees(symbol: string): boolean {
    return this.token.type === "symbol" && this.token.text === symbol;
  }

  private accept(symbol: string): boolean {
    if (!this.sees(symbol)) return false;
    this.advance();
    return true;
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol)) this.unexpected(`"${symbol}"`);
  }

  private binary(level: number): Expression {
    const operators = PRECEDENCE[level];
    if (!operators) return this.unary();
    let left = this.binary(level + 1);
    const [logical] = operators;
    if (logical === "||" || logical === "&&") {
      const [operands, offsets] = [[left], [] as number[]];
      while (this.sees(logical)) {
        offsets.push(this.advance().offset);
        operands.push(this.binary(level + 1));
      }
      return balance(logical, operands, offsets);
    }
    const { depth } = this;
    for (;;) {
      const operator = operators.find((symbol) => this.sees(symbol));
      if (!operator) break;
      const { offset } = this.advance();
      this.descend();
      left = { type: "binary", operator, left, right: this.binary(level + 1), offset };
    }
    this.depth = depth;
    return left;
  }

  private unary(): Expression {
    const { offset } = this.token;
    const operator = this.sees("!") ? "!" : "-";
    let count = 0;
    while (this.accept(operator)) count++;
    if (operator === "-" && count === 1 && this.token.type === "int") {
      return this.members(this.integer(-this.token.magnitude, offset));
    }
    const operand = this.sees("-") ? this.unary() : this.members(this.primary());
    return count % 2 === 0 ? operand : { type: "unary", operator, operand, offset };
  }

  private integer(value: bigint, offset: number): Expression {
    const isUnsigned = this.advance().type === "uint";
    if (isUnsigned ? value >= 2n ** 64n : value < MIN_INT64 || value > MAX_INT64) {
      throw new CompileError("The number does not fit in 64 bits.", offset);
    }
    return { type: "constant", value: isUnsigned ? uint(value) : int(value), offset };
  }

  private members(first: Expression): Expression {
    const { depth } = this;
    let node = first;
    while (this.sees(".") || this.sees("[") || this.sees("{")) {
      const typeName = this.sees("{") ? (dottedName(node) ?? this.unexpected("an operator")) : undefined;
      this.descend();
      const opening = this.advance();
      if (typeName !== undefined) {
        node = {
          type: "object",
          name: typeName,
          fields: this.separated("}", () => this.field()),
          offset: first.offset,
        };
        continue;
      }
      const optional = this.accept("?");
      if (opening.text === "[") {
        node = { type: "index", parent: node, key: this.expression(), optional, offset: opening.offset };
        this.expect("]");
        continue;
      }
      const { text: name, offset } = this.token.type === "name" ? this.advance() : this.unexpected("a field name");
      node =
        !optional && this.accept("(")
          ? { type: "call", name, isMethod: true, args: [node, ...this.callArguments()], offset }
          : { type: "select", parent: node, field: name, optional, offset };
    }
    this.depth = depth;
    return node;
  }

  private primary(): Expression {
    const { token } = this;
    const { offset } = token;
    if (token.type === "int" || token.type === "uint") return this.integer(token.magnitude, offset);
    if (token.type === "constant") {
      this.advance();
      return { type: "constant", value: token.value, offset };
    }
    if (this.accept("(")) {
      const inner = this.expression();
      this.expect(")");
      return inner;
    }
    if (this.accept("[")) return { type: "list", items: this.separated("]", () => this.item()), offset };
    if (this.accept("{")) return { type: "map", entries: this.separated("}", () => this.entry()), offset };

    this.accept(".");
    const { text: name } = this.token.type === "name" ? this.advance() : this.unexpected("a value");
    if (RESERVED.has(name)) throw new CompileError(`"${name}" is a reserved word.`, offset);
    if (this.accept("(")) return { type: "call", name, isMethod: false, args: this.callArguments(), offset };
    return { type: "name", name, offset };
  }

  private item(): Item {
    const optional = this.accept("?");
    return { optional, value: this.expression() };
  }

  private entry(): Item & { key: Expression } {
    const { optional, value: key } = this.item();
    this.expect(":");
    return { optional, key, value: this.expression() };
  }

  private field(): FieldItem {
    const optional = this.accept("?");
    const { text: field, offset } = this.token.type === "name" ? this.advance() : this.unexpected("a field name");
    this.expect(":");
    return { optional, field, offset, value: this.expression() };
  }

  private callArguments(): Expression[] {
    return this.separated(")", () => this.expression());
  }

  private separated<T>(closing: string, read: () => T): T[] {
    const members: T[] = [];
    while (!this.sees(closing)) {
      members.push(read());
      if (!this.accept(",")) break;
      // A literal may end in a comma, a call may not.
      if (closing === ")" && this.sees(")")) this.unexpected("a value");
    }
    this.expect(closing);
    return members;
  }
}

export function parse(source: string): Expression {
  const parser = new Parser(source, 0);
  const expression = parser.expression();
  return parser.token.type === "end" ? expression : parser.unexpected("an operator");
}

/** The offset of the `}` that closes an expression inside other text. */
export function findClosingBrace(text: string, start: number): number {
  const parser = new Parser(text, start);
  parser.expression();
  return parser.token.text === "}" ? parser.token.offset : parser.unexpected('"}"');
}
