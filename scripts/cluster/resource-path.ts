/** Where the objects of a kind are created. */
export function collectionPath(apiVersion: string, resource: string, namespace: string | undefined): string {
  const prefix = apiVersion.includes("/") ? "apis" : "api";
  return `/${prefix}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ""}/${resource}`;
}
