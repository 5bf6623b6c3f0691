import { compareText } from "./text.ts";

/** Strict Semantic Versioning 2.0.0. The `semver` package also takes a leading `v` and blanks; the server does not. */
export interface SemanticVersion {
  readonly numbers: readonly [major: bigint, minor: bigint, patch: bigint];
  readonly prerelease: readonly string[];
}

const SYNTAX = /^(\d+)\.(\d+)\.(\d+)(?:-([\da-z.-]+))?(?:\+([\da-z.-]+))?$/i;
const isNumeric = (identifier: string): boolean => /^\d+$/.test(identifier);
const isBadNumber = (identifier: string): boolean =>
  isNumeric(identifier) && (/^0./.test(identifier) || identifier.length > 20 || BigInt(identifier) >= 2n ** 64n);

export function parseSemanticVersion(text: string): SemanticVersion | undefined {
  const match = SYNTAX.exec(text);
  if (!match) return undefined;
  const [, major = "", minor = "", patch = "", prereleaseText, build] = match;
  const prerelease = prereleaseText?.split(".") ?? [];
  const hasEmptyPart = prerelease.includes("") || build?.split(".").includes("");
  if (hasEmptyPart || [major, minor, patch, ...prerelease].some(isBadNumber)) return undefined;
  return { numbers: [BigInt(major), BigInt(minor), BigInt(patch)], prerelease };
}

/** Drops a leading `v` and leading zeros, and fills in a missing minor or patch. */
export function normalizeVersion(text: string): string {
  const [major = "", minor, ...rest] = text.replace(/^v/, "").split(".");
  if (rest.length === 0 && /[+-]/.test(minor ?? major)) return "";
  return [major, minor ?? "0", rest.length > 0 ? rest.join(".") : "0"]
    .map((part) => part.replace(/^0+(?=\d)/, ""))
    .join(".");
}

function compareIdentifiers(left: string, right: string): number {
  if (isNumeric(left) !== isNumeric(right)) return isNumeric(left) ? -1 : 1;
  return (isNumeric(left) && Math.sign(left.length - right.length)) || compareText(left, right);
}

export function compareVersions(left: SemanticVersion, right: SemanticVersion): number {
  const identifiers = (version: SemanticVersion): string[] => [...version.numbers.map(String), ...version.prerelease];
  const [mine, theirs] = [identifiers(left), identifiers(right)];
  for (const [index, identifier] of mine.slice(0, theirs.length).entries()) {
    const order = compareIdentifiers(identifier, theirs[index] ?? "");
    if (order !== 0) return order;
  }
  const longer = Math.sign(mine.length - theirs.length);
  // A release outranks its prereleases; among prereleases, the longer one wins.
  return longer !== 0 && (left.prerelease.length === 0 || right.prerelease.length === 0) ? -longer : longer;
}
