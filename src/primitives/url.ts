import { utf8 } from "./text.ts";

/** A URL as Go reads it. The WHATWG `URL` class lowercases hosts, resolves `..` and accepts other strings. */
export interface Url {
  readonly scheme: string;
  readonly user: string | undefined;
  readonly host: string;
  /** As written, with its escapes. */
  readonly path: string;
  /** What follows the scheme when no slash does, as in `mailto:a@example.com`. */
  readonly opaque: string;
  readonly query: string | undefined;
  readonly fragment: string;
}

const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const USER = /^[\w\-.:~!$&'()*+,;=%@]*$/;
const HOST = /^[\w\-.~!$&'()*+,;=:[\]<>"%\u0080-\uffff]*$/;

function cut(text: string, separator: string): [string, string | undefined] {
  const index = text.indexOf(separator);
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + 1)];
}

function decodeEscapes(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split("%"), (hex) => Number.parseInt(hex, 16))),
  );
}

function isHost(host: string): boolean {
  const bracketed = host.startsWith("[");
  if (bracketed && !host.includes("]")) return false;
  const portStart = bracketed ? host.lastIndexOf("]") + 1 : host.lastIndexOf(":");
  if (portStart >= 0 && !/^(:\d*)?$/.test(host.slice(portStart))) return false;
  const escapesAscii = /%(?!25)[0-7]/.test(bracketed ? (host.split("%25")[0] ?? "") : host);
  return HOST.test(host) && !BAD_ESCAPE.test(host) && !escapesAscii;
}

function parse(text: string, fragment: string, isRequest: boolean): Url | undefined {
  if (/[^ -~\u0080-\uffff]/.test(text) || text.startsWith(":") || (isRequest && text === "")) return undefined;
  const scheme = /^([a-z][a-z\d+.-]*):/i.exec(text)?.[1]?.toLowerCase() ?? "";
  const [rest, query] = cut(scheme ? text.slice(scheme.length + 1) : text, "?");
  const url: Url = { scheme, user: undefined, host: "", path: rest, opaque: "", query, fragment };
  if (text === "*") return url;
  if (!rest.startsWith("/")) {
    if (scheme) return { ...url, path: "", opaque: rest };
    if (isRequest || cut(rest, "/")[0].includes(":")) return undefined;
  }
  const hasAuthority = rest.startsWith("//") && (scheme !== "" || (!isRequest && !rest.startsWith("///")));
  if (!hasAuthority) return BAD_ESCAPE.test(rest) ? undefined : url;

  const [authority] = cut(rest.slice(2), "/");
  const path = rest.slice(2 + authority.length);
  const at = authority.lastIndexOf("@");
  const [user, host] = [at < 0 ? undefined : authority.slice(0, at), authority.slice(at + 1)];
  const valid = isHost(host) && USER.test(user ?? "") && !BAD_ESCAPE.test(user ?? "") && !BAD_ESCAPE.test(path);
  return valid ? { ...url, user, host: decodeEscapes(host), path } : undefined;
}

/** Any URL reference, relative ones included. */
export function parseUrl(text: string): Url | undefined {
  const [reference, fragment = ""] = cut(text, "#");
  return BAD_ESCAPE.test(fragment) ? undefined : parse(reference, fragment, false);
}

/** An absolute URL or an absolute path, as an HTTP request line holds. */
export function isRequestUri(text: string): boolean {
  return parse(text, "", true) !== undefined;
}

export function splitHost({ host }: Url): { hostname: string; port: string } {
  const port = /:(\d*)$/.exec(host);
  const hostname = port ? host.slice(0, port.index) : host;
  return { hostname: hostname.replace(/^\[(.*)\]$/, "$1"), port: port?.[1] ?? "" };
}

export function escapedPath({ path }: Url): string {
  if (/^[\w\-.~!$&'()*+,;=:@[\]%/]*$/.test(path)) return path;
  return decodeEscapes(path).replace(/[^\w\-.~$&+,/:;=@]+/g, (run) =>
    Array.from(utf8(run), (byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`).join(""),
  );
}

/** Pairs that Go cannot read are dropped. */
export function queryPairs({ query = "" }: Url): [string, string][] {
  const readable = query.split("&").filter((pair) => !pair.includes(";") && !BAD_ESCAPE.test(pair));
  return [...new URLSearchParams(`?${readable.join("&")}`)];
}
