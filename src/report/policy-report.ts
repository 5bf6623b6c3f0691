import type { Result, Verdict } from "../engine/verdict.ts";
import type { JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { truncate } from "../primitives/wording.ts";

export interface ReportApi {
  readonly apiVersion: string;
  readonly kind: string;
  /** For what has no namespace. */
  readonly clusterKind: string;
}

/** By the name of their format. The second succeeds the first, with the same fields. */
export const REPORT_APIS: ReadonlyMap<string, ReportApi> = new Map([
  [
    "policy-report",
    { apiVersion: "wgpolicyk8s.io/v1alpha2", kind: "PolicyReport", clusterKind: "ClusterPolicyReport" },
  ],
  ["open-report", { apiVersion: "openreports.io/v1alpha1", kind: "Report", clusterKind: "ClusterReport" }],
]);

export const REPORT_LABELS = { "app.kubernetes.io/managed-by": "kubeverdict" };
/** Keeps a report well inside what etcd stores. */
const MOST_ENTRIES = 500;

interface Entry extends JsonObject {
  result: "fail" | "warn" | "error" | "skip";
}

function entriesOf({ apiVersion = "", kind = "", namespace, name = "", findings, exempted, skipped }: Result): Entry[] {
  const resources = [{ apiVersion, kind, name, ...(namespace && { namespace }) }];
  const entry = (id: string, result: Entry["result"], message: string, path = ""): Entry => {
    const [policy = "", rule = policy] = id.split("/");
    return {
      source: "kubeverdict",
      policy,
      rule,
      result,
      message: truncate(message, 1000),
      ...(name && { resources }),
      ...(path && { properties: { path } }),
    };
  };
  return [
    ...findings.map(({ rule, action, error, message, fix, path }) =>
      entry(rule, error ? "error" : action === "deny" ? "fail" : "warn", [message, fix].join(" ").trim(), path),
    ),
    ...exempted.map(({ rule, reason, expires, path }) =>
      entry(rule, "skip", `Exempted${expires ? ` until ${expires}` : ""}: ${reason}`, path),
    ),
    ...skipped.map(({ rule, message }) => entry(rule, "skip", message)),
  ];
}

/** Reports for each namespace, and for the rest. `pass` counts the objects with no entry. */
export function policyReports({ results }: Verdict, { apiVersion, kind, clusterKind }: ReportApi): JsonObject[] {
  const byNamespace = new Map<string | undefined, Entry[][]>();
  for (const result of results) getOrCreate(byNamespace, result.namespace, () => []).push(entriesOf(result));
  // What could not be read in the whole cluster is missing from the report of each namespace too.
  const everywhere = results.filter(({ name, namespace }) => !name && !namespace).flatMap(entriesOf);
  return [...byNamespace].flatMap(([namespace, perObject]) => {
    const all = [...perObject.flat(), ...(namespace ? everywhere : [])];
    return Array.from({ length: Math.max(1, Math.ceil(all.length / MOST_ENTRIES)) }, (_, index) => {
      const entries = all.slice(index * MOST_ENTRIES, (index + 1) * MOST_ENTRIES);
      const counts = ["fail", "warn", "error", "skip"].map((outcome) => [
        outcome,
        entries.filter(({ result }) => result === outcome).length,
      ]);
      return {
        apiVersion,
        kind: namespace ? kind : clusterKind,
        metadata: {
          name: index === 0 ? "kubeverdict" : `kubeverdict-${index + 1}`,
          ...(namespace && { namespace }),
          labels: REPORT_LABELS,
        },
        summary: {
          pass: index === 0 ? perObject.filter(({ length }) => length === 0).length : 0,
          ...Object.fromEntries(counts),
        },
        results: entries,
      };
    });
  });
}
