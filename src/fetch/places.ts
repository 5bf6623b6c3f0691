import { matchesGlob } from "../primitives/glob.ts";

/** From the start of a URL, as a repository writes it, to what stands in for that. */
export type Mirrors = Readonly<Record<string, string>>;

/** The longest start that fits counts. It ends at a whole name, so a mirror of `ghcr.io` is none of `ghcr.io.example`. */
export function mirrored(url: string, mirrors: Mirrors): string {
  const fits = (start: string): boolean =>
    `${url}/`.startsWith(start) && (/[/:]$/.test(start) || /^(\/|\?|(\.git)?$)/.test(url.slice(start.length)));
  const [start] = Object.keys(mirrors)
    .filter(fits)
    .sort((left, right) => right.length - left.length);
  if (start === undefined) return url;
  const [mirror, rest] = [(mirrors[start] ?? "").replace(/\/+$/, ""), url.slice(start.length)];
  return /[/:]$/.test(start) && rest !== "" && !mirror.endsWith(":") ? `${mirror}/${rest}` : mirror + rest;
}

export interface Place {
  readonly scheme: string;
  readonly host: string;
  readonly port: string;
}

// These are narrower than any of the parsers of Node, Go and git, so that all three find the same host.
const HOST = String.raw`(?<host>\[[\da-f:]+\]|\w[\w.-]*)`;
const WEB = new RegExp(
  String.raw`^(?<scheme>https?|oci)://(?:[\w.~%:+=-]*@)?${HOST}(?::(?<port>\d+))?(?:[/?][^\s\\\p{C}]*)?$`,
  "iu",
);
const SSH = new RegExp(String.raw`^ssh://(?:\w[\w.+-]*@)?${HOST}(?::(?<port>\d+))?/[\w.~+/-]*$`, "i");
const SCP = new RegExp(String.raw`^\w[\w.+-]*@${HOST}:[\w.~/][\w.~+/-]*$`, "i");
const PORTS: Readonly<Record<string, string>> = { https: "443", oci: "443", http: "80", ssh: "22" };

export function placeOf(url: string): Place | undefined {
  const { scheme = "ssh", host, port } = (WEB.exec(url) ?? SSH.exec(url) ?? SCP.exec(url))?.groups ?? {};
  const lower = scheme.toLowerCase();
  return host ? { scheme: lower, host: host.toLowerCase(), port: port ?? PORTS[lower] ?? "" } : undefined;
}

export const isLoopback = (url: string): boolean =>
  /^(localhost|127(\.(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)){3}|\[::1\])$/.test(placeOf(url)?.host ?? "");

/** Why a URL may not be fetched. `hosts` are patterns, each with or without a port; with none, any host will do. */
export function refusalOf(url: string, schemes: readonly string[], hosts: readonly string[]): string | undefined {
  const place = placeOf(url);
  if (place?.scheme === "http" && !isLoopback(url)) return "plain http is only used on loopback";
  if (!place || !schemes.includes(place.scheme === "http" ? "https" : place.scheme))
    return `it is not a plain ${schemes.join(" or ")} URL`;
  const names = [place.host, `${place.host}:${place.port}`];
  const isAllowed = hosts.some((pattern) => names.some((name) => matchesGlob(pattern.toLowerCase(), name)));
  return isAllowed || hosts.length === 0 ? undefined : `--allow-host does not name ${place.host}`;
}
