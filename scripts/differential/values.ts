import type { ScalarName, Schema } from "../../src/kubernetes/schema.ts";
import type { Site } from "../../src/kubernetes/site.ts";
import { isObject, type Json } from "../../src/primitives/json.ts";
import { getOrCreate } from "../../src/primitives/lazy.ts";
import type { Random } from "./random.ts";

/** Each lies on the edge of some rule. */
const TEXTS: readonly Json[] = [
  ...[
    "",
    " ",
    "a",
    "b",
    "web",
    "A",
    "9",
    "9a",
    "a-",
    "-a",
    "a--b",
    "a_b",
    "a.b",
    "a.b.c",
    "a.",
    "a b",
    " a",
    "a\nb",
    "é",
  ],
  ...[
    "*",
    "*.a",
    "*/*",
    "a/*",
    "a/b",
    "a/b/c",
    "example.com/a",
    "kubernetes.io/a",
    "a:b",
    "a=b",
    "a%",
    "50%",
    "0%",
    "101%",
  ],
  ...[
    ".",
    "..",
    "..a",
    "../a",
    "a/../b",
    "/",
    "/a",
    "/a/",
    "//",
    "/A",
    ".a",
    ".spec.a",
    "None",
    "true",
    "1h",
    "v1",
    "a/v1",
  ],
  ...[
    "10.0.0.1",
    "010.0.0.1",
    "127.0.0.1",
    "::1",
    "2001:DB8::1",
    "10.0.0.0/8",
    "10.0.0.1/8",
    "2001:db8::/64",
    "https://127.0.0.1:1",
  ],
  ...[15, 16, 52, 53, 63, 64, 129, 253, 254].map((length) => "x".repeat(length)),
];
const NUMBERS: readonly Json[] = [
  -1,
  0,
  1,
  2,
  3,
  10,
  30,
  31,
  100,
  101,
  256,
  511,
  512,
  599,
  3601,
  65535,
  65536,
  100001,
  2 ** 31 - 1,
];
const TIMES: readonly Json[] = ["2030-01-01T00:00:00Z", "2030-01-01T00:00:00.000000Z", "2030-01-01"];

const SCALARS: Readonly<Record<ScalarName, readonly Json[]>> = {
  string: TEXTS,
  boolean: [true, false],
  int32: NUMBERS,
  int64: [...NUMBERS, 2 ** 31, 2 ** 32 + 1],
  double: [0, -1, 0.5, 10],
  bytes: ["", "AA==", "e30=", "a"],
  time: TIMES,
  microtime: TIMES,
  quantity: ["0", "-1", "1", "1m", "0.5", "1500m", "2", "1Mi", "4Mi", "1Gi", "1e3", "1K", 3],
  "int-or-string": [...NUMBERS, "", "http", "80", "a--b", "0%", "50%", "101%"],
  "string-or-number": TEXTS,
  any: ["", "a", "red", "A b", "1h", "25h", 0, -1, 1, 11, 0.5, true, {}, { a: "b" }, [], ["a"]],
};
const KEYS: readonly Json[] = [
  "cpu",
  "memory",
  "storage",
  "pods",
  "hugepages-2Mi",
  "requests.cpu",
  "example.com/gpu",
  "a",
  "b",
];

/** Makes values for a schema, from edge cases and from what it has seen in the same field. */
export class Values {
  private readonly random: Random;
  private readonly byField = new Map<string, Json[]>();

  constructor(random: Random) {
    this.random = random;
  }

  /** Names a field wherever its type occurs. */
  private static fieldOf(site: Site): string {
    const owner = site.parent?.schema;
    if (owner?.form === "struct" || !site.parent) return `${owner?.form === "struct" ? owner.name : ""}.${site.step}`;
    return `${Values.fieldOf(site.parent)}[]`;
  }

  learn(site: Site, value: Json): void {
    const known = getOrCreate(this.byField, Values.fieldOf(site), () => []);
    if (!known.includes(value)) known.push(value);
  }

  for(site: Site, depth = 2): Json {
    const { random } = this;
    const known = this.byField.get(Values.fieldOf(site));
    if (random.oneIn(60)) return random.pick([null, 1, "a", true, [], {}]);
    return known && !random.oneIn(3) ? random.pick(known) : this.fresh(site, site.schema, depth);
  }

  keyFor(site: Site): string {
    const known = this.byField.get(Values.fieldOf(site))?.filter(isObject).flatMap(Object.keys) ?? [];
    return String(this.random.pick(this.random.pick([known.length > 0 ? known : KEYS, KEYS, TEXTS])));
  }

  private fresh(site: Site, schema: Schema | undefined, depth: number): Json {
    const { random } = this;
    if (!schema || schema.form === "scalar") return random.pick(SCALARS[schema?.name ?? "any"]);
    const size = depth === 0 ? 0 : random.below(3);
    const member = (step: string | number): Json => this.for(site.child(step), depth - 1);
    if (schema.form === "list") return Array.from({ length: size }, (_, index) => member(index));
    const names = schema.form === "struct" ? [...schema.fields().keys()] : undefined;
    const keys = Array.from({ length: names?.length === 0 ? 0 : size }, () =>
      names ? random.pick(names) : this.keyFor(site),
    );
    return Object.fromEntries(keys.map((key) => [key, member(key)]));
  }
}
