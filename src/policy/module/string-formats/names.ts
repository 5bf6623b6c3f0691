import {
  completePrefix,
  isConfigKey,
  isContainerResource,
  isDns1035Label,
  isDnsLabel,
  isDnsSubdomain,
  isDomainPrefixedPath,
  isExtendedResource,
  isLabelValue,
  isPortName,
  isQualifiedName,
  isSignerName,
  isWindowsUser,
} from "../../../primitives/names.ts";
import { type Formats, format, type StringFormat } from "./string-format.ts";

const ENDS = "starting and ending with a letter or digit";
const QUALIFIED = `Use at most 63 letters, digits, -, _ and ., ${ENDS}. A prefix such as example.com/ may come first.`;

const dnsLabel = format("a DNS label", isDnsLabel, `Use at most 63 lowercase letters, digits and dashes, ${ENDS}.`);
const dns1035Label = format(
  "a DNS label that starts with a letter",
  isDns1035Label,
  "Use at most 63 lowercase letters, digits and dashes. Start with a letter, and do not end with a dash.",
);
const dnsSubdomain = format(
  "a DNS name",
  isDnsSubdomain,
  `Use at most 253 lowercase letters, digits, dashes and dots, ${ENDS}.`,
);

const prefixOf = ({ noun, test, fix }: StringFormat): StringFormat =>
  format(`the start of ${noun}`, (text) => test(completePrefix(text)), `${fix} A dash may follow.`);

export const nameFormats: Formats = {
  "dns-label": dnsLabel,
  "dns-label-prefix": prefixOf(dnsLabel),
  "dns-1035-label": dns1035Label,
  "dns-1035-label-prefix": prefixOf(dns1035Label),
  "dns-subdomain": dnsSubdomain,
  "dns-subdomain-prefix": prefixOf(dnsSubdomain),
  "qualified-name": format("a qualified name", isQualifiedName, QUALIFIED),
  "annotation-key": format("a qualified name", (text) => isQualifiedName(text.toLowerCase()), QUALIFIED),
  "label-value": format("a label value", isLabelValue, `Use at most 63 letters, digits, -, _ and ., ${ENDS}.`),
  "config-key": format(
    "a key of a ConfigMap or Secret",
    isConfigKey,
    "Use at most 253 letters, digits, -, _ and ., and do not start with two dots.",
  ),
  "env-name": format("the name of a variable", /^[ -<>-~]+$/, "Use printable ASCII characters other than =."),
  "plain-env-name": format(
    "the name of a variable",
    /^(?!\.$|\.\.)[-.a-zA-Z_][-.\w]*$/,
    "Use letters, digits, -, _ and ., and do not start with a digit. Kubernetes 1.32 allows more.",
  ),
  identifier: format("an identifier", /^[a-zA-Z_]\w*$/, "Use letters, digits and _, and do not start with a digit."),
  "port-name": format(
    "a port name",
    isPortName,
    "Use at most 15 lowercase letters, digits and single dashes, with a letter among them. Write a number without quotes.",
  ),
  "header-name": format("the name of an HTTP header", /^[-A-Za-z\d]+$/, "Use letters, digits and dashes."),
  "driver-name": format(
    "the name of a driver",
    (text) => text.length <= 63 && isDnsSubdomain(text.toLowerCase()),
    "Use a DNS name of at most 63 characters, such as disk.example.com.",
  ),
  "signer-name": format("the name of a signer", isSignerName, "Write a domain and a name, as in example.com/signer."),
  "domain-prefixed-path": format(
    "a domain with a path",
    isDomainPrefixedPath,
    "Write a domain, a slash and a name, as in example.com/controller.",
  ),
  "container-resource": format(
    "a resource that a container can ask for",
    isContainerResource,
    "Use cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain such as example.com/gpu.",
  ),
  "extended-resource": format(
    "the name of an extended resource",
    isExtendedResource,
    "Write a domain other than kubernetes.io and a name, as in example.com/gpu.",
  ),
  sysctl: format(
    "the name of a sysctl",
    (text) => text.length <= 253 && text.split(/[./]/).every((part) => /^[a-z\d]([-_a-z\d]*[a-z\d])?$/.test(part)),
    "Write lowercase words with dots between them, as in net.ipv4.tcp_syncookies.",
  ),
  "windows-user": format("a Windows user name", isWindowsUser, "Write USER or DOMAIN\\USER."),
};
