import { type FieldPath, valueAt } from "../primitives/field-path.ts";
import type { JsonObject } from "../primitives/json.ts";

/** Fields that the server fills from others, with the field that the user may have written instead. */
const SOURCES = new Map<string | number, string>([
  ["name", "generateName"],
  ["data", "stringData"],
  ["serviceAccountName", "serviceAccount"],
  ["requests", "limits"],
  ["hostPort", "containerPort"],
  ["clusterIPs", "clusterIP"],
  ["podCIDRs", "podCIDR"],
  ["dataSource", "dataSourceRef"],
  ["dataSourceRef", "dataSource"],
]);

/** The place in the user's file from which the value at a path came. */
export function writtenPath(written: JsonObject, path: FieldPath, isFilledIn: boolean): FieldPath {
  if (!isFilledIn || valueAt(written, path) !== undefined) return path;
  const index = path.findLastIndex((step) => SOURCES.has(step));
  if (index < 0) return path;
  const source = path.with(index, SOURCES.get(path[index] ?? "") ?? "");
  const scalarSource = source.slice(0, index + 1);
  if (valueAt(written, source) !== undefined) return source;
  return typeof valueAt(written, scalarSource) === "string" ? scalarSource : path;
}
