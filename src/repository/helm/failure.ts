import { syntaxErrorIn } from "../../manifest/document.ts";
import type { Source } from "../../manifest/source.ts";
import type { Unreadable } from "../../manifest/unreadable.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { briefly } from "../programs.ts";
import { diagnosticAt } from "../unit.ts";
import { placeholdersBehind } from "../unknowns.ts";
import { type Place, startOf, type Written } from "../written.ts";
import type { Chart } from "./chart.ts";

export const DOES_NOT_BUILD = "helm/does-not-build";

/** The failures that no value can mend: a template that does not parse, or that calls one which does not exist. */
const CERTAIN = /^parse error at \(([^:]+):(\d+)\)|^(?:template: )?([^:]+):(\d+):\d+.* no template "[^"]*" associated/;
const IN_TEMPLATE = /([^\s:("]+\/templates\/[^\s:]+):(\d+)/;
const BY_SCHEMA = "values don't meet the specifications";
/** How helm lists the values that a chart's schema refuses, from 3.18.5 on and before. */
const REFUSED_VALUE =
  /- at '([^']*)': (?:additional properties '([^']+)')?|- ([\w.()-]+): (?:Additional property (\S+))?/g;

function lineOf(source: Source, wanted: number): Place {
  // A parser that runs out of text points past the last line.
  const line = Math.min(wanted, source.text.trimEnd().split("\n").length);
  return { source, line, column: 1, endColumn: source.line(line).length + 1 };
}

/** The fault of a chart that renders with no values at all. */
export function faultOfChart(failure: string, chart: Chart, defaults: Source | undefined): Unreadable | undefined {
  const broken = [chart.head, defaults].map((source) => source && syntaxErrorIn(source)).find(Boolean);
  if (broken) return placeholdersBehind(broken).length > 0 ? undefined : broken;
  const problem = { rule: DOES_NOT_BUILD, message: `${chart.folder} does not render: ${briefly(failure)}` };
  const { name, version } = chart.file("Chart.yaml")?.object ?? {};
  if (!name || !version) return diagnosticAt(startOf(chart.head), problem);
  const [file = "", line = "1"] = CERTAIN.exec(failure)?.slice(1).filter(Boolean) ?? [];
  const [source, opened] = [chart.template(file), /started at \S+:(\d+)/.exec(failure)?.[1]];
  return source && diagnosticAt(lineOf(source, Number(opened ?? line)), problem);
}

/** The deepest of the values that the chart's schema refuses. */
function refusedValue(failure: string, given: readonly Written[]): Written | undefined {
  const paths = [...failure.matchAll(REFUSED_VALUE)].map(([, pointer, extra, dotted = "", older]): FieldPath => {
    const steps = [...(pointer?.split("/") ?? dotted.replace("(root)", "").split(".")), extra ?? older ?? ""];
    return steps.filter(Boolean).map((step) => (/^\d+$/.test(step) ? Number(step) : step.replaceAll("~1", "/")));
  });
  return paths
    .sort((left, right) => right.length - left.length)
    .flatMap((path) => given.map((layer) => layer.at(...path)).findLast(({ value }) => value !== undefined) ?? [])[0];
}

/** Whether helm refuses a release before it reads a template. The default release says nothing about a cluster. */
export const isRefusedOutright = (failure: string, isReleaseChosen: boolean): boolean =>
  failure.includes(": invalid release name") || (isReleaseChosen && failure.includes("chart requires kubeVersion: "));

/** A value of a trial that the chart's schema refuses. One that is only missing may still be given. */
export function faultOfTrial(failure: string, given: readonly Written[]): Place | undefined {
  const value = failure.includes(BY_SCHEMA) ? refusedValue(failure, given) : undefined;
  return value && typeof value.value !== "object" ? value.place() : undefined;
}

/**
 * Where a chart refuses the values of a release, all of which are known. Nowhere if a cluster could change that:
 * its objects, which `lookup` reads, or APIs that the repository does not install.
 */
export function faultOfValues(
  failure: string,
  chart: Chart,
  given: readonly Written[],
  by: Written,
): Place | undefined {
  if (failure.includes(BY_SCHEMA)) return (refusedValue(failure, given) ?? by).place();
  const template = chart.template(IN_TEMPLATE.exec(failure)?.[1] ?? "");
  const looksUp = chart.templates().some(({ text }) => /\blookup\s/.test(text));
  return template && !looksUp && !template.text.includes(".Capabilities") ? by.place() : undefined;
}
