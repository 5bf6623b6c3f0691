import type { Verdict } from "../engine/verdict.ts";
import { nameOf, namespaceOf } from "../kubernetes/identity.ts";
import { InputError } from "../primitives/errors.ts";
import { type JsonObject, objectsIn } from "../primitives/json.ts";
import { count } from "../primitives/wording.ts";
import { policyReports, REPORT_APIS, REPORT_LABELS } from "../report/policy-report.ts";
import { type ClusterApi, type ClusterError, pathOf, type Resource } from "./api.ts";
import { isRefusal, resourcesIn } from "./discovery.ts";

const LABEL_SELECTOR = Object.entries(REPORT_LABELS)
  .map((pair) => pair.join("="))
  .join();

const identityOf = (report: JsonObject): string => `${namespaceOf(report)}/${nameOf(report)}`;

/** What is being deleted, or has been since it was read, needs no report. */
const isLeaving = ({ status, details }: ClusterError): boolean =>
  (status === 404 && details.name !== undefined) ||
  objectsIn(details.causes).some(({ reason }) => reason === "NamespaceTerminating");

async function served(api: ClusterApi, apiVersion: string): Promise<Resource[]> {
  return resourcesIn(api, [apiVersion]).catch((error: unknown) => {
    if (isRefusal(error) && error.status === 404) return [];
    throw error;
  });
}

/**
 * Stores a verdict with each report API that the cluster has, and deletes the reports that it outdates. A partial one
 * outdates only those of the namespaces that it reports on. One refusal does not hold back the other reports.
 */
export async function storeReports(
  api: ClusterApi,
  verdict: Verdict,
  namespace: string | undefined,
  isPartial: boolean,
): Promise<void> {
  const failures: string[] = [];
  const note = (error: unknown): undefined => {
    if (!isRefusal(error)) throw error;
    if (!isLeaving(error)) failures.push(error.message);
    return undefined;
  };
  const replace = async (resource: Resource, reports: readonly JsonObject[]): Promise<void> => {
    for (const report of reports) await api.apply(pathOf(resource, namespaceOf(report)), report).catch(note);
    const [names, namespaces] = [new Set(reports.map(identityOf)), new Set(reports.map(namespaceOf))];
    const stored = await api.list(resource, namespace, { query: { labelSelector: LABEL_SELECTOR } }).catch(note);
    for (const old of stored?.objects ?? []) {
      if (!names.has(identityOf(old)) && (!isPartial || namespaces.has(namespaceOf(old))))
        await api.send("DELETE", `${pathOf(resource, namespaceOf(old))}/${nameOf(old)}`).catch(note);
    }
  };

  let hasApi = false;
  for (const reportApi of REPORT_APIS.values()) {
    const resources = await served(api, reportApi.apiVersion);
    if (resources.length === 0) continue;
    hasApi = true;
    const reports = policyReports(verdict, reportApi);
    for (const kind of namespace ? [reportApi.kind] : [reportApi.kind, reportApi.clusterKind]) {
      const resource = resources.find((each) => each.kind === kind);
      if (resource)
        await replace(
          resource,
          reports.filter((report) => report.kind === kind),
        );
      else failures.push(`The cluster has no CRD for ${kind} in ${reportApi.apiVersion}.`);
    }
  }
  if (!hasApi)
    throw new InputError("The cluster has no CRDs for reports. Install those of openreports.io or wgpolicyk8s.io.");
  if (failures.length > 0)
    throw new InputError(
      `Storing the reports met ${count(failures.length, "failure")}. ${failures.slice(0, 3).join(" ")}`,
    );
}
