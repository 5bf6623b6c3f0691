import type { Declaration } from "./declare.ts";

/** Only a live server can answer these, so they have signatures alone: a policy that uses them compiles, and is skipped. */
export const authorizer: readonly Declaration[] = [
  ["<Authorizer>.path(string): PathCheck"],
  ["<Authorizer>.group(string): GroupCheck"],
  ["<Authorizer>.serviceAccount(string, string): Authorizer"],
  ["<GroupCheck>.resource(string): ResourceCheck"],
  ...["subresource", "namespace", "name", "fieldSelector", "labelSelector"].map(
    (name): Declaration => [`<ResourceCheck>.${name}(string): ResourceCheck`],
  ),
  ["<PathCheck>.check(string): Decision"],
  ["<ResourceCheck>.check(string): Decision"],
  ["<Decision>.allowed(): bool"],
  ["<Decision>.errored(): bool"],
  ["<Decision>.reason(): string"],
  ["<Decision>.error(): string"],
];
