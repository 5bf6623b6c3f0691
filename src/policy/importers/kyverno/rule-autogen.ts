import { metadataOf } from "../../../kubernetes/identity.ts";
import type { FieldPath } from "../../../primitives/field-path.ts";
import { type JsonObject, objectOrEmpty } from "../../../primitives/json.ts";
import { CONTROLLERS } from "./autogen.ts";
import { blocksOf, parseKind } from "./rule-match.ts";
import type { Rules } from "./rule-shapes.ts";

type Rule = Rules["rule"];
type Block = Rules["block"];

const ANNOTATION = "pod-policies.kyverno.io/autogen-controllers";

/** Unlike the newer kinds, a ClusterPolicy takes the namespace from the template too. */
export const RULE_FIELDS = /(object|oldObject)\.(?=spec|metadata)/g;

const namesPods = ({ resources }: Block): boolean => resources.kinds.some((text) => parseKind(text).kind === "Pod");

/** What tells some Pods from others would not tell their controllers apart. */
function isParticular(block: Block): boolean {
  const { name, names, selector, annotations, kinds } = block.resources;
  return Boolean(name || names.length > 0 || selector || annotations || (kinds.length > 1 && namesPods(block)));
}

/** One such rule switches the copies off for the whole policy. */
const forbidsCopies = ({ match, exclude, generate, mutate }: Rule): boolean =>
  Boolean(generate ?? mutate?.patchesJson6902) || [match, exclude].flatMap(blocksOf).some(isParticular);

function forKinds(match: Rules["match"], kinds: string[]): Rules["match"] {
  const replace = <T extends Block>(block: T): T =>
    namesPods(block) ? { ...block, resources: { ...block.resources, kinds } } : block;
  return { ...replace(match), any: match.any.map(replace), all: match.all.map(replace) };
}

export interface RuleCopy extends Pick<Rule, "name" | "match" | "exclude"> {
  /** Absent for the rule as it is written. */
  readonly template?: FieldPath;
}

/** The copies that Kyverno makes of a rule about Pods, for their controllers. */
export function copiesOf(rule: Rule, rules: readonly Rule[], policy: JsonObject): RuleCopy[] {
  const excluded = blocksOf(rule.exclude).filter(({ resources }) => resources.kinds.length > 0);
  const isAboutPods = blocksOf(rule.match).some(namesPods) && (excluded.length === 0 || excluded.some(namesPods));
  if (!isAboutPods || rules.some(forbidsCopies)) return [];
  const chosen = String(objectOrEmpty(metadataOf(policy).annotations)[ANNOTATION] ?? "all").split(",");
  return CONTROLLERS.flatMap(({ template, members }) => {
    const isCronJob = members.some(({ kind }) => kind === "CronJob");
    const kinds = [...members, ...(isCronJob ? [] : [{ group: "", kind: "ReplicationController" }])]
      .filter(({ kind }) => chosen.includes("all") || chosen.includes(kind))
      .map(({ group, kind }) => `${group}/*/${kind}`);
    if (kinds.length === 0) return [];
    const name = `autogen-${isCronJob ? "cronjob-" : ""}${rule.name}`.slice(0, 63);
    return { name, template, match: forKinds(rule.match, kinds), exclude: forKinds(rule.exclude, kinds) };
  });
}
