/** A static type. One-letter names are type parameters, and appear only in signatures. */
export interface Type {
  readonly name: string;
  readonly args: readonly Type[];
  /** The fields of an object type. */
  readonly shape?: Shape;
}

export interface Shape {
  /** Tells one object type from another. */
  readonly name: string;
  field(name: string): Type | undefined;
  fieldNames(): Iterable<string>;
}

export const named = (name: string, ...args: Type[]): Type => ({ name, args });

export const DYN: Type = named("dyn");
/** As `dyn`, but a device selector may give it as its result. */
export const ANY: Type = named("any");
export const NULL: Type = named("null_type");
export const BOOL: Type = named("bool");
export const INT: Type = named("int");
export const DOUBLE: Type = named("double");
export const STRING: Type = named("string");
export const TIMESTAMP: Type = named("google.protobuf.Timestamp");

export const PRIMITIVES: readonly string[] = ["int", "uint", "double", "bool", "string", "bytes"];

export const listOf = (item: Type): Type => named("list", item);
export const mapTo = (value: Type, key: Type = STRING): Type => named("map", key, value);
export const optionalOf = (value: Type): Type => named("optional_type", value);
export const objectType = (shape: Shape): Type => ({ name: "object", args: [], shape });

export function recordType(name: string, fields: Readonly<Record<string, Type>>): Type {
  const types = new Map(Object.entries(fields));
  return objectType({ name, field: (field) => types.get(field), fieldNames: () => types.keys() });
}

export const isDynamic = ({ name }: Type): boolean => name === "dyn" || name === "any";
export const isOptional = ({ name }: Type): boolean => name === "optional_type";
export const isParameter = ({ name }: Type): boolean => name.length === 1;

export function argument(type: Type, index: number): Type {
  return type.args[index] ?? DYN;
}

export function mapArguments(type: Type, transform: (arg: Type) => Type): Type {
  return type.args.length === 0 ? type : { name: type.name, args: type.args.map(transform) };
}

export function sameType(left: Type, right: Type): boolean {
  if (left === right) return true;
  if (left.name !== right.name || left.shape?.name !== right.shape?.name) return false;
  return left.args.every((arg, index) => sameType(arg, argument(right, index)));
}

export function formatType(type: Type): string {
  if (type.shape) return type.shape.name;
  return type.args.length === 0 ? type.name : `${type.name}(${type.args.map(formatType).join(", ")})`;
}
