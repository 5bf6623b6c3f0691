import { expect, test } from "vitest";
import { parsePath } from "../../src/primitives/field-path.ts";
import { configuration, mutating, patch, validating } from "../support/admission-policies.ts";
import { findingsOf, resultOf, verdictOn } from "../support/judge.ts";
import { mutated } from "../support/mutated.ts";
import { MUTATION_CASES } from "../support/mutation-cases.ts";
import { change, deployment, pod, privilegedPod, resource, review } from "../support/objects.ts";

const team = configuration("Object{metadata: Object.metadata{labels: {'team': 'shop'}}}");
const sidecar = (privileged) =>
  mutating(
    "sidecar",
    "pods",
    patch(
      `op: 'add', path: '/spec/containers/0', value: Object.spec.containers{name: 'proxy', image: 'proxy:1',
        securityContext: Object.spec.containers.securityContext{privileged: ${privileged}}}`,
    ),
  );

test.each(MUTATION_CASES)("$name", ({ object, policy, outcome }) => {
  const result = mutated(object, policy);
  if (outcome === "refused") return expect(result).toBe("refused");
  expect(result).not.toBe("refused");
  expect(parsePath(outcome[0]).reduce((value, step) => value[step], result)).toBe(outcome[1]);
});

test("a finding points at the container that was written, wherever a mutation moved it", () => {
  const { findings } = resultOf(privilegedPod, { policy: sidecar(false), modules: "pod-security-baseline" });
  expect(findings.map(({ path }) => path)).toEqual(["spec.containers[0].securityContext.privileged"]);
  expect(findings[0].message).not.toContain("sidecar");
});

test("a finding on a mutated field names the policy", () => {
  const [added] = resultOf(pod, { policy: sidecar(true), modules: "pod-security-baseline" }).findings;
  expect(added.path).toBe("spec.containers");
  expect(added.message).toContain('spec.containers[0] was added by the policy "sidecar".');
  const policy = [
    ...mutating("fill", "pods", team),
    ...validating("own", "pods", "object.metadata.labels.team != 'shop'"),
  ];
  expect(resultOf(pod, { policy }).findings[0].message).toContain('metadata.labels.team was set by the policy "fill".');
});

test("an update keeps what a policy set when the object was created", () => {
  const policy = [
    ...mutating("fill", "deployments", team),
    ...validating("own", "deployments", "has(object.metadata.labels.team)"),
  ];
  expect(findingsOf(change(deployment, { "spec.replicas": 2 }), { policy, previous: deployment })).toEqual([]);
});

test("a review is judged as it is, and the mutation is listed as skipped", () => {
  const result = resultOf(review(pod), { policy: sidecar(true), modules: "pod-security-baseline" });
  expect(result).toMatchObject({ verdict: "allow", skipped: [{ rule: "sidecar", reason: "cannot-mutate" }] });
});

test("a list of a kind with no schema is not merged by a guess", () => {
  const policy = mutating("fill", "*", configuration("Object{spec: Object.spec{parts: ['a']}}"));
  const { skipped } = resultOf(resource("example.com/v1", "Widget", "w"), { policy });
  expect(skipped).toContainEqual(expect.objectContaining({ rule: "fill/mutation-1", reason: "no-schema" }));
});

test("a patch that doubles the object over and over meets the cost limit", () => {
  const doubling = Array.from({ length: 60 }, (_, index) => `op: 'copy', from: '/spec', path: '/spec/a${index}'`);
  expect(resultOf(pod, { policy: mutating("big", "pods", patch(...doubling)) }).findings[0].message).toContain(
    "cost limit",
  );
});

test("a bad policy gets its place and its cause", () => {
  const policy = mutating("fill", "pods", configuration("Object{metadata: objct.metadata}"));
  expect(() => verdictOn(pod, { policy })).toThrow(/policy.yaml, line 1: There is no variable "objct"/);
});
