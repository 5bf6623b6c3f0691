import { groupVersionKind, nameOf, namespaceOf } from "../../../kubernetes/identity.ts";
import type { Manifest } from "../../../manifest/manifest.ts";
import type { Exemption } from "../../../primitives/diagnostic.ts";
import { valueAt } from "../../../primitives/field-path.ts";
import { type JsonObject, objectsIn, stringOrEmpty } from "../../../primitives/json.ts";
import { within } from "../../errors.ts";
import { Unknowable } from "../../expression.ts";
import { allOf, type Filter } from "../../validating/filter.ts";
import type { CompanionImporter, Intake } from "../importer.ts";
import { readCustom } from "../shapes.ts";
import { notRun, refuseIfGiven } from "../unrunnable.ts";
import { exemptionBy } from "./exceptions.ts";
import { blocksOf, fitsAny, matchFilter, namesRoles, ROLES } from "./rule-match.ts";
import { ruleShapes } from "./rule-shapes.ts";

const CONDITIONS = notRun("an exception with JMESPath conditions", "Say it in the match, or leave it to Kyverno.");

const byConditions: Filter = () => {
  throw new Unknowable(CONDITIONS.reason, CONDITIONS.message);
};

const namesIn = (exception: JsonObject): string[] =>
  objectsIn(valueAt(exception, ["spec", "exceptions"])).map(({ policyName }) => stringOrEmpty(policyName));

const referenceTo = (policy: JsonObject): string =>
  policy.kind === "Policy" ? `${namespaceOf(policy) || "default"}/${nameOf(policy)}` : nameOf(policy);

export const RULE_EXCEPTION_REFERENCES: Pick<CompanionImporter, "serves" | "wanted"> = {
  serves: (exception, policy) =>
    groupVersionKind(policy).group === "kyverno.io" && namesIn(exception).includes(referenceTo(policy)),
  wanted(exception) {
    const [name = ""] = namesIn(exception);
    return { kind: name.includes("/") ? "Policy" : "ClusterPolicy", name, path: ["spec", "exceptions"] };
  },
};

export interface RuleException {
  readonly filter: Filter;
  readonly exemption: Exemption;
}

/** Gives the requests that a policy's exceptions take from a rule. A copy for controllers goes by its own name. */
export function exemptionsOf({ object }: Manifest, intake: Intake): (rule: string) => RuleException[] {
  const exceptions = intake.companions.map((document) => {
    const { metadata, spec } = readCustom(document, ruleShapes().exception);
    const obstacle = spec.conditions ? CONDITIONS : blocksOf(spec.match).some(namesRoles) ? ROLES : undefined;
    within(document, () =>
      refuseIfGiven(obstacle, metadata.name, ["spec", spec.conditions ? "conditions" : "match"], intake),
    );
    const own = spec.exceptions.filter(({ policyName }) => policyName === referenceTo(object));
    const filter = allOf(matchFilter(spec.match), Boolean(spec.conditions) && byConditions);
    return { rules: own.flatMap(({ ruleNames }) => ruleNames), filter, exemption: exemptionBy(document) };
  });
  return (rule) => exceptions.filter(({ rules }) => fitsAny(rules, rule));
}
