import { lazy } from "../../primitives/lazy.ts";
import { type Member, unknownPathsOf } from "../environments/cluster.ts";
import type { Site } from "../environments/deployer.ts";
import { type Expansion, expand, expansionsIn, givesDefault } from "../envsubst.ts";
import type { Build } from "../kustomize/build.ts";
import { VARIABLE } from "../substitution.ts";
import type { Cause } from "../unit.ts";
import { noValueFor } from "../unknowns.ts";
import type { Written } from "../written.ts";
import { settingsIn } from "./settings.ts";

/** What became of one text. */
export interface Substituted {
  readonly text: string;
  /** The variables without a known value that it rests on. */
  readonly unknown: readonly string[];
  readonly unset: readonly string[];
  readonly malformed: string | undefined;
}

/** The variables of one Kustomization. */
export class Variables {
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
