import {
  compareVersions,
  normalizeVersion,
  parseSemanticVersion,
  type SemanticVersion,
} from "../../primitives/semantic-version.ts";
import { int, Opaque, type OpaqueType } from "../values.ts";
import { parseOrFail, parses } from "./conversions.ts";
import type { Declaration } from "./declare.ts";
import { orderings } from "./quantities.ts";

type Version = Opaque<SemanticVersion>;

const SEMVER: OpaqueType<SemanticVersion> = {
  name: "kubernetes.Semver",
  equalsOnlyItsOwn: true,
  identity: ({ numbers, prerelease }) => [...numbers, ...prerelease].join("."),
};

const parser =
  (normalize: boolean) =>
  (text: string): SemanticVersion | undefined =>
    parseSemanticVersion(normalize ? normalizeVersion(text) : text);

const semver = (text: string, normalize = false): Version =>
  new Opaque(SEMVER, parseOrFail(text, "a semantic version", parser(normalize)));

const isSemver = (text: string, normalize = false): boolean => parses(text, parser(normalize));

export const versions: readonly Declaration[] = [
  ["semver(string): kubernetes.Semver", semver],
  ["semver(string, bool): kubernetes.Semver", semver],
  ["isSemver(string): bool", isSemver],
  ["isSemver(string, bool): bool", isSemver],
  ...["major", "minor", "patch"].map(
    (part, index): Declaration => [
      `<kubernetes.Semver>.${part}(): int`,
      ({ value }: Version) => int(BigInt.asIntN(64, value.numbers[index] ?? 0n)),
    ],
  ),
  ...orderings(SEMVER.name, compareVersions),
];
