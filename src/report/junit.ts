import type { Result } from "../engine/verdict.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { escapeXml } from "./markup.ts";
import { describeFinding, describeObject } from "./plain.ts";
import type { Reporter } from "./reporter.ts";

function element(
  name: string,
  attributes: Readonly<Record<string, string | number | undefined>>,
  lines: readonly string[] = [],
): string {
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escapeXml(String(value))}"`,
  );
  return `<${name}${written.join("")}${lines.length > 0 ? `>\n${lines.join("\n")}\n</${name}>` : "/>"}`;
}

const isSkipped = ({ verdict, skipped }: Result): boolean => verdict !== "deny" && skipped.length > 0;

function testCase(result: Result): string {
  const linesOf = (isDenial: boolean): string[] =>
    result.findings
      .filter(({ action }) => (action === "deny") === isDenial)
      .map((finding) =>
        escapeXml(
          `${finding.action} ${finding.file === undefined ? "" : `${finding.file}:${finding.line} `}${describeFinding(finding)}`,
        ),
      );
  const denial = result.findings.find(({ action }) => action === "deny");
  const others = [
    ...linesOf(false),
    ...result.exempted.map(({ rule, reason }) => escapeXml(`exempted [${rule}] ${reason}`)),
  ];
  const { root, file, line } = result;
  return element(
    "testcase",
    { name: describeObject(result) || `line ${line}`, classname: root ?? file ?? "cluster", file, line },
    [
      ...(denial ? [element("failure", { message: denial.message, type: denial.rule }, linesOf(true))] : []),
      ...(isSkipped(result)
        ? [element("skipped", { message: result.skipped.map(({ message }) => message).join(" ") })]
        : []),
      ...(others.length > 0 ? [element("system-out", {}, others)] : []),
    ],
  );
}

const countsOf = (results: readonly Result[]): Record<string, number> => ({
  tests: results.length,
  failures: results.filter(({ verdict }) => verdict === "deny").length,
  errors: 0,
  skipped: results.filter(isSkipped).length,
});

/** A suite for each file, and a case for each object. Only a denial is a failure. */
export const junit: Reporter = {
  contentType: "application/xml",
  render({ results }) {
    const byFile = new Map<string, Result[]>();
    for (const result of results) getOrCreate(byFile, result.file ?? "cluster", () => []).push(result);
    const suites = [...byFile].map(([name, own]) =>
      element("testsuite", { name, ...countsOf(own) }, own.map(testCase)),
    );
    return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", { name: "kubeverdict", ...countsOf(results) }, suites)}\n`;
  },
};
