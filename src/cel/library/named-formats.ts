import { isBase64 } from "../../primitives/base64.ts";
import { getOwn } from "../../primitives/json.ts";
import {
  completePrefix,
  hasLabelSyntax,
  hasNamePartSyntax,
  hasSubdomainSyntax,
  isUuid,
  LONGEST_LABEL,
  LONGEST_SUBDOMAIN,
} from "../../primitives/names.ts";
import { byteLength } from "../../primitives/text.ts";
import { isDateTime, parseDate } from "../../primitives/timestamp.ts";
import { isRequestUri } from "../../primitives/url.ts";
import { spendOnText } from "../budget.ts";
import { Opaque, type OpaqueType, Optional } from "../values.ts";
import type { Declaration } from "./declare.ts";

/** What is wrong with a text. Policies can read and print these messages, so they are the server's own. */
type Validator = (text: string) => string[];

const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAME_PART = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const ALPHANUMERIC_ENDS = "must start and end with an alphanumeric character";
const NAME_CHARACTERS = `alphanumeric characters, '-', '_' or '.', and ${ALPHANUMERIC_ENDS}`;

const unless = (holds: boolean, message: string): string[] => (holds ? [] : [message]);

const atMost = (text: string, length: number): string[] =>
  unless(byteLength(text) <= length, `must be no more than ${length} characters`);

function explained(rule: string, pattern: string, ...examples: string[]): string {
  const shown = examples.map((example) => `'${example}', `).join(" or ");
  return `${rule} (e.g. ${shown}regex used for validation is '${pattern}')`;
}

const dns1123Label: Validator = (text) => {
  const rule = `a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and ${ALPHANUMERIC_ENDS}`;
  const message = hasSubdomainSyntax(text) ? "must not contain dots" : explained(rule, LABEL, "my-name", "123-abc");
  return [...atMost(text, LONGEST_LABEL), ...unless(hasLabelSyntax(text), message)];
};

const dns1123Subdomain: Validator = (text) => {
  const rule = `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and ${ALPHANUMERIC_ENDS}`;
  const message = explained(rule, `${LABEL}(\\.${LABEL})*`, "example.com");
  return [...atMost(text, LONGEST_SUBDOMAIN), ...unless(hasSubdomainSyntax(text), message)];
};

const dns1035Label: Validator = (text) => {
  const rule =
    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', " +
    "start with an alphabetic character, and end with an alphanumeric character";
  const message = explained(rule, "[a-z]([-a-z0-9]*[a-z0-9])?", "my-name", "abc-123");
  return [...atMost(text, LONGEST_LABEL), ...unless(hasLabelSyntax(text) && !/^\d/.test(text), message)];
};

const qualifiedName: Validator = (text) => {
  const syntax = explained(`must consist of ${NAME_CHARACTERS}`, NAME_PART, "MyName", "my.name", "123-abc");
  const [name = "", prefix, extra] = text.split("/").reverse();
  if (extra !== undefined) {
    return [`a qualified name ${syntax} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`];
  }
  const ofPrefix = prefix === undefined ? [] : prefix === "" ? ["must be non-empty"] : dns1123Subdomain(prefix);
  const ofName = [
    ...unless(name !== "", "must be non-empty"),
    ...atMost(name, LONGEST_LABEL),
    ...unless(hasNamePartSyntax(name), syntax),
  ];
  return [...ofPrefix.map((problem) => `prefix part ${problem}`), ...ofName.map((problem) => `name part ${problem}`)];
};

const labelValue: Validator = (text) => {
  const rule = `a valid label must be an empty string or consist of ${NAME_CHARACTERS}`;
  const message = explained(rule, `(${NAME_PART})?`, "MyValue", "my_value", "12345");
  return [...atMost(text, LONGEST_LABEL), ...unless(text === "" || hasNamePartSyntax(text), message)];
};

const VALIDATORS: Readonly<Record<string, Validator>> = {
  dns1123Label,
  dns1123Subdomain,
  dns1035Label,
  qualifiedName,
  labelValue,
  dns1123LabelPrefix: (text) => dns1123Label(completePrefix(text)),
  dns1123SubdomainPrefix: (text) => dns1123Subdomain(completePrefix(text)),
  dns1035LabelPrefix: (text) => dns1035Label(completePrefix(text)),
  uri: (text) => unless(isRequestUri(text), `parse ${JSON.stringify(text)}: invalid URI for request`),
  uuid: (text) => unless(isUuid(text), "does not match the UUID format"),
  byte: (text) => unless(text !== "" && isBase64(text), "invalid base64"),
  date: (text) => unless(parseDate(text) !== undefined, "invalid date"),
  datetime: (text) => unless(isDateTime(text), "invalid datetime"),
};

const FORMAT: OpaqueType<string> = { name: "kubernetes.NamedFormat", equalsOnlyItsOwn: true, identity: String };

function validate({ value: name }: Opaque<string>, text: string): Optional {
  spendOnText(text.length + 50);
  const problems = VALIDATORS[name]?.(text) ?? [];
  return Optional.of(problems.length > 0 ? problems : undefined);
}

export const namedFormats: readonly Declaration[] = [
  ...Object.keys(VALIDATORS).map(
    (name): Declaration => [`format.${name}(): ${FORMAT.name}`, () => new Opaque(FORMAT, name)],
  ),
  [
    `format.named(string): optional<${FORMAT.name}>`,
    (name: string) => Optional.of(getOwn(VALIDATORS, name) && new Opaque(FORMAT, name)),
  ],
  [`<${FORMAT.name}>.validate(string): optional<list<string>>`, validate],
];
