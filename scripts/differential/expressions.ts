import { builtInSignatures } from "../../src/cel/checker/signatures.ts";
import type { Library, Overload } from "../../src/cel/library/declare.ts";
import {
  argument,
  BOOL,
  DOUBLE,
  DYN,
  INT,
  isOptional,
  isParameter,
  listOf,
  mapArguments,
  mapTo,
  named,
  optionalOf,
  STRING,
  sameType,
  TIMESTAMP,
  type Type,
} from "../../src/cel/types.ts";
import type { Random } from "./random.ts";

/** Something that an expression can name, such as `self.hosts`. */
export type Name = readonly [source: string, type: Type];

const TEXTS =
  "|a|b-c|Ab é|a,b|1|-2|1.5|true|1Gi|500m|1h30m|1.2.3|10.0.0.1|10.0.0.0/8|::1|https://a.b:1/c?d=e|^[a-z]+$|%s|%d and %s|%.1f|UTC|2024-02-29T23:30:00+02:00";

const LITERALS: Readonly<Record<string, readonly string[]>> = {
  bool: ["true", "false"],
  int: ["0", "1", "2", "7", "-1", "9223372036854775807"],
  uint: ["0u", "3u"],
  double: ["0.0", "1.5", "-2.0", "1e19"],
  string: TEXTS.split("|").map((text) => `'${text}'`),
  bytes: ["b''", "b'abc'"],
  null_type: ["null"],
  type: ["int", "string", "list", "map"],
  optional_type: ["optional.none()"],
  list: ["[]"],
  map: ["{}"],
  "google.protobuf.Duration": ["duration('90m')", "duration('-1.5s')"],
  "google.protobuf.Timestamp": ["timestamp('2024-02-29T23:30:00+02:00')", "timestamp(0)"],
  "kubernetes.Quantity": ["quantity('1Gi')", "quantity('500m')"],
  "kubernetes.URL": ["url('https://a.b:1/c?d=e')"],
  "kubernetes.Semver": ["semver('1.2.3')"],
  "kubernetes.NamedFormat": ["format.dns1123Label()"],
  "net.IP": ["ip('10.0.0.1')", "ip('::1')"],
  "net.CIDR": ["cidr('10.0.0.0/8')"],
};

const COMMON = [STRING, STRING, INT, INT, BOOL, DOUBLE, DYN, listOf(STRING), listOf(INT), mapTo(STRING)];
const RARE = [TIMESTAMP, optionalOf(STRING), ...Object.keys(LITERALS).map((name) => named(name))];

/** A name, and all that can be reached from it by fields. */
export function namesFrom(source: string, type: Type): Name[] {
  const { shape } = type;
  const fields = [...(shape?.fieldNames() ?? [])];
  return [[source, type], ...fields.flatMap((field) => namesFrom(`${source}.${field}`, shape?.field(field) ?? DYN))];
}

/** Binds the parameters of a pattern so that it is the wanted type, if that can be. */
function matches(pattern: Type, wanted: Type, bound: Map<string, Type>): boolean {
  if (isParameter(pattern)) return bound.set(pattern.name, wanted).size > 0;
  return pattern.name === wanted.name && pattern.args.every((arg, i) => matches(arg, argument(wanted, i), bound));
}

function written(name: string, { isMethod }: Overload, [first, ...rest]: readonly string[]): string {
  if (name.startsWith("[")) return `${first}${name.replace("]", `${rest[0]}]`)}`;
  if (isMethod) return `${first}.${name}(${rest.join(", ")})`;
  if (/^[a-z]/.test(name) && name !== "in") return `${name}(${first === undefined ? "" : [first, ...rest].join(", ")})`;
  return rest.length === 0 ? `(-${first})` : `(${first} ${name} ${rest[0]})`;
}

/** Writes expressions that are mostly of the type that is asked for, and now and then a little wrong. */
export class Expressions {
  private readonly random: Random;
  private readonly functions: readonly (readonly [string, readonly Overload[]])[];

  constructor(random: Random, library: Library) {
    this.random = random;
    const operators = [...builtInSignatures()].filter(
      ([name]) => !library.has(name) && !["?:", "sortBy"].includes(name),
    );
    const isWritable = ({ run, parameters }: Overload): boolean => run !== undefined || parameters.some(isOptional);
    this.functions = [
      ...[...library].map(([name, overloads]) => [name, overloads.filter(isWritable)] as const),
      // Real expressions have more operators than calls.
      ...operators,
      ...operators,
      ...operators,
    ];
  }

  someType(names: readonly Name[]): Type {
    const { random } = this;
    return random.oneIn(6) ? random.pick(RARE) : random.oneIn(2) ? random.pick(names)[1] : random.pick(COMMON);
  }

  of(wanted: Type, names: readonly Name[], depth: number): string {
    const { random } = this;
    const type = wanted.name === "dyn" || random.oneIn(40) ? this.someType(names) : wanted;
    const source = depth <= 0 || random.oneIn(8) ? this.leaf(type, names) : this.compound(type, names, depth - 1);
    return random.oneIn(wanted.name === "dyn" ? 2 : 25) ? `dyn(${source})` : source;
  }

