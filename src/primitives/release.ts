/** A Kubernetes release by its minor number: 1.33 is 33. */
export type Release = number;

/** Both ends are included; a missing end is open. */
export interface ReleaseRange {
  readonly since?: Release;
  readonly until?: Release;
}

/** Accepts what `kubectl version` prints, such as `v1.33.4-eks-1`. */
export function parseRelease(text: string): Release | undefined {
  const match = /^v?1\.(\d{1,3})(?:\.\d+)?(?:[-+][\w.+-]*)?$/.exec(text);
  return match ? Number(match[1]) : undefined;
}

export function parseOpenShiftRelease(text: string): Release | undefined {
  const match = /^v?(?:4\.([1-9]\d?)|5\.(\d\d?))(?:\.\d+)?$/.exec(text);
  if (!match) return undefined;
  if (match[2] !== undefined) return Number(match[2]) + 36;
  const minor = Number(match[1]);
  // OpenShift passed over Kubernetes 1.15.
  return minor + (minor < 3 ? 12 : 13);
}

export function formatRelease(release: Release): string {
  return `1.${release}`;
}

/** Stands for an open end. Unlike Infinity it is a small integer, which V8 need not box. */
export const LAST_RELEASE: Release = 2 ** 29;

export function inRange(release: Release, { since = 0, until = LAST_RELEASE }: ReleaseRange): boolean {
  return release >= since && release <= until;
}

/** Reads comparisons separated by spaces, such as `>=1.25 <1.31`, or one release. */
export function parseReleaseRange(text: string): ReleaseRange | undefined {
  let [since, until] = [0, Infinity];
  for (const comparison of text.trim().split(/(?<=\d) +/)) {
    const match = /^(>=|<=|>|<|) *1\.(\d+)$/.exec(comparison);
    if (!match) return undefined;
    const [operator, release] = [match[1] ?? "", Number(match[2])];
    if (!operator.startsWith("<")) since = Math.max(since, operator === ">" ? release + 1 : release);
    if (!operator.startsWith(">")) until = Math.min(until, operator === "<" ? release - 1 : release);
  }
  return since <= until ? { since, until } : undefined;
}
