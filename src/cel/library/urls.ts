import { getOrCreate } from "../../primitives/lazy.ts";
import { escapedPath, isRequestUri, parseUrl, queryPairs, splitHost, type Url } from "../../primitives/url.ts";
import { spendOnText } from "../budget.ts";
import { Opaque, type OpaqueType, type StringMap } from "../values.ts";
import { parseOrFail, parses } from "./conversions.ts";
import type { Declaration } from "./declare.ts";

type UrlValue = Opaque<Url>;

const URL_TYPE: OpaqueType<Url> = {
  name: "kubernetes.URL",
  equalsOnlyItsOwn: true,
  identity: (url) => JSON.stringify({ ...url, path: escapedPath(url) }),
};

const parseAbsolute = (text: string): Url | undefined => (isRequestUri(text) ? parseUrl(text) : undefined);

function queryOf({ value }: UrlValue): StringMap {
  spendOnText(value.query?.length ?? 0);
  const query = new Map<string, string[]>();
  for (const [key, item] of queryPairs(value)) getOrCreate(query, key, () => []).push(item);
  return Object.fromEntries(query);
}

function pathOf({ value }: UrlValue): string {
  spendOnText(value.path.length);
  return escapedPath(value);
}

export const urls: readonly Declaration[] = [
  ["url(string): kubernetes.URL", (text: string) => new Opaque(URL_TYPE, parseOrFail(text, "a URL", parseAbsolute))],
  ["isURL(string): bool", (text: string) => parses(text, (url) => isRequestUri(url) || undefined)],
  ["<kubernetes.URL>.getScheme(): string", ({ value }: UrlValue) => value.scheme],
  ["<kubernetes.URL>.getHost(): string", ({ value }: UrlValue) => value.host],
  ["<kubernetes.URL>.getHostname(): string", ({ value }: UrlValue) => splitHost(value).hostname],
  ["<kubernetes.URL>.getPort(): string", ({ value }: UrlValue) => splitHost(value).port],
  ["<kubernetes.URL>.getEscapedPath(): string", pathOf],
  ["<kubernetes.URL>.getQuery(): map<string, list<string>>", queryOf],
];
