import type { Agent } from "node:http";
import { BlockList, isIP } from "node:net";
import { HttpsProxyAgent } from "https-proxy-agent";
import { SocksProxyAgent } from "socks-proxy-agent";
import { InputError } from "../primitives/errors.ts";

const LOOPBACK = ["127.0.0.0/8", "::1"];

const variable = (env: NodeJS.ProcessEnv, name: string): string => env[name] || env[name.toLowerCase()] || "";

/** With no brackets around an IPv6 address. */
export const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, "");

function isInRange(address: string, range: string): boolean {
  const [start = "", bits] = range.split("/");
  const [family, width] = isIP(start) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const prefix = Number(bits ?? width);
  if (isIP(start) !== isIP(address) || bits === "" || !Number.isInteger(prefix) || prefix < 0 || prefix > width)
    return false;
  const list = new BlockList();
  list.addSubnet(start, prefix, family);
  return list.check(address, family);
}

/** An entry is `*`, a range, an address, or a domain, which a leading dot narrows to its subdomains. It may have a port. */
function covers(entry: string, server: URL): boolean {
  const [, name = entry, port] = /^\[(.+)\]:(\d+)$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  const host = hostOf(server);
  if (entry === "*") return true;
  if (port && port !== (server.port || (server.protocol === "http:" ? "80" : "443"))) return false;
  if (isIP(host)) return isInRange(host, name);
  return /^\*?\./.test(name) ? host.endsWith(name.replace("*", "")) : `.${host}`.endsWith(`.${name}`);
}

export const isLoopback = (url: URL): boolean =>
  url.hostname === "localhost" || LOOPBACK.some((range) => isInRange(hostOf(url), range));

/** The proxy that Go programs take from the environment. Node's libraries read NO_PROXY otherwise, and know no ranges. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const proxy = variable(env, server.protocol === "http:" ? "HTTP_PROXY" : "HTTPS_PROXY");
  const direct =
    variable(env, "NO_PROXY")
      .toLowerCase()
      .match(/[^,\s]+/g) ?? [];
  if (!proxy || isLoopback(server) || direct.some((entry) => covers(entry, server))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** Tunnels through a proxy. Its URL may hold a password, so no message quotes it. */
export function agentThrough(proxy: string): Agent {
  const scheme = URL.canParse(proxy) ? new URL(proxy).protocol : "";
  if (scheme === "http:" || scheme === "https:") return new HttpsProxyAgent(proxy, { keepAlive: true });
  // Go always leaves it to the proxy to look the name up.
  if (scheme === "socks5:" || scheme === "socks5h:")
    return new SocksProxyAgent(proxy.replace(/^socks5:/i, "socks5h:"), { keepAlive: true });
  throw new InputError("The proxy of the cluster must be an http, https or socks5 URL.");
}
