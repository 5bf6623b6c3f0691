/**
 * The requests that ask who someone is, ask what they may do, or issue a token, as resources by group. They carry
 * credentials, and nobody can log in while they fail, so no policy sees them.
 */
const AUTH_REQUESTS: ReadonlyMap<string, readonly string[] | "all"> = new Map<string, readonly string[] | "all">([
  ["authentication.k8s.io", "all"],
  ["authorization.k8s.io", "all"],
  ["", ["serviceaccounts/token"]],
  [
    "authorization.openshift.io",
    [
      "localresourceaccessreviews",
      "localsubjectaccessreviews",
      "resourceaccessreviews",
      "selfsubjectrulesreviews",
      "subjectaccessreviews",
      "subjectrulesreviews",
    ],
  ],
  ["oauth.openshift.io", ["oauthaccesstokens", "oauthauthorizetokens", "tokenreviews", "useroauthaccesstokens"]],
]);

/** `resource` is written as in a webhook's rule: `pods`, or `pods/exec`. */
export function isAuthRequest(group: string, resource: string): boolean {
  const resources = AUTH_REQUESTS.get(group);
  return resources === "all" || (resources?.includes(resource) ?? false);
}

/** The same test as a webhook's match condition, since its rules cannot make an exception to a wildcard. */
export function authRequestCondition(): string {
  const resource = "request.resource.resource + (has(request.subResource) ? '/' + request.subResource : '')";
  const tests = [...AUTH_REQUESTS].map(([group, resources]) => {
    const isInGroup = `request.resource.group == '${group}'`;
    return resources === "all" ? isInGroup : `${isInGroup} && ${resource} in ['${resources.join("', '")}']`;
  });
  return tests.join(" || ");
}
