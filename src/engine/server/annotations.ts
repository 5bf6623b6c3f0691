import { derived } from "../../kubernetes/codes.ts";
import { decode } from "../../kubernetes/decode.ts";
import { type LegacyAnnotation, legacyAnnotationsIn, readAnnotation } from "../../kubernetes/legacy-annotations.ts";
import { type Diagnostic, isDenial } from "../../primitives/diagnostic.ts";
import type { Context } from "../context.ts";
import type { RuleSet } from "../modules/rule-set.ts";
import { runRules } from "../modules/run.ts";
import type { Subject } from "../subject.ts";

type Fault = Omit<Diagnostic, "path">;

const NOT_JSON: Fault = {
  rule: derived("wrong-type"),
  message: "The text is not JSON.",
  fix: "Remove the annotation, and use the field of spec that has replaced it.",
};

function faultsIn(annotation: LegacyAnnotation, subject: Subject, rules: RuleSet, context: Context): readonly Fault[] {
  const { struct, isLenient } = annotation;
  const content = readAnnotation(subject.object ?? {}, annotation);
  if (!content) return isLenient ? [] : [NOT_JSON];
  const { object, problems } = decode(content, struct, { release: context.selection.release, forValidation: true });
  if (problems.some(isDenial)) return isLenient ? [] : problems.filter(isDenial);
  const { kind } = subject;
  const standIn = { ...subject, kind: { ...kind, struct }, object: { kind: kind.kind, ...object }, oldObject: null };
  const found: Diagnostic[] = [];
  runRules(rules, { ...standIn, operation: "CREATE" }, context, (diagnostic) => found.push(diagnostic));
  return found.filter(({ unchecked }) => !unchecked);
}

/** What the rules find in annotations that hold the JSON of a field, such as the metrics of autoscaling/v1. */
export function annotationProblems(subject: Subject, rules: RuleSet, context: Context): Diagnostic[] {
  return legacyAnnotationsIn(subject.object ?? {}, subject.kind).flatMap((annotation) =>
    faultsIn(annotation, subject, rules, context).map(({ rule, action, message, fix, error }) => ({
      rule,
      action,
      path: annotation.path,
      message: `In this annotation: ${message}`,
      fix,
      error,
    })),
  );
}
