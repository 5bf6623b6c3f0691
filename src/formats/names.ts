const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const NAME_PART = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;

export const LONGEST_LABEL = 63;
export const LONGEST_SUBDOMAIN = 253;

export const hasLabelSyntax = (text: string): boolean => DNS_LABEL.test(text);
export const hasSubdomainSyntax = (text: string): boolean => text.split(".").every(hasLabelSyntax);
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

export function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text);
}
