import { didYouMean } from "../primitives/suggestion.ts";
import { quote } from "../primitives/wording.ts";
import { spend } from "./budget.ts";
import type { Environment } from "./environment.ts";
import { CompileError } from "./errors.ts";
import { MACROS, type Macro } from "./macros.ts";
import { dottedName, type Expression, mapChildren, type Node } from "./syntax.ts";
import { typeValue } from "./values.ts";

const TYPE_NAMES = new Set([
  ..."bool int uint double string bytes list map type null_type optional_type".split(" "),
  ..."google.protobuf.Timestamp google.protobuf.Duration net.IP net.CIDR".split(" "),
]);

export interface Resolved {
  readonly root: Expression;
  /** The variables and functions that the expression names. */
  readonly references: ReadonlySet<string>;
}

class Resolver<Scope> {
  readonly references = new Set<string>();
  private readonly environment: Environment<Scope>;
  /** The variables that enclosing macros bind; the index is the slot. */
  private readonly locals: string[] = [];

  constructor(environment: Environment<Scope>) {
    this.environment = environment;
  }

  readonly resolve = (node: Expression): Expression => {
    if (node.type === "name") return this.name(node);
    if (node.type === "select") return this.select(node);
    if (node.type === "object" && !this.environment.objectType?.(node.name)) {
      throw new CompileError(`There is no type ${quote(node.name)} here.`, node.offset);
    }
    return node.type === "call" ? this.call(node) : mapChildren(node, this.resolve);
  };

  /** The dotted name of a node, unless a macro's variable hides it. */
  private globalName(node: Expression | undefined): string | undefined {
    const name = dottedName(node);
    return this.locals.includes(name?.split(".")[0] ?? "") ? undefined : name;
  }

  private global(name: string, offset: number): Expression | undefined {
    if (this.environment.variables.get(name)) {
      this.references.add(name);
      return { type: "name", name, offset };
    }
    return TYPE_NAMES.has(name) ? { type: "constant", value: typeValue(name), offset } : undefined;
  }

  private unknownVariable(name: string, offset: number): never {
    const names = [...this.locals, ...this.environment.variables.keys()];
    spend(names.length * 4);
    const suggestion = didYouMean(name, names);
    throw new CompileError(`There is no variable ${quote(name)}.${suggestion}`, offset);
  }

  private name({ name, offset }: Node<"name">): Expression {
    const slot = this.locals.lastIndexOf(name);
    if (slot >= 0) return { type: "local", slot, offset };
    return this.global(name, offset) ?? this.unknownVariable(name, offset);
  }

  private select(node: Node<"select">): Expression {
    const { offset } = node;
    const prefix = this.globalName(node.parent);
    const whole = prefix === undefined ? undefined : this.global(`${prefix}.${node.field}`, offset);
    if (whole)
      return node.optional ? { type: "call", name: "optional.of", isMethod: false, args: [whole], offset } : whole;
    if (prefix !== undefined && node.parent.type === "name" && this.isNamespace(prefix)) {
      this.unknownVariable(`${prefix}.${node.field}`, offset);
    }
    return mapChildren(node, this.resolve);
  }

  private isNamespace(name: string): boolean {
    const { variables } = this.environment;
    return !variables.get(name) && [...variables.keys()].some((variable) => variable.startsWith(`${name}.`));
  }

  private has({ args: [argument], offset }: Node<"call">): Expression {
    if (argument?.type !== "select") throw new CompileError("has() needs a field, as in has(self.image).", offset);
    const selection = this.select({ ...argument, optional: false });
    if (selection.type === "select") {
      return {
        type: "has",
        parent: selection.parent,
        field: selection.field,
        optional: argument.optional,
        offset: selection.offset,
      };
    }
    // A variable such as `variables.pod` is always there, but it is computed, and that may fail.
    const call = (name: string, isMethod: boolean, operand: Expression): Expression => {
      return { type: "call", name, isMethod, args: [operand], offset };
    };
    if (!this.environment.nullIsAbsent) return call("hasValue", true, call("optional.of", false, selection));
    return {
      type: "binary",
      operator: "!=",
      left: selection,
      right: { type: "constant", value: null, offset },
      offset,
    };
  }

  private call(written: Node<"call">): Expression {
    const { library } = this.environment;
    const namespace = written.isMethod ? this.globalName(written.args[0]) : undefined;
    const qualified = `${namespace}.${written.name}`;
    const isQualified = namespace !== undefined && library.has(qualified);
    const node = isQualified ? { ...written, name: qualified, isMethod: false, args: written.args.slice(1) } : written;
    const { name, isMethod, args, offset } = node;
    if (name === "has" && !isMethod && args.length === 1) return this.has(node);

    const declared = library.get(name);
    if (!declared) {
      const isUnknownName = namespace !== undefined && !this.environment.variables.get(namespace.split(".")[0] ?? "");
      const suggestion = (isUnknownName && didYouMean(qualified, library.keys())) || didYouMean(name, library.keys());
      throw new CompileError(`There is no function ${quote(name)}.${suggestion}`, offset);
    }
    this.references.add(name);
    const macro = MACROS.find((candidate) => candidate.name === name && candidate.arities.includes(args.length));
    if (macro && isMethod === !name.includes(".") && library.has(macro.needs ?? name)) return this.macro(macro, node);
    if (!declared.some((overload) => overload.isMethod === isMethod && overload.parameters.length === args.length)) {
      const forms = declared.map(({ signature }) => signature).slice(0, 4);
      const hint = forms.length > 0 ? ` It is used as ${forms.join(" or ")}.` : "";
      throw new CompileError(`${name}() does not take these arguments.${hint}`, offset);
    }
    return mapChildren(node, this.resolve);
  }

  private macro(macro: Macro, { name, args, offset }: Node<"call">): Expression {
    // `cel.bind(name, value, body)` is the one macro whose value does not come first.
    const [value, ...rest] = name === "cel.bind" ? [args[1], args[0], args[2]] : args;
    const range = this.resolve(value as Expression);
    const slots = rest.slice(0, macro.variables).map((variable) => {
      if (variable?.type === "name") return this.locals.push(variable.name) - 1;
      throw new CompileError(`${name}() needs a variable name here.`, variable?.offset ?? offset);
    });
    const bodies = (rest.slice(macro.variables) as Expression[]).map(this.resolve);
    this.locals.length -= slots.length;
    return macro.expand({ range, slots, bodies, offset });
  }
}

/** Expands macros, and refuses names that mean nothing. */
export function resolve<Scope>(syntax: Expression, environment: Environment<Scope>): Resolved {
  const resolver = new Resolver(environment);
  return { root: resolver.resolve(syntax), references: resolver.references };
}
