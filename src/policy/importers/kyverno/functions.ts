import { toBase64 } from "@exodus/bytes/base64.js";
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { spend, spendOnText } from "../../../cel/budget.ts";
import { compare } from "../../../cel/comparison.ts";
import { fail } from "../../../cel/errors.ts";
import { parseOrFail } from "../../../cel/library/conversions.ts";
import type { Declaration } from "../../../cel/library/declare.ts";
import {
  type Bytes,
  bytes,
  type Double,
  double,
  type Int,
  int,
  isList,
  type List,
  unboxDouble,
  type Value,
} from "../../../cel/values.ts";
import { readEmbedded } from "../../../manifest/embedded.ts";
import { isJson } from "../../../manifest/split.ts";
import { decodeBase64 } from "../../../primitives/base64.ts";
import { utf8 } from "../../../primitives/text.ts";

/** Both fields are empty for a user that is no service account. */
function serviceAccountOf(username: string): Value {
  const [, Namespace = "", Name = ""] = /^system:serviceaccount:([^:]*):(.*)$/s.exec(username) ?? [];
  return { Namespace, Name };
}

function decoded(text: string): Value {
  spendOnText(text.length);
  // The padding may be left out.
  const padded = text.padEnd(Math.ceil(text.length / 4) * 4, "=");
  return bytes(decodeBase64(text) ?? parseOrFail(padded, "base64", decodeBase64));
}

function encoded({ value }: Bytes): string {
  spendOnText(value.length);
  return toBase64(value);
}

function parsedText(text: string): Value {
  spend(text.length);
  const { document, problem } = readEmbedded(text);
  return problem ? fail(problem.message) : (document?.value ?? null);
}

const hashes = Object.entries({ md5, sha1, sha256 }).flatMap(([name, hash]) =>
  [name, `hash.${name}`].map(
    (spelling): Declaration => [
      `${spelling}(string): string`,
      (text: string) => {
        spendOnText(text.length);
        return bytesToHex(hash(utf8(text)));
      },
    ],
  ),
);

const extreme =
  (sign: number) =>
  (...args: Value[]): Value => {
    const values: List = args.length === 1 && isList(args[0]) ? args[0] : args;
    spend(values.length);
    if (values.length === 0) fail("the list is empty");
    return values.reduce((best, each) => (compare(each, best) * sign > 0 ? each : best));
  };

/** Go rounds a half away from zero. */
const round = (value: number): number => Math.sign(value) * Math.round(Math.abs(value));

const mathematics: readonly Declaration[] = [
  ...["dyn", "dyn, dyn", "dyn, dyn, dyn", "dyn, dyn, dyn, dyn"].flatMap((parameters): Declaration[] => [
    [`math.least(${parameters}): dyn`, extreme(-1)],
    [`math.greatest(${parameters}): dyn`, extreme(1)],
  ]),
  ...Object.entries({ ceil: Math.ceil, floor: Math.floor, trunc: Math.trunc, abs: Math.abs, round }).map(
    ([name, run]): Declaration => [`math.${name}(double): double`, (value: Double) => double(run(unboxDouble(value)))],
  ),
  ["math.abs(int): int", (value: Int) => (value < 0 ? int(-BigInt(value)) : value)],
  [
    "math.round(double, int): double",
    (value: Double, places: Int) => double(round(unboxDouble(value) * 10 ** Number(places)) / 10 ** Number(places)),
  ],
];

/** What Kyverno adds to the API server's functions, beside those for images and resources. */
export const generalFunctions: readonly Declaration[] = [
  "cel.bind",
  // It lets orValue follow a value that is not optional.
  ["<dyn>.orValue(dyn): dyn"],
  ["parseServiceAccount(string): map<string, string>", serviceAccountOf],
  ["user.parseServiceAccount(string): map<string, string>", serviceAccountOf],
  ["base64.decode(string): bytes", decoded],
  ["base64.encode(bytes): string", encoded],
  ["json.unmarshal(string): dyn", (text: string) => (isJson(text) ? parsedText(text) : fail("the text is not JSON"))],
  ["yaml.parse(string): dyn", parsedText],
  ...hashes,
  ...mathematics,
];
