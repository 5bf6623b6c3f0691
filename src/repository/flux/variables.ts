import type { Unknown } from "../../engine/unknowns.ts";
import { labelsOf, metadataOf } from "../../kubernetes/identity.ts";
import { type FieldPath, textsIn } from "../../primitives/field-path.ts";
import { objectOrEmpty } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { type Member, unknownPathsOf } from "../environments/cluster.ts";
import type { Site } from "../environments/deployer.ts";
import { type Expansion, expand, expansionsIn, givesDefault } from "../envsubst.ts";
import { type Build, type Built, withGivenVariables } from "../kustomize/build.ts";
import { VARIABLE } from "../substitution.ts";
import {
  type Cause,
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
import { noValueFor } from "../unknowns.ts";
import type { Written } from "../written.ts";
import { settingsIn } from "./settings.ts";

const OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute";
const NAME = /^[A-Za-z_]\w*$/;

/** What became of one text. */
interface Substituted {
  readonly text: string;
  /** The variables without a known value that it rests on. */
  readonly unknown: readonly string[];
  readonly unset: readonly string[];
  readonly malformed: string | undefined;
}

/** The variables of one Kustomization. */
class Variables {
  /** One that is there with no value is unknown. */
  readonly values = new Map<string, Written | undefined>();
  /** Reports quote the line of a finding, which must not be that of a Secret. */
  readonly secret = new Set<string>();
  /** A source could not be read, so any other variable may be set too. */
  isOpen = false;
  /** All such sources are optional, so the defaults are meant to be used. */
  private defaultsCount = true;
  private readonly given: Site["settings"]["variables"];

  constructor(member: Member, site: Site, { objects }: Build) {
    const postBuild = member.written.at("spec", "postBuild");
    const [own, unknown] = [lazy(() => objects.map(({ text, reread }) => reread(text))), unknownPathsOf(member)];
    this.given = site.settings.variables;
    for (const entry of postBuild.at("substituteFrom").items) {
      const entries = settingsIn(entry, member, site, own);
      this.isOpen ||= !entries;
      this.defaultsCount &&= entries !== undefined || entry.at("optional").isTrue;
      for (const [name, value] of entries ?? []) {
        this.values.set(name, value?.text.match(VARIABLE) ? undefined : value);
        if (entry.at("kind").text === "Secret") this.secret.add(name);
      }
    }
    for (const [name, value] of postBuild.at("substitute").entries)
      this.values.set(name, unknown.includes(`spec postBuild substitute ${name}`) ? undefined : value);
  }

  substitute(written: string): Substituted {
    const [unknown, unset]: [string[], string[]] = [[], []];
    const lookUp = (expansion: Expansion): string | undefined => {
      const { name } = expansion;
      const value = this.values.get(name)?.text.replaceAll("\n", "") ?? this.given.get(name);
      if (value !== undefined) return value;
      const hasDefault = givesDefault(expansion) && expansion.args.length > 0;
      const isUnknown = this.values.has(name) || (this.isOpen && !(hasDefault && this.defaultsCount));
      if (isUnknown) unknown.push(name);
      else if (!givesDefault(expansion)) unset.push(name);
      // A default stands in for what is unknown, and leaves less to skip than a placeholder.
      return isUnknown && !hasDefault ? undefined : "";
    };
    let [text, from, malformed] = ["", 0, undefined as string | undefined];
    for (const each of expansionsIn(written)) {
      const isMalformed = "mark" in each ? each.mark === "malformed" : each.operator === "-";
      if (isMalformed) malformed ??= /^[^}\n]*\}?/.exec(written.slice(each.start))?.[0];
      const replacement = "mark" in each ? "$" : (expand(each, lookUp) ?? `\${${each.name}}`);
      text += written.slice(from, each.start) + (isMalformed ? written.slice(each.start, each.end) : replacement);
      from = each.end;
    }
    return { text: text + written.slice(from), unknown, unset, malformed };
  }

  causeOf(name: string): Cause {
    return this.values.has(name)
      ? { reason: "redacted", message: `The value of \${${name}} is secret, or still to come. Give one with --var.` }
      : noValueFor(name);
  }
}

function substituteIn({ text, object, reread }: Built, variables: Variables): Rendering {
  const isOptedOut = [labelsOf(object.object), objectOrEmpty(metadataOf(object.object).annotations)].some(
    (each) => each[OPT_OUT] === "disabled",
  );
  if (isOptedOut || !text.includes("$")) return { ...NOTHING, units: [{ ...reread(text), placeholders: "none" }] };

  const whole = variables.substitute(text);
  const unit = reread(whole.text);
  const fields = [...textsIn(object.object)]
    .filter((field) => field.text.includes("${"))
    .map((field) => ({ ...field, result: variables.substitute(field.text) }));
  const afterwards = (path: FieldPath): FieldPath =>
    path.map((step) => (typeof step === "string" ? variables.substitute(step).text : step));
  const unknowns = fields.flatMap(
    ({
      path,
      atKey,
      result: {
        unknown: [name],
      },
    }): Unknown[] => (name === undefined ? [] : [{ path: afterwards(path), atKey, ...variables.causeOf(name) }]),
  );
  const identity = identityOf(objectsOf([unit])[0] ?? object.object);
  const unbuilt = fields.flatMap(({ path, atKey, result: { malformed, unset } }) => {
    if (!malformed && unset.length === 0) return [];
    const [place, [name = ""]] = [object.at(...path).place(atKey), unset];
    const ways =
      "Write $${ for a plain ${, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled.";
    const problem = malformed
      ? {
          rule: "flux/substitution",
          message: `Flux cannot read ${quote(malformed)}, so it applies nothing of this Kustomization.`,
          fix: ways,
        }
      : ({
          rule: "flux/unset-variable",
          action: "warn",
          message: `Nothing sets \${${name}}, so Flux leaves it empty or, in strict mode, fails.${didYouMean(name, variables.values.keys())}`,
          fix: `Set it, or give it a default. ${ways}`,
        } as const);
    return { ...diagnosticAt(place, problem), identity };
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
