import { valueAt } from "../formats/field-path.ts";
import type { JsonObject } from "../formats/json.ts";
import { apiVersionOf } from "../kubernetes/identity.ts";
import { describeType, type Problem } from "../kubernetes/problem.ts";
import { type Received, receive } from "../kubernetes/receive.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { SERVER_MODULE } from "../policy/module/module.ts";
import { milder } from "../policy/request.ts";
import type { Context } from "./context.ts";
import type { RuleSet } from "./modules/rule-set.ts";
import { runRules } from "./modules/run.ts";
import type { Observations } from "./observations.ts";
import { manifestSubject, type Subject } from "./subject.ts";

export interface Submission {
  readonly manifest: Manifest;
  readonly previous: JsonObject | undefined;
  readonly received: Received;
  readonly subject: Subject;
}

/** YAML gives `on` and `010` types that their author may not expect, so the message starts from what was typed. */
function inUsersTerms(problem: Problem, manifest: Manifest): Problem {
  const value = valueAt(manifest.object, problem.path);
  const isBareWord = typeof value === "boolean" || typeof value === "number" || typeof value === "bigint";
  const isSecret = manifest.object.kind === "Secret";
  const typed = isBareWord && !isSecret && problem.expected?.endsWith("string") && manifest.spelling(problem.path);
  if (!typed) return problem;
  const message = `\`${typed}\` is read as ${describeType(value)}, but ${problem.expected} is expected.`;
  return { ...problem, message, fix: `Quote it: "${typed}".` };
}

/** Everything that the `kubernetes` module finds: what kubectl loses, what decoding refuses, and its own rules. */
export function answerAsServer(submission: Submission, rules: RuleSet, context: Context, found: Observations): void {
  const { manifest, previous, received, subject } = submission;
  const { kind } = subject;
  const cap = rules.modules[0]?.action;
  const report = (problem: Problem): void => {
    const { code, warning, path, message, fix, atKey } = inUsersTerms(problem, manifest);
    found.add({
      rule: `${SERVER_MODULE}/${code}`,
      action: milder(warning ? "warn" : "deny", cap),
      path,
      message,
      fix,
      atKey,
    });
  };
  for (const { code, ...loss } of manifest.losses)
    found.add({ ...loss, rule: `${SERVER_MODULE}/${code}`, action: milder("warn", cap) });

  if (kind.origin === "unknown" || kind.origin === "retired") {
    const message = `There is no schema for ${kind.kind} of ${apiVersionOf(kind)}. Give its CRD as a fact.`;
    found.skip({ rule: SERVER_MODULE, reason: "no-schema", message });
    return;
  }
  for (const problem of received.problems) report(problem);

  const isGated = received.problems.some(({ code }) => code === "feature-gate");
  const validated = isGated
    ? manifestSubject(receive(manifest.object, previous, kind, { ...context.reception, dropGated: true }), kind)
    : subject;
  // A rule that trips over a value which is already reported as undecodable has nothing to add.
  const isMalformed = received.problems.some(({ warning }) => !warning);
  const violations = runRules(rules, validated, context);
  for (const violation of violations.items) if (!(violation.error && isMalformed)) found.add(violation);
  for (const entry of violations.skipped) found.skip(entry);
}
