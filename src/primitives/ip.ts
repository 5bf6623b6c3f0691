export interface IpAddress {
  readonly family: 4 | 6;
  readonly bits: bigint;
}

export interface Cidr {
  readonly address: IpAddress;
  readonly prefixLength: number;
}

/** Older Kubernetes fields allow leading zeros, read as decimal; newer ones and CEL refuse them. */
export type IpSyntax = "strict" | "legacy";

const widthOf = (address: IpAddress): number => (address.family === 4 ? 32 : 128);

function parseDecimal(text: string, most: number, syntax: IpSyntax): number | undefined {
  const wellFormed = (syntax === "strict" ? /^(?:0|[1-9]\d*)$/ : /^\d+$/).test(text);
  return wellFormed && Number(text) <= most ? Number(text) : undefined;
}

function parseV4(text: string, syntax: IpSyntax): bigint | undefined {
  const parts = text.split(".");
  if (parts.length !== 4) return undefined;
  let bits = 0n;
  for (const part of parts) {
    const octet = parseDecimal(part, 255, syntax);
    if (octet === undefined) return undefined;
    bits = (bits << 8n) | BigInt(octet);
  }
  return bits;
}

function parseV6(text: string, syntax: IpSyntax): bigint | undefined {
  let hex = text;
  if (text.includes(".")) {
    const tail = text.lastIndexOf(":") + 1;
    const embedded = parseV4(text.slice(tail), syntax);
    if (embedded === undefined) return undefined;
    hex = `${text.slice(0, tail)}${(embedded >> 16n).toString(16)}:${(embedded & 0xffffn).toString(16)}`;
  }
  const [head = [], tail, extra] = hex.split("::").map((half) => (half === "" ? [] : half.split(":")));
  const omitted = 8 - head.length - (tail?.length ?? 0);
  if (extra || (tail ? omitted < 1 : omitted !== 0)) return undefined;
  const groups = [...head, ...Array<string>(omitted).fill("0"), ...(tail ?? [])];
  const group = syntax === "strict" ? /^[\da-f]{1,4}$/i : /^0*[\da-f]{1,4}$/i;
  if (!groups.every((digits) => group.test(digits))) return undefined;
  return groups.reduce((bits, digits) => (bits << 16n) | BigInt(`0x${digits}`), 0n);
}

export function parseIp(text: string, syntax: IpSyntax = "strict"): IpAddress | undefined {
  if (text.length > 128) return undefined;
  const family = text.includes(":") ? 6 : 4;
  const bits = family === 6 ? parseV6(text, syntax) : parseV4(text, syntax);
  return bits === undefined ? undefined : { family, bits };
}

export function parseCidr(text: string, syntax: IpSyntax = "strict"): Cidr | undefined {
  const slash = text.indexOf("/");
  const address = slash < 0 ? undefined : parseIp(text.slice(0, slash), syntax);
  const prefixLength = address && parseDecimal(text.slice(slash + 1), widthOf(address), syntax);
  return address && prefixLength !== undefined ? { address, prefixLength } : undefined;
}

/** An IPv4 address written as IPv6: `::ffff:10.0.0.1`. */
export function isMapped(address: IpAddress): boolean {
  return address.family === 6 && address.bits >> 32n === 0xffffn;
}

export function unmap(address: IpAddress): IpAddress {
  return isMapped(address) ? { family: 4, bits: address.bits & 0xffffffffn } : address;
}

/** The canonical spelling of RFC 5952. */
export function formatIp({ family, bits }: IpAddress): string {
  if (family === 4) return [24n, 16n, 8n, 0n].map((shift) => (bits >> shift) & 0xffn).join(".");
  const groups = Array.from({ length: 8 }, (_, i) => ((bits >> BigInt(112 - 16 * i)) & 0xffffn).toString(16));
  return new URL(`http://[${groups.join(":")}]`).hostname.slice(1, -1);
}

export function formatCidr(cidr: Cidr): string {
  return `${formatIp(cidr.address)}/${cidr.prefixLength}`;
}

export function masked({ address, prefixLength }: Cidr): Cidr {
  const hostBits = BigInt(widthOf(address) - prefixLength);
  return { address: { family: address.family, bits: (address.bits >> hostBits) << hostBits }, prefixLength };
}

export function containsIp(network: Cidr, address: IpAddress): boolean {
  const hostBits = BigInt(widthOf(address) - network.prefixLength);
  return network.address.family === address.family && network.address.bits >> hostBits === address.bits >> hostBits;
}

/** Whether a range is a smaller part of another. As in Go, an IPv4 range that is written as IPv6 counts as IPv4. */
export function isSubnet(inner: Cidr, outer: Cidr): boolean {
  const { address, prefixLength } = masked(outer);
  const network = isMapped(address) ? { address: unmap(address), prefixLength: prefixLength - 96 } : outer;
  return inner.prefixLength > outer.prefixLength && containsIp(network, unmap(masked(inner).address));
}

export const isUnspecified = ({ bits }: IpAddress): boolean => bits === 0n;

export const isLoopback = ({ family, bits }: IpAddress): boolean => (family === 4 ? bits >> 24n === 127n : bits === 1n);

export const isLinkLocalUnicast = ({ family, bits }: IpAddress): boolean =>
  family === 4 ? bits >> 16n === 0xa9fen : bits >> 118n === 0x3fan;

export const isLinkLocalMulticast = ({ family, bits }: IpAddress): boolean =>
  family === 4 ? bits >> 8n === 0xe00000n : ((bits >> 112n) & 0xff0fn) === 0xff02n;

export function isGlobalUnicast(address: IpAddress): boolean {
  const { family, bits } = address;
  const toMany = family === 4 ? bits >> 28n === 0xen || bits === 0xffffffffn : bits >> 120n === 0xffn;
  return !(toMany || isUnspecified(address) || isLoopback(address) || isLinkLocalUnicast(address));
}
