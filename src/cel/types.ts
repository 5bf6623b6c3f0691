/** A static type. One-letter names are type parameters, and appear only in signatures. */
export interface Type {
  readonly name: string;
  readonly args: readonly Type[];
  /** Makes a map an object type, whose fields are known. */
  readonly shape?: Shape;
}

export interface Shape {
  readonly name: string;
  field(name: string): Type | undefined;
  fieldNames(): Iterable<string>;
}

export const named = (name: string, ...args: Type[]): Type => ({ name, args });

export const DYN: Type = named("dyn");
export const BOOL: Type = named("bool");
export const INT: Type = named("int");
export const DOUBLE: Type = named("double");
export const STRING: Type = named("string");

export const listOf = (item: Type): Type => named("list", item);
export const mapTo = (value: Type, key: Type = STRING): Type => named("map", key, value);
export const optionalOf = (value: Type): Type => named("optional_type", value);
export const objectType = (shape: Shape): Type => ({ ...mapTo(DYN), shape });

export function recordType(name: string, fields: Readonly<Record<string, Type>>): Type {
  const types = new Map(Object.entries(fields));
  return objectType({ name, field: (field) => types.get(field), fieldNames: () => types.keys() });
}

export function argument(type: Type, index: number): Type {
  return type.args[index] ?? DYN;
}

export function formatType(type: Type): string {
  if (type.shape) return type.shape.name;
  return type.args.length === 0 ? type.name : `${type.name}(${type.args.map(formatType).join(", ")})`;
}

/** The type that covers both, or nothing when they can never be the same. What is not known for sure is `dyn`. */
export function join(left: Type, right: Type): Type | undefined {
  if (left === right) return left;
  if (left.name === "dyn" || right.name === "dyn") return DYN;
  if (left.name === "null_type") return right;
  if (right.name === "null_type") return left;
  if (left.name !== right.name) return undefined;
  if (left.shape || right.shape) return left.shape?.name === right.shape?.name ? left : DYN;
  const args = left.args.map((arg, index) => join(arg, argument(right, index)));
  return args.every((arg) => arg !== undefined) ? named(left.name, ...args) : undefined;
}

/** Whether an argument can be passed for a parameter. Records what the type parameters stand for. */
export function accepts(parameter: Type, actual: Type, bound: Map<string, Type>): boolean {
  if (parameter.name.length === 1) {
    const joined = join(bound.get(parameter.name) ?? actual, actual);
    if (joined) bound.set(parameter.name, joined);
    return joined !== undefined;
  }
  if (parameter.name === "dyn") return true;
  if (actual.name !== "dyn" && actual.name !== parameter.name) return false;
  return parameter.args.every((arg, index) => accepts(arg, argument(actual, index), bound));
}

export function substitute(type: Type, bound: ReadonlyMap<string, Type>): Type {
  if (type.name.length === 1) return bound.get(type.name) ?? DYN;
  return named(type.name, ...type.args.map((arg) => substitute(arg, bound)));
}
