import { getOrCreate } from "../../primitives/lazy.ts";
import { named, type Type } from "../types.ts";
import type { Value } from "../values.ts";

/** Lets a bad literal, such as a malformed pattern, be refused before the expression runs. */
export interface LiteralCheck {
  readonly argument: number;
  problem(text: string): string | undefined;
}

export interface Overload {
  readonly signature: string;
  readonly isMethod: boolean;
  /** A method's receiver comes first. */
  readonly parameters: readonly Type[];
  readonly result: Type;
  readonly run: ((...args: never[]) => Value) | undefined;
  readonly literal: LiteralCheck | undefined;
}

/** Functions by name. One with no overloads is a macro. */
export type Library = ReadonlyMap<string, readonly Overload[]>;

/**
 * A function, or the name of a macro. A signature reads `name(int): bool`, or `<string>.name(int): bool` for a method.
 * Arguments are matched by their outermost type only, so a function that takes `list<string>` must check the items.
 */
export type Declaration = string | readonly [signature: string, run?: Overload["run"], literal?: LiteralCheck];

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
    const [, receiver, name = "", parameters = "", result = ""] = /^(?:<(.+)>\.)?(.+)\((.*)\): (.+)$/.exec(text) ?? [];
    getOrCreate(library, name, () => []).push({
      signature: `${receiver ? `${receiver}.` : ""}${name}(${parameters})`,
      isMethod: receiver !== undefined,
      parameters: parseTypes(`${receiver ?? ""} ${parameters}`),
      result: parseTypes(result)[0] as Type,
      run,
      literal,
    });
  }
  return library;
}
