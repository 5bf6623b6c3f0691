import { byteLength } from "./text.ts";

const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const NAME_PART = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;

export const LONGEST_LABEL = 63;
export const LONGEST_SUBDOMAIN = 253;

export const hasLabelSyntax = (text: string): boolean => DNS_LABEL.test(text);
export const hasSubdomainSyntax = (text: string): boolean =>
  /^[a-z0-9][-.a-z0-9]*$/.test(text) && !/[-.]$|\.[-.]|-\./.test(text);
export const hasNamePartSyntax = (text: string): boolean => NAME_PART.test(text);

export function isDnsLabel(text: string): boolean {
  return text.length <= LONGEST_LABEL && hasLabelSyntax(text);
}

export function isDns1035Label(text: string): boolean {
  return isDnsLabel(text) && !/^\d/.test(text);
}

/** Unlike real DNS, Kubernetes does not limit the length of each label. */
export function isDnsSubdomain(text: string): boolean {
  return text.length <= LONGEST_SUBDOMAIN && hasSubdomainSyntax(text);
}

/** The syntax of label keys: a name, after an optional `subdomain/`. */
export function isQualifiedName(text: string): boolean {
  const slash = text.indexOf("/");
  const name = text.slice(slash + 1);
  return name.length <= LONGEST_LABEL && hasNamePartSyntax(name) && (slash < 0 || isDnsSubdomain(text.slice(0, slash)));
}

export function isLabelValue(text: string): boolean {
  return text === "" || (text.length <= LONGEST_LABEL && hasNamePartSyntax(text));
}

/** A `generateName` may end in a dash. The server overlooks that dash, and the character before it too. */
export function completePrefix(prefix: string): string {
  return prefix.length > 1 && prefix.endsWith("-") ? `${prefix.slice(0, -2)}a` : prefix;
}

/** A key of a ConfigMap or a Secret, which may become a file's name. */
export function isConfigKey(text: string): boolean {
  return /^[-.\w]{1,253}$/.test(text) && text !== "." && !text.startsWith("..");
}

/** A resource that a device plugin or an operator offers. A quota must be able to name it after `requests.`. */
export function isExtendedResource(text: string): boolean {
  const isForeign = text.includes("/") && !text.includes("kubernetes.io/");
  return isForeign && !text.startsWith("requests.") && isQualifiedName(`requests.${text}`);
}

export function isContainerResource(text: string): boolean {
  if (text === "cpu" || text === "memory" || text === "ephemeral-storage") return true;
  return (/^hugepages-[^/]*$|kubernetes\.io\//.test(text) && isQualifiedName(text)) || isExtendedResource(text);
}

/** A service name of RFC 6335. */
export function isPortName(text: string): boolean {
  return text.length <= 15 && hasLabelSyntax(text) && /[a-z]/.test(text) && !text.includes("--");
}

/** A name of at least two labels that real DNS would take. */
export function isDomain(text: string): boolean {
  return text.length <= LONGEST_SUBDOMAIN && text.includes(".") && text.split(".").every(isDnsLabel);
}

export function isSignerName(text: string): boolean {
  const [domain = "", path = "", extra] = text.split("/");
  return extra === undefined && text.length <= 571 && isDomain(domain) && path.split(".").every(isDnsSubdomain);
}

export function isDomainPrefixedPath(text: string): boolean {
  const [, domain = ""] = /^([^/]*)\/[\w/\-.~%!$&'()*+,;=:]+$/.exec(text) ?? [];
  return isDnsSubdomain(domain);
}

/** `USER` or `DOMAIN\USER`, where the domain is a NetBIOS or a DNS name. */
export function isWindowsUser(text: string): boolean {
  const [user = "", domain, extra] = text.split("\\").reverse();
  const isNetBios = /^[^/:*?"<>|.][^/:*?"<>|]{0,14}$/u.test(domain ?? "");
  const isKnownDomain =
    domain === undefined || isNetBios || (domain.length < 256 && domain.toLowerCase().split(".").every(isDnsLabel));
  const isUser = byteLength(user) <= 104 && /[^. ]/.test(user) && !/["/:;|=,+*?<>@[\]]/.test(user);
  return extra === undefined && isKnownDomain && isUser && !/[^ -~\u0080-\uffff]/.test(text);
}

export function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text);
}
