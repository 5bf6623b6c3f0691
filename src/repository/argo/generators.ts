import { selects } from "../../kubernetes/selector.ts";
import { valueAt } from "../../primitives/field-path.ts";
import { canonicalJson, getOwn, type JsonObject } from "../../primitives/json.ts";
import type { Site } from "../environments/deployer.ts";
import { diagnosticAt, failed, joined } from "../unit.ts";
import type { Written } from "../written.ts";
import { flattened, fromGit, withValues } from "./git-generator.ts";
import { refused, skipped } from "./sources.ts";
import { Halt, type Templates } from "./templates.ts";

export const MOST_APPLICATIONS = 5000;

export function tooMany(at: Written): Halt {
  const message = `This gives more than ${MOST_APPLICATIONS} Applications, so none was rendered.`;
  const warning = diagnosticAt(at, { rule: "argo/too-many", action: "warn", message, fix: "Narrow the generators." });
  return new Halt(joined([failed([warning]), skipped(at, "needs-rendering", message)]));
}

/** The generators of one ApplicationSet, each of which gives sets of parameters. */
export class Generators {
  private readonly templates: Templates;
  private readonly site: Site;

  constructor(templates: Templates, site: Site) {
    this.templates = templates;
    this.site = site;
  }

  async run(entry: Written): Promise<JsonObject[]> {
    const { selector } = entry.object;
    const sets = await Promise.all(
      entry.entries.filter(([type]) => type !== "selector").map(([type, settings]) => this.ofType(type, settings)),
    );
    return sets.flat().filter((set) => !selector || selects(selector, flattened(set)));
  }

  private async ofType(type: string, settings: Written): Promise<JsonObject[]> {
    if (type === "list") return this.list(settings);
    if (type === "git") return fromGit(settings, this.templates, this.site);
    if (type === "matrix") return this.matrix(settings.at("generators"));
    if (type === "merge") return this.merge(settings);
    throw new Halt(
      skipped(
        settings,
        "needs-rendering",
        `Only Argo CD can run the generator ${type}, which asks a cluster or a service.`,
      ),
    );
  }

  private list(settings: Written): JsonObject[] {
    const elements = settings
      .at("elements")
      .items.map(({ object }) => (this.templates.isGo ? object : flattened(object)));
    return [...elements, ...settings.at("elementsYaml").parsed.items.map(({ object }) => object)];
  }

  /** The second generator may use the parameters of the first. */
  private async matrix(generators: Written): Promise<JsonObject[]> {
    const [first, second, third] = generators.items;
    if (!first || !second || third)
      throw new Halt(refused(generators, "generator", "A matrix takes exactly two generators."));
    const outer = await this.run(first);
    // The values of a git generator are filled in later, from its own parameters too.
    const values = second.at("git", "values");
    const early = values.exists ? second.with({ git: second.at("git").with({ values: undefined }) }) : second;
    const sets: JsonObject[] = [];
    for (const [index, filled] of (await this.templates.fill(early, outer)).entries()) {
      const own = outer[index] ?? {};
      const inner = (await this.run(filled)).map((set) => generators.as(set).mergedWith(generators.as(own)).object);
      sets.push(...(await withValues(inner, values, this.templates)));
      if (sets.length > MOST_APPLICATIONS) throw tooMany(generators);
    }
    return sets;
  }

  /** The first generator gives the sets, and the later ones change those that have the same keys. */
  private async merge(settings: Written): Promise<JsonObject[]> {
    const keys = settings.at("mergeKeys").items.map(({ text }) => text);
    const keyOf = (set: JsonObject): string =>
      canonicalJson(keys.map((key) => getOwn(set, key) ?? valueAt(set, key.split(".")) ?? null));
    const [base = [], ...others] = await Promise.all(settings.at("generators").items.map((each) => this.run(each)));
    const changes = others.map((sets) => new Map(sets.map((set) => [keyOf(set), set])));
    return base.map(
      (set) =>
        changes.reduce((all, each) => all.mergedWith(settings.as(each.get(keyOf(set)))), settings.as(set)).object,
    );
  }
}
