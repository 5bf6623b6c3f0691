import { getOrCreate } from "../../primitives/lazy.ts";
import { named, type Type } from "../types.ts";
import type { Value } from "../values.ts";

/** Lets a bad literal, such as a malformed pattern, be refused before the expression runs. */
export interface LiteralCheck {
  readonly argument: number;
  /** May throw a `Misspelling` at the offset, for what only the type of the first argument shows. */
  problem(text: string, first: Type, offset: number): string | undefined;
}

export interface Overload {
  readonly signature: string;
  readonly isMethod: boolean;
  /** A method's receiver comes first. */
  readonly parameters: readonly Type[];
  readonly result: Type;
  /** The only types that the server lets `T` stand for. */
  readonly limits: readonly Type[] | undefined;
  readonly run: ((...args: never[]) => Value) | undefined;
  readonly literal: LiteralCheck | undefined;
}

/** Functions by name. One with no overloads is a macro. */
export type Library = ReadonlyMap<string, readonly Overload[]>;

/**
 * A function, or the name of a macro. A signature reads `name(int): bool`, or `<string>.name(int): bool` for a method.
 * It may end in `for int, uint`, which are its limits.
 * Arguments are matched by their outermost type only, so a function that takes `list<string>` must check the items.
 */
export type Declaration = string | readonly [signature: string, run?: Overload["run"], literal?: LiteralCheck];

const SIGNATURE = /^(?:<(.+)>\.)?(.+)\((.*)\): (.+?)(?: for (.+))?$/;

const FULL_NAMES: Readonly<Record<string, string>> = {
  optional: "optional_type",
  timestamp: "google.protobuf.Timestamp",
  duration: "google.protobuf.Duration",
};

/** Reads a list of types such as `string, map<K, list<V>>`. */
function parseTypes(text: string): Type[] {
  const tokens: string[] = text.match(/[\w.]+|[<>]/g) ?? [];
  const readList = (): Type[] => {
    const types: Type[] = [];
    for (let name = tokens.shift(); name !== undefined && name !== ">"; name = tokens.shift()) {
      const args = tokens[0] === "<" && tokens.shift() ? readList() : [];
      types.push(named(FULL_NAMES[name] ?? name, ...args));
    }
    return types;
  };
  return readList();
}

export function buildLibrary(declarations: Iterable<Declaration>): Library {
  const library = new Map<string, Overload[]>();
  for (const declaration of declarations) {
    if (typeof declaration === "string") {
      getOrCreate(library, declaration, () => []);
      continue;
    }
    const [text, run, literal] = declaration;
    const [, receiver, name = "", parameters = "", result = "", limits] = SIGNATURE.exec(text) ?? [];
    getOrCreate(library, name, () => []).push({
      signature: `${receiver ? `${receiver}.` : ""}${name}(${parameters})`,
      isMethod: receiver !== undefined,
      parameters: parseTypes(`${receiver ?? ""} ${parameters}`),
      result: parseTypes(result)[0] as Type,
      limits: limits === undefined ? undefined : parseTypes(limits),
      run,
      literal,
    });
  }
  return library;
}

const byForm = new WeakMap<readonly Overload[], Map<number, readonly Overload[]>>();

/** The overloads that a call with so many arguments may mean. The same question gives the same list. */
export function overloadsFor(library: Library, name: string, isMethod: boolean, arity: number): readonly Overload[] {
  const all = library.get(name) ?? [];
  const forms = getOrCreate(byForm, all, () => new Map());
  return getOrCreate(forms, isMethod ? -arity : arity, () =>
    all.filter((overload) => overload.isMethod === isMethod && overload.parameters.length === arity),
  );
}
