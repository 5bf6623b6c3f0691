import {
  formatCidr,
  formatIp,
  type IpAddress,
  isLinkLocalMulticast,
  isLinkLocalUnicast,
  isLoopback,
  isMapped,
  isUnspecified,
  masked,
  parseCidr,
  parseIp,
  unmap,
} from "../../../primitives/ip.ts";
import { isDnsSubdomain, isDomain } from "../../../primitives/names.ts";
import { parseUrl } from "../../../primitives/url.ts";
import { type Formats, format } from "./string-format.ts";

function address(test: (address: IpAddress) => boolean): (text: string) => boolean {
  return (text) => {
    const parsed = parseIp(text, "legacy");
    return parsed !== undefined && test(unmap(parsed));
  };
}

const SPECIAL = [isUnspecified, isLoopback, isLinkLocalUnicast, isLinkLocalMulticast];

function isStrictIp(text: string): boolean {
  const parsed = parseIp(text);
  return parsed !== undefined && !isMapped(parsed);
}

function isStrictCidr(text: string): boolean {
  const parsed = parseCidr(text);
  return parsed !== undefined && !isMapped(parsed.address) && masked(parsed).address.bits === parsed.address.bits;
}

function isCanonicalIp(text: string): boolean {
  const parsed = parseIp(text);
  return parsed !== undefined && !isMapped(parsed) && formatIp(parsed) === text;
}

function isCanonicalCidr(text: string): boolean {
  const parsed = parseCidr(text);
  return parsed !== undefined && !isMapped(parsed.address) && formatCidr(masked(parsed)) === text;
}

function isWebhookUrl(text: string): boolean {
  const url = parseUrl(text);
  return url?.scheme === "https" && url.host !== "" && url.user === undefined && !url.query && !url.fragment;
}

const withoutRootDot = (text: string): string => text.replace(/\.$/, "");

/** Each label may start with one underscore, and hold more. */
const isSearchDomain = (text: string): boolean =>
  text.length <= 253 && text.split(".").every((label) => /^_?[a-z\d]([-_a-z\d]*[a-z\d])?$/.test(label));

export const networkFormats: Formats = {
  ip: format(
    "an IP address",
    address(() => true),
    "Write an address such as 10.9.8.7 or 2001:db8::1.",
  ),
  ipv4: format(
    "an IPv4 address",
    address(({ family }) => family === 4),
    "Write an address such as 10.9.8.7.",
  ),
  ipv6: format(
    "an IPv6 address",
    address(({ family }) => family === 6),
    "Write an address such as 2001:db8::1.",
  ),
  "endpoint-ip": format(
    "an IP address that other hosts can reach",
    address((parsed) => !SPECIAL.some((isSpecial) => isSpecial(parsed))),
    "Write an address such as 10.9.8.7, and not a loopback, link-local or all-zero one.",
  ),
  "strict-ip": format(
    "an IP address that all programs read alike",
    isStrictIp,
    "Drop leading zeros, and write IPv4 without ::ffff:.",
  ),
  "canonical-ip": format(
    "an IP address in its standard form",
    isCanonicalIp,
    "Drop leading zeros. Write IPv6 short and in lowercase, and IPv4 without ::ffff:.",
  ),
  cidr: format(
    "a range of IP addresses",
    (text) => parseCidr(text, "legacy") !== undefined,
    "Write an address and a prefix length, as in 10.9.8.0/24, or 10.9.8.7/32 for one host.",
  ),
  "strict-cidr": format(
    "a range of IP addresses that all programs read alike",
    isStrictCidr,
    "Write the first address of the range, as in 10.9.8.0/24, or /32 for one host. Drop leading zeros and ::ffff:.",
  ),
  "canonical-cidr": format(
    "a range of IP addresses in its standard form",
    isCanonicalCidr,
    "Write the first address of the range, without leading zeros, as in 10.9.8.0/24.",
  ),
  "host-name": format(
    "a DNS name",
    (text) => isDnsSubdomain(withoutRootDot(text)),
    "Write only the host, in lowercase, with no scheme, port or path.",
  ),
  "wildcard-host": format(
    "a DNS name",
    (text) => text.length <= 253 && isDnsSubdomain(text.replace(/^\*\./, "")),
    "Write only the host, in lowercase, with no scheme, port or path. It may start with *. for one label.",
  ),
  domain: format(
    "a DNS name of two labels or more",
    (text) => isDomain(withoutRootDot(text)),
    "Write a name such as db.example.com.",
  ),
  "search-domain": format(
    "a DNS search domain",
    (text) => text === "." || isSearchDomain(withoutRootDot(text)),
    "Use lowercase letters, digits, dashes, underscores and dots.",
  ),
  "webhook-url": format(
    "the URL of a webhook",
    isWebhookUrl,
    "Write https://host[:port][/path], with no user, query or fragment.",
  ),
};
