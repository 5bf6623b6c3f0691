import type * as Sarif from "sarif";
import type { ExemptedFinding, Finding, Verdict } from "../engine/verdict.ts";
import { Mender } from "../manifest/editing/mend.ts";
import type { Source } from "../manifest/source.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import {
  byUniqueName,
  describePlace,
  type Entry,
  entriesOf,
  fingerprinter,
  portableName,
  skipGroups,
} from "./entries.ts";
import { inertJson } from "./json.ts";
import { printable } from "./plain.ts";
import type { Reporter } from "./reporter.ts";

const LEVELS = { deny: "error", warn: "warning", audit: "note" } as const;
/** GitHub refuses a run with more. */
const MOST_RESULTS = 25_000;

/** In SARIF's plain text, brackets make a link and braces a placeholder. */
const plain = (text: string): string =>
  printable(text)
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/\{\d+\}/g, "{$&}");

function uriOf(file: string): string {
  const path = portableName(file.toWellFormed());
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return path.startsWith("/") ? `file://${encoded}` : encoded;
}

function locationOf(entry: Entry): Sarif.Location {
  const { file, line, column, endColumn } = entry.finding;
  const region = { startLine: line, startColumn: column, endColumn };
  return {
    ...(file !== undefined && { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } }),
    logicalLocations: [{ fullyQualifiedName: printable(describePlace(entry)) }],
  };
}

function descriptorOf({ rule, action, fix }: Finding, reason = rule): Sarif.ReportingDescriptor {
  return {
    id: rule,
    shortDescription: { text: rule },
    fullDescription: { text: plain(reason) },
    help: { text: plain([reason, fix].join(" ").trim()) },
    defaultConfiguration: { level: LEVELS[action] },
  };
}

/** A fix is made by editing its document, so a report does that for no more text than this. */
const MOST_EDITED_CHARACTERS = 8_000_000;

function fixer(sources: readonly Source[]): (finding: Finding) => Sarif.Fix[] | undefined {
  const [files, menders] = [byUniqueName(sources), new Map<Source, Mender>()];
  let room = MOST_EDITED_CHARACTERS;
  return (finding) => {
    const { mend, file = "", fix, message } = finding;
    const source = mend && files.get(file);
    if (!source) return undefined;
    const mender = getOrCreate(menders, source, () => new Mender(source));
    room -= mender.sizeOfDocument(finding) * mend.edits.length;
    const [splice] = room < 0 ? [] : mender.splicesFor([finding]).splices;
    if (!splice) return undefined;
    const [from, to] = [source.position(splice), source.position({ start: splice.end, end: splice.end })];
    const deletedRegion = { startLine: from.line, startColumn: from.column, endLine: to.line, endColumn: to.column };
    const replacements = [{ deletedRegion, insertedContent: { text: splice.text } }];
    const artifactChanges = [{ artifactLocation: { uri: uriOf(file) }, replacements }];
    return [{ description: { text: plain(fix ?? message) }, artifactChanges, properties: { safe: mend.safe } }];
  };
}

function runOf(verdict: Verdict, sources: readonly Source[]): Sarif.Run {
  const exempted = verdict.results.flatMap((result) => result.exempted.map((finding) => ({ result, finding })));
  const all: Entry<Finding & Partial<ExemptedFinding>>[] = [...entriesOf(verdict), ...exempted];
  const entries = all.slice(0, MOST_RESULTS);
  const firsts = new Map(entries.toReversed().map(({ finding }) => [finding.rule, finding]));
  const reasons = new Map(verdict.rules?.map(({ id, reason }) => [id, reason]));
  const ids = [...firsts.keys()].sort();
  const fingerprintOf = fingerprinter();
  const fixesFor = fixer(sources);
  const remarks = [
    ...(verdict.notes ?? []),
    ...skipGroups(verdict).map(({ rule, message, which }) => `${rule} was skipped: ${message} (${which})`),
    ...(all.length > entries.length ? [`Only the first ${MOST_RESULTS} of ${all.length} findings are listed.`] : []),
  ];
  return {
    tool: {
      driver: { name: "kubeverdict", rules: ids.map((id) => descriptorOf(firsts.get(id) as Finding, reasons.get(id))) },
    },
    columnKind: "utf16CodeUnits",
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: remarks.map((text) => ({ level: "note", message: { text: plain(text) } })),
      },
    ],
    properties: {
      verdict: verdict.verdict,
      kubernetes: verdict.kubernetes,
      profile: verdict.profile,
      modules: verdict.modules,
    },
    results: entries.map((entry) => {
      const { rule, action, message, fix, reason, expires } = entry.finding;
      // GitHub ignores suppressions, so an exempted finding must not read as a fault without one.
      const exemption = `Exempted${expires ? ` until ${expires}` : ""}: ${reason}`;
      return {
        ruleId: rule,
        ruleIndex: ids.indexOf(rule),
        level: reason === undefined ? LEVELS[action] : "note",
        message: { text: plain([message, reason === undefined ? fix : exemption].join(" ").trim()) },
        locations: [locationOf(entry)],
        // A fix quotes the text around it, and a Secret's stays out of reports.
        fixes: reason === undefined && entry.result.kind !== "Secret" ? fixesFor(entry.finding) : undefined,
        partialFingerprints: { "kubeverdict/v1": fingerprintOf(entry) },
        ...(reason !== undefined && { suppressions: [{ kind: "external", justification: printable(reason) }] }),
      };
    }),
  };
}

export const sarif: Reporter = {
  contentType: "application/sarif+json",
  render: (verdict, { sources }) =>
    inertJson({
      $schema: "https://json.schemastore.org/sarif-2.1.0.json",
      version: "2.1.0",
      runs: [runOf(verdict, sources)],
    } satisfies Sarif.Log),
};
