import type { Unknown } from "../../engine/unknowns.ts";
import { labelsOf, metadataOf } from "../../kubernetes/identity.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { type FieldPath, textsIn } from "../../primitives/field-path.ts";
import { objectOrEmpty } from "../../primitives/json.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import type { Member } from "../environments/cluster.ts";
import type { Site } from "../environments/deployer.ts";
import { type Build, type Built, withGivenVariables } from "../kustomize/build.ts";
import {
  diagnosticAt,
  identityOf,
  isKeyAt,
  joined,
  NOTHING,
  type Origin,
  objectsOf,
  placeIn,
  type Rendering,
} from "../unit.ts";
import type { Written } from "../written.ts";
import { type Substituted, Variables } from "./variables.ts";

const OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute";
const NAME = /^[A-Za-z_]\w*$/;
const WAYS_OUT = `Write $\${ for a plain \${, or annotate the object with ${OPT_OUT}: disabled.`;

const isOptedOut = ({ object }: Written): boolean =>
  [labelsOf(object), objectOrEmpty(metadataOf(object).annotations)].some((each) => each[OPT_OUT] === "disabled");

function problemOf(
  { malformed, unset }: Substituted,
  variables: Variables,
): Omit<Diagnostic, "path" | "span"> | undefined {
  if (malformed) {
    const message = `Flux cannot read ${quote(malformed)}, so it applies nothing of this Kustomization.`;
    return { rule: "flux/substitution", message, fix: WAYS_OUT };
  }
  const [name] = unset;
  if (name === undefined) return undefined;
  const suggestion = didYouMean(name, variables.values.keys());
  return {
    rule: "flux/unset-variable",
    action: "warn",
    message: `Nothing sets \${${name}}, so Flux leaves it empty or, in strict mode, fails.${suggestion}`,
    fix: `Set it, or give it a default. ${WAYS_OUT}`,
  };
}

function substituteIn({ text, object, reread }: Built, variables: Variables): Rendering {
  if (isOptedOut(object) || !text.includes("$"))
    return { ...NOTHING, units: [{ ...reread(text), placeholders: "none" }] };

  // Flux replaces in the whole text. Each field is done once more, to tell which one a problem lies in.
  const unit = reread(variables.substitute(text).text);
  const fields = [...textsIn(object.object)]
    .filter((field) => field.text.includes("${"))
    .map((field) => ({ ...field, result: variables.substitute(field.text) }));
  const afterwards = (path: FieldPath): FieldPath =>
    path.map((step) => (typeof step === "string" ? variables.substitute(step).text : step));
  const unknowns = fields.flatMap(({ path, atKey, result }): Unknown[] =>
    result.unknown.slice(0, 1).map((name) => ({ path: afterwards(path), atKey, ...variables.causeOf(name) })),
  );
  const identity = identityOf(objectsOf([unit])[0] ?? object.object);
  const unbuilt = fields.flatMap(({ path, atKey, result }) => {
    const problem = problemOf(result, variables);
    return problem ? { ...diagnosticAt(object.at(...path).place(atKey), problem), identity } : [];
  });
  // A value that is one variable is mended where that is set.
  const origin: Origin = (at, path) => {
    const [, name = ""] = /^\$\{(\w+)\}$/.exec(object.at(...path).text) ?? [];
    const setter = variables.secret.has(name) || isKeyAt(unit, at, path) ? undefined : variables.values.get(name);
    return setter?.place() ?? placeIn(unit, at, path);
  };
  return { ...NOTHING, units: [{ ...unit, origin, unknowns, placeholders: "none" }], unbuilt };
}

/** A build after Flux's `postBuild`. */
export function afterPostBuild(build: Build, member: Member, site: Site): Rendering {
  const postBuild = member.written.at("spec", "postBuild");
  const variables = new Variables(member, site, build);
  const substitutes =
    variables.values.size > 0 || variables.isOpen || postBuild.at("substituteStrategy").text === "Always";
  if (!substitutes) {
    const { units, ...rest } = withGivenVariables(build, site);
    return { ...rest, units: units.map((unit) => ({ ...unit, placeholders: "none" })) };
  }
  const misnamed = [...variables.values].flatMap(([name, value]) => {
    const message = `${quote(name)} cannot be the name of a variable, so Flux applies nothing of this Kustomization.`;
    const problem = { rule: "flux/substitution", message, fix: "Use only letters, digits and _." };
    return NAME.test(name) ? [] : diagnosticAt((value ?? postBuild).place(true), problem);
  });
  const parts = build.objects.map((built) => substituteIn(built, variables));
  return joined([{ ...build, units: [] }, ...parts, { ...NOTHING, unbuilt: misnamed }]);
}
