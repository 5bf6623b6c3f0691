import { knownType } from "../../kubernetes/built-in-types.ts";
import { celTypeOf } from "../../kubernetes/cel-types.ts";
import type { Definition } from "../../kubernetes/custom/definition.ts";
import { groupKindOf } from "../../kubernetes/identity.ts";
import { ANY, type Schema } from "../../kubernetes/schema.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { nearest, SLIP } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { Flaw } from "../errors.ts";
import { listed } from "../module/check.ts";
import { factsOf, WORKLOAD } from "../module/facts.ts";
import { paramsType } from "../module/params.ts";
import type { Declared } from "../module/scope.ts";
import type { ModuleContent, RuleSpec } from "../module/shapes.ts";
import { followPattern, parseTarget, type Target, typesOf } from "../module/target.ts";
import { isWholeObject, verifyRuleOn, verifyVariables } from "../module/verify.ts";
import { resourcesWith } from "./resources.ts";
import { schemaOfDefinition, unionOf } from "./schemas.ts";

type Report = (typo: Flaw) => void;

/** Looks through a verified module again, with the types of its facts and of the custom kinds at hand. */
export class ModuleSearch {
  private readonly content: ModuleContent;
  private readonly definitions: ReadonlyMap<string, Definition>;

  /** `definitions` are by their groups and kinds. */
  constructor(content: ModuleContent, definitions: ReadonlyMap<string, Definition>) {
    this.content = content;
    this.definitions = definitions;
  }

  /** Searches the facts and variables, and gives them with their types. */
  head(report: Report): Declared {
    const facts = Object.entries(this.content.facts ?? {}).map(([name, { kind }]) => {
      const at = ["spec", "facts", name, "kind"];
      const schemas =
        kind === WORKLOAD
          ? [knownType("core/v1/Pod")]
          : listed(kind).map((each) => this.schemaOf(parseTarget(each, at), at, report));
      return [`facts.${name}`, { type: factsOf(celTypeOf(unionOf(schemas))), read: () => null }] as const;
    });
    const context = { declared: new Map(facts), types: { params: paramsType(this.content) }, self: undefined, report };
    return verifyVariables(this.content.variables, ["spec", "variables"], context);
  }

  /** A rule for several kinds may read a field that only one of them has. */
  rule(rule: RuleSpec, at: FieldPath, declared: Declared, report: Report): void {
    const eachAt = [...at, "each"];
    try {
      const targets = listed(rule.each).map((text) => {
        const target = parseTarget(text, eachAt);
        const root = this.schemaOf(target, eachAt, report);
        const object = typesOf(target, eachAt).every(isWholeObject) ? root : ANY;
        return { object, self: followPattern(root, target.path, eachAt) ?? ANY };
      });
      const types = {
        params: paramsType(this.content),
        object: celTypeOf(unionOf(targets.map(({ object }) => object))),
      };
      const self = unionOf(targets.map((target) => target.self));
      verifyRuleOn(rule, at, { declared, types, self: rule.parse || self === ANY ? undefined : self, report });
    } catch (error) {
      if (!(error instanceof Flaw)) throw error;
      report(error);
    }
  }

  private schemaOf(target: Target, at: FieldPath, report: Report): Schema {
    const structs = typesOf(target, at);
    if (structs.length > 0 || target.group === undefined) return unionOf(structs);
    const name = `${target.group}/${target.name}`;
    const definition = this.definitions.get(name);
    if (definition) return schemaOfDefinition(definition);
    // Not every CRD of a group need be at hand, so only a near miss counts.
    const meant = nearest(name, resourcesWith(this.definitions.values()).map(groupKindOf), SLIP);
    if (meant) report(new Flaw(`No CRD defines ${quote(name)}. Did you mean ${quote(meant)}?`, at));
    return ANY;
  }
}
