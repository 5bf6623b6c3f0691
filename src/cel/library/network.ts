import {
  type Cidr,
  containsIp,
  formatCidr,
  formatIp,
  type IpAddress,
  isGlobalUnicast,
  isLinkLocalMulticast,
  isLinkLocalUnicast,
  isLoopback,
  isMapped,
  isUnspecified,
  masked,
  parseCidr,
  parseIp,
} from "../../primitives/ip.ts";
import { Opaque, type OpaqueType } from "../values.ts";
import { parseOrFail, parses } from "./conversions.ts";
import type { Declaration } from "./declare.ts";

type Address = Opaque<IpAddress>;
type Network = Opaque<Cidr>;

export const IP: OpaqueType<IpAddress> = { name: "net.IP", equalsOnlyItsOwn: true, identity: formatIp };
export const CIDR: OpaqueType<Cidr> = { name: "net.CIDR", equalsOnlyItsOwn: true, identity: formatCidr };

/** CEL refuses an IPv4 address written as IPv6, because programs disagree on its family. */
function parsePlainIp(text: string): IpAddress | undefined {
  const address = parseIp(text);
  return address && !isMapped(address) ? address : undefined;
}

function parsePlainCidr(text: string): Cidr | undefined {
  const network = parseCidr(text);
  return network && !isMapped(network.address) ? network : undefined;
}

const toAddress = (value: Address | string): IpAddress =>
  typeof value === "string" ? parseOrFail(value, "an IP address", parsePlainIp) : value.value;

const toNetwork = (value: Network | string): Cidr =>
  typeof value === "string" ? parseOrFail(value, "a CIDR", parsePlainCidr) : value.value;

const containsAddress = ({ value }: Network, other: Address | string): boolean => containsIp(value, toAddress(other));

function containsNetwork({ value: outer }: Network, other: Network | string): boolean {
  const inner = toNetwork(other);
  return outer.prefixLength <= inner.prefixLength && containsIp(outer, inner.address);
}

export const network: readonly Declaration[] = [
  ["ip(string): net.IP", (text: string) => new Opaque(IP, toAddress(text))],
  ["isIP(string): bool", (text: string) => parses(text, parsePlainIp)],
  ["ip.isCanonical(string): bool", (text: string) => formatIp(toAddress(text)) === text],
  ["string(net.IP): string", ({ value }: Address) => formatIp(value)],
  ["<net.IP>.family(): int", ({ value }: Address) => value.family],
  ...Object.entries({ isUnspecified, isLoopback, isLinkLocalMulticast, isLinkLocalUnicast, isGlobalUnicast }).map(
    ([name, test]): Declaration => [`<net.IP>.${name}(): bool`, ({ value }: Address) => test(value)],
  ),

  ["cidr(string): net.CIDR", (text: string) => new Opaque(CIDR, toNetwork(text))],
  ["isCIDR(string): bool", (text: string) => parses(text, parsePlainCidr)],
  ["string(net.CIDR): string", ({ value }: Network) => formatCidr(value)],
  ["<net.CIDR>.containsIP(net.IP): bool", containsAddress],
  ["<net.CIDR>.containsIP(string): bool", containsAddress],
  ["<net.CIDR>.containsCIDR(net.CIDR): bool", containsNetwork],
  ["<net.CIDR>.containsCIDR(string): bool", containsNetwork],
  ["<net.CIDR>.ip(): net.IP", ({ value }: Network) => new Opaque(IP, value.address)],
  ["<net.CIDR>.masked(): net.CIDR", ({ value }: Network) => new Opaque(CIDR, masked(value))],
  ["<net.CIDR>.prefixLength(): int", ({ value }: Network) => value.prefixLength],
];
