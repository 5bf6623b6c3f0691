import { containersOf } from "../../kubernetes/defaults/defaulter.ts";
import { labelsOf, nameOf } from "../../kubernetes/identity.ts";
import { BUILT_IN_MODULES } from "../../policy/built-in.ts";
import { CHAIN_MODULE } from "../../policy/module/module.ts";
import type { Report } from "../../primitives/diagnostic.ts";
import { formatPath } from "../../primitives/field-path.ts";
import { type JsonObject, jsonEquals, objectOrEmpty, stringOrEmpty } from "../../primitives/json.ts";
import { getOrCreate, RecentCache } from "../../primitives/lazy.ts";
import type { Release } from "../../primitives/release.ts";
import { quote } from "../../primitives/wording.ts";
import type { Context } from "../context.ts";
import { RuleSet } from "../modules/rule-set.ts";
import { runRules } from "../modules/run.ts";
import type { Subject } from "../subject.ts";

export const LABEL_PREFIX = "pod-security.kubernetes.io/";
const LEVELS = ["baseline", "restricted"];

/** The strictest first. */
const MODES = [
  { mode: "enforce", action: "deny", verb: "enforces" },
  { mode: "warn", action: "warn", verb: "warns at" },
  { mode: "audit", action: "audit", verb: "audits" },
] as const;

const ruleSets = new RecentCache<RuleSet>(64);

function rulesFor(level: string, release: Release): RuleSet {
  const modules = BUILT_IN_MODULES.filter(({ name }) => name === `pod-security-${level}`);
  return ruleSets.get(
    `${level} ${release}`,
    () =>
      new RuleSet(
        modules.map((module) => ({ module, params: {} })),
        release,
      ),
  );
}

const levels = new WeakMap<JsonObject, boolean>();

export const setsPodSecurity = (namespace: JsonObject): boolean =>
  getOrCreate(levels, namespace, () =>
    MODES.some(({ mode }) => LEVELS.includes(stringOrEmpty(labelsOf(namespace)[LABEL_PREFIX + mode]))),
  );

const imagesOf = (pod: JsonObject | null): string[] =>
  containersOf(objectOrEmpty(pod?.spec)).map(({ image }) => stringOrEmpty(image));

/** Holds a Pod to the levels of its Namespace, with the rules of the pinned release. An update counts if an image changes. */
export function runPodSecurity(pod: Subject, namespace: JsonObject, context: Context, report: Report): void {
  if (pod.oldObject && jsonEquals(imagesOf(pod.object), imagesOf(pod.oldObject))) return;
  const [labels, seen] = [labelsOf(namespace), new Set<string>()];
  for (const { mode, action, verb } of MODES) {
    const level = stringOrEmpty(labels[LABEL_PREFIX + mode]);
    if (!LEVELS.includes(level)) continue;
    const [pin, minor] = /^v1\.(\d+)$/.exec(stringOrEmpty(labels[`${LABEL_PREFIX}${mode}-version`])) ?? [];
    const release = Math.min(Number(minor ?? Infinity), context.selection.release);
    const cause = `The Namespace ${quote(nameOf(namespace))} ${verb} the ${level} level${pin ? ` of ${pin}` : ""}.`;
    runRules(rulesFor(level, release), pod, context, (diagnostic) => {
      const key = formatPath(diagnostic.path);
      if (seen.has(key)) return;
      seen.add(key);
      report({
        ...diagnostic,
        rule: `${CHAIN_MODULE}/pod-security`,
        action,
        message: `${diagnostic.message} ${cause}`,
      });
    });
  }
}