  private leaf(type: Type, names: readonly Name[]): string {
    const { random } = this;
    const fitting = names.filter(([, own]) => sameType(own, type));
    if (fitting.length > 0 && (type.shape || !random.oneIn(4))) return random.pick(fitting)[0];
    if (type.args.length > 0 && !random.oneIn(5)) return this.container(type, names, 0);
    const literal = random.pick(LITERALS[type.name] ?? ["null"]);
    return literal.startsWith("-") ? `(${literal})` : literal;
  }

  private container(type: Type, names: readonly Name[], depth: number): string {
    const member = (index: number): string => this.of(argument(type, index), names, depth);
    const several = (make: () => string): string => Array.from({ length: 1 + this.random.below(2) }, make).join(", ");
    const optional = (index: number): string => this.of(optionalOf(argument(type, index)), names, depth - 1);
    if (type.name === "list") return `[${several(() => (this.random.oneIn(10) ? `?${optional(0)}` : member(0)))}]`;
    if (type.name === "map") return `{${member(0)}: ${member(1)}}`;
    const field = this.random.pick(
      names.filter(([name, own]) => name.includes(".") && sameType(own, argument(type, 0))),
    );
    return isOptional(type) && field ? field[0].replace(/\.(?=\w+$)/, ".?") : `optional.of(${member(0)})`;
  }

  private compound(type: Type, names: readonly Name[], depth: number): string {
    const { random } = this;
    const part = (wanted: Type): string => this.of(wanted, names, depth);
    if (random.oneIn(12)) return `(${part(BOOL)} ? ${part(type)} : ${part(type)})`;
    if (random.oneIn(3) && ["bool", "list", "map", "optional_type"].includes(type.name))
      return this.macro(type, names, depth);
    if (type.name === "bool" && random.oneIn(5)) {
      const field = random.pick(names)[0];
      return field.includes(".") && random.oneIn(2)
        ? `!has(${field})`
        : `(${part(BOOL)} ${random.pick(["&&", "||"])} ${part(BOOL)})`;
    }
    const fits = ({ result }: Overload): boolean => matches(result, type, new Map());
    const [name, overloads = []] = random.pick(this.functions.filter(([, all]) => all.some(fits))) ?? [];
    const overload = random.pick(overloads.filter(fits));
    if (name === undefined || !overload) return this.leaf(type, names);
    const bound = new Map([
      ["T", overload.limits ? random.pick(overload.limits) : this.someType(names)],
      ["K", STRING],
      ["V", this.someType(names)],
    ]);
    matches(overload.result, type, bound);
    const fill = (each: Type): Type => (isParameter(each) ? (bound.get(each.name) ?? DYN) : mapArguments(each, fill));
    return written(name, overload, overload.parameters.map(fill).map(part));
  }

  private macro(type: Type, names: readonly Name[], depth: number): string {
    const { random } = this;
    const [first, second] = [`x${names.length}`, `y${names.length}`];
    if (isOptional(type)) {
      const content = this.someType(names);
      const [name, result] = random.oneIn(3) ? ["optFlatMap", type] : ["optMap", argument(type, 0)];
      const body = this.of(result, [...names, ...namesFrom(first, content)], depth);
      return `${this.of(optionalOf(content), names, depth)}.${name}(${first}, ${body})`;
    }
    const collections = [...names.map(([, own]) => own), ...COMMON].filter(
      ({ name }) => name === "list" || name === "map",
    );
    const isFilter = type.name === "list" && random.oneIn(3);
    const range = isFilter ? type : random.pick(collections);
    const hasTwo = type.name === "map" || (!isFilter && random.oneIn(4));
    const [key, value] = range.name === "list" ? [INT, argument(range, 0)] : [argument(range, 0), argument(range, 1)];
    const own = hasTwo ? [...namesFrom(first, key), ...namesFrom(second, value)] : namesFrom(first, argument(range, 0));
    // Twice, so that the body tends to read the loop's variables.
    const body = (wanted: Type): string => this.of(wanted, [...names, ...own, ...own], depth);
    const call = (name: string, ...parts: string[]): string =>
      `${this.of(range, names, depth - 1)}.${name}(${[first, ...(hasTwo ? [second] : []), ...parts].join(", ")})`;
    if (isFilter) return call("filter", body(BOOL));
    if (type.name === "bool") return call(random.pick(["all", "exists", "exists_one", "existsOne"]), body(BOOL));
    const filter = random.oneIn(3) ? [body(BOOL)] : [];
    if (type.name === "list") return call(hasTwo ? "transformList" : "map", ...filter, body(argument(type, 0)));
    return random.oneIn(2)
      ? call("transformMap", ...filter, body(argument(type, 1)))
      : call("transformMapEntry", ...filter, body(type));
  }
}
