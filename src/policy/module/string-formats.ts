import { isDns1035Label, isDnsLabel, isDnsSubdomain, isLabelValue, isQualifiedName } from "../../formats/names.ts";

export interface StringFormat {
  /** Completes "... is not". */
  readonly noun: string;
  readonly fix: string;
  test(text: string): boolean;
}

const format = (noun: string, test: StringFormat["test"], fix: string): StringFormat => ({ noun, test, fix });

const ENDS = "starting and ending with a letter or digit";

/** The formats that `format`, `keyFormat` and `hasFormat()` can name. */
export const STRING_FORMATS: ReadonlyMap<string, StringFormat> = new Map(
  Object.entries({
    "dns-label": format("a DNS label", isDnsLabel, `Use at most 63 lowercase letters, digits and dashes, ${ENDS}.`),
    "dns-1035-label": format(
      "a DNS label that starts with a letter",
      isDns1035Label,
      "Use at most 63 lowercase letters, digits and dashes. Start with a letter, and do not end with a dash.",
    ),
    "dns-subdomain": format(
      "a DNS name",
      isDnsSubdomain,
      `Use at most 253 lowercase letters, digits, dashes and dots, ${ENDS}.`,
    ),
    "qualified-name": format(
      "a qualified name",
      isQualifiedName,
      `Use at most 63 letters, digits, -, _ and ., ${ENDS}. A prefix such as example.com/ may come first.`,
    ),
    "label-value": format("a label value", isLabelValue, `Use at most 63 letters, digits, -, _ and ., ${ENDS}.`),
  }),
);
