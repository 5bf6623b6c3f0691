import { applyProblems } from "../../kubernetes/apply-problems.ts";
import { availabilityProblem } from "../../kubernetes/availability.ts";
import { definitionProblems } from "../../kubernetes/custom/definition-problems.ts";
import { customResourceProblems } from "../../kubernetes/custom/resource.ts";
import { apiVersionOf } from "../../kubernetes/identity.ts";
import { DEFINITION_KIND, type Kind } from "../../kubernetes/kinds.ts";
import { describeType } from "../../kubernetes/mismatches.ts";
import { pathBefore } from "../../kubernetes/omissions.ts";
import type { Received, Reception } from "../../kubernetes/receive.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { SERVER_MODULE } from "../../policy/module/module.ts";
import { milder } from "../../policy/request.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { isDenial, type Report, relocated } from "../../primitives/diagnostic.ts";
import { formatPath, valueAt } from "../../primitives/field-path.ts";
import type { JsonObject } from "../../primitives/json.ts";
import type { Context } from "../context.ts";
import { withEmbeddedTypes } from "../modules/embedded.ts";
import type { RuleSet } from "../modules/rule-set.ts";
import { runRules } from "../modules/run.ts";
import type { Mutated } from "../mutation/receive.ts";
import { manifestSubject, type Subject } from "../subject.ts";
import { annotationProblems } from "./annotations.ts";
import { expressionProblems } from "./expressions.ts";
import { unservedProblem } from "./served-kinds.ts";

export interface Submission {
  readonly manifest: Manifest;
  readonly previous: JsonObject | undefined;
  readonly received: Mutated;
  readonly subject: Subject;
  receiveAgain(reception: Reception): Received;
}

/** YAML gives `on` and `010` types that their author may not expect, so the message starts from what was typed. */
function inUsersTerms(problem: Diagnostic, manifest: Manifest): Diagnostic {
  const value = valueAt(manifest.object, problem.path);
  const isBareWord = typeof value === "boolean" || typeof value === "number" || typeof value === "bigint";
  const isSecret = manifest.object.kind === "Secret";
  const typed = isBareWord && !isSecret && problem.expected?.endsWith("string") && manifest.spelling(problem.path);
  if (!typed) return problem;
  const message = `\`${typed}\` is read as ${describeType(value)}, but ${problem.expected} is expected.`;
  return { ...problem, message, fix: `Quote it: "${typed}".` };
}

/** Says which catalogue a schema is from. Metadata is decoded the same whatever the schema. */
function withCatalog(problem: Diagnostic, kind: Kind): Diagnostic {
  const name = kind.origin === "custom" ? kind.definition.catalog : undefined;
  if (name === undefined || problem.path[0] === "metadata") return problem;
  return { ...problem, catalog: { name, isAlpha: kind.version.includes("alpha") } };
}

/** The checks that follow from a schema or from CEL, and so are no rules of the module. */
function derivedProblems(received: Received, kind: Kind, context: Context): Diagnostic[] {
  const { release } = context.selection;
  if (kind.origin === "custom") {
    return context.metered((budget) => customResourceProblems(received, kind, release, budget));
  }
  if (kind.origin !== "built-in") return [];
  return context.metered((budget) =>
    kind.groupKind === DEFINITION_KIND
      ? definitionProblems(received, release, budget)
      : expressionProblems(received.object, kind.group, release, budget),
  );
}

/** The server stores any pod template in a custom resource, and refuses the Pods later. */
function checkEmbedded(subject: Subject, rules: RuleSet, context: Context, report: Report): void {
  if (subject.kind.origin === "built-in") return;
  const { embeddings, release } = context.selection;
  const typed = withEmbeddedTypes(
    subject,
    embeddings.filter(({ verbatim }) => verbatim),
    release,
  );
  if (typed === subject) return;
  runRules(rules, { ...typed, operation: "CREATE", oldObject: null }, context, (diagnostic) => {
    const { path, error, unchecked, action = "deny" } = diagnostic;
    // A template with no containers is a stand-in for one that another object holds.
    const isAboutPod = !error && !unchecked && path[0] !== "metadata" && path.at(-1) !== "containers";
    if (isAboutPod) report({ ...diagnostic, action: milder(action, "warn") });
  });
}

/** Everything that the `kubernetes` module finds: what kubectl loses, what decoding refuses, and its own rules. */
export function answerAsServer(submission: Submission, rules: RuleSet, context: Context, report: Report): void {
  const { manifest, previous, received, subject } = submission;
  const { kind } = subject;
  for (const loss of manifest.losses) report(loss);

  const availability =
    availabilityProblem(manifest.object, kind, context.selection.release) ?? unservedProblem(kind, context);
  if (availability) report(availability);
  if (kind.origin === "unknown" || kind.origin === "retired") {
    const remedy = kind.origin === "unknown" ? " Give its CRD as a fact." : "";
    const message = `There is no schema for ${kind.kind} of ${apiVersionOf(kind)}.${remedy}`;
    if (!availability || !isDenial(availability))
      report({ rule: SERVER_MODULE, unchecked: "no-schema", path: [], message });
    // The metadata of an unknown kind is like any other's.
    if (kind.origin === "retired") return;
  }
  for (const problem of received.problems) report(withCatalog(inUsersTerms(problem, manifest), kind));
  for (const problem of applyProblems(manifest.object, kind, previous !== undefined)) report(problem);

  // The old object may hold a gated field that the new one does not.
  const differs = previous !== undefined || received.differsForValidation;
  const validated = differs ? submission.receiveAgain({ ...context.receptionOf(kind), forValidation: true }) : received;
  for (const problem of derivedProblems(validated, kind, context))
    report(withCatalog(inUsersTerms(problem, manifest), kind));

  // A value that could not be decoded is reported once, and what a rule then makes of it is noise.
  const malformed = received.problems.filter(isDenial).map(({ path }) => formatPath(path));
  const isNoise = ({ error, path }: Diagnostic): boolean =>
    malformed.length > 0 && (error === true || malformed.includes(formatPath(path)));
  const { omissions } = validated;
  runRules(rules, differs ? manifestSubject(validated, kind) : subject, context, (diagnostic) => {
    const written = omissions?.length ? relocated(diagnostic, (path) => pathBefore(omissions, path)) : diagnostic;
    if (!isNoise(written)) report(written);
  });
  for (const problem of annotationProblems(subject, rules, context)) report(problem);
  checkEmbedded(subject, rules, context, report);
}
