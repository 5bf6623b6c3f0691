import { serverLibrary } from "../../src/cel/library/server.ts";
import { BOOL, DYN, STRING } from "../../src/cel/types.ts";
import type { OpenApi } from "../../src/kubernetes/custom/open-api.ts";
import { declare } from "../../src/kubernetes/custom/rule-types.ts";
import { policyVariables } from "../../src/policy/validating/policy.ts";
import type { Json, JsonObject } from "../../src/primitives/json.ts";
import type { Release } from "../../src/primitives/release.ts";
import { Expressions, type Name, namesFrom } from "./expressions.ts";
import type { Mutant } from "./mutate.ts";
import type { Random } from "./random.ts";

/** A schema, and a value that it allows. */
type Sample = readonly [schema: OpenApi, value: Json];

const SCALARS: readonly Sample[] = [
  [{ type: "integer" }, 3],
  [{ type: "number" }, 2],
  [{ type: "boolean" }, true],
  [{ type: "string", enum: ["a", "Slow"] }, "a"],
  [{ type: "string", format: "duration" }, "90m"],
  [{ type: "string", format: "date" }, "2024-02-29"],
  [{ type: "string", format: "date-time" }, "2024-02-29T23:30:00+02:00"],
  [{ type: "string", format: "byte", maxLength: 40 }, "YWJj"],
  [{ "x-kubernetes-int-or-string": true, maxLength: 15 }, "1Gi"],
  [{ "x-kubernetes-int-or-string": true }, 7],
];

function definitionOf(spec: OpenApi): JsonObject {
  const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "samples.generated.example" },
    spec: {
      group: "generated.example",
      scope: "Namespaced",
      names: { kind: "Sample", plural: "samples" },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

const OBJECT_FIELDS: readonly Name[] = ["object.spec.a", "object.spec.b", "object.metadata.name"].map((name) => [
  name,
  DYN,
]);

/** Writes CRDs and admission policies around generated expressions. */
export class Definitions {
  private readonly random: Random;
  private readonly expressions: Expressions;

  constructor(random: Random, release: Release) {
    this.random = random;
    this.expressions = new Expressions(random, serverLibrary(release));
  }

  /** The server takes any type for a variable, and then shows what it inferred by what it lets the variable do. */
  policy(): Mutant {
    const { expressions, random } = this;
    const known = [...policyVariables(false)].filter(([name]) => !name.startsWith("authorizer"));
    const few = known.flatMap(([name, { type }]) => namesFrom(name, type)).filter(() => random.oneIn(12));
    const names = [...OBJECT_FIELDS, ...few];
    const type = expressions.someType(names);
    const variable = expressions.of(type, names, 2);
    const expression = expressions.of(BOOL, [...names, ["variables.v", type], ["variables.v", type]], 2);
    const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }];
    const object = {
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "ValidatingAdmissionPolicy",
      metadata: { name: "generated" },
      spec: {
        matchConstraints: { resourceRules },
        variables: [{ name: "v", expression: variable }],
        validations: [{ expression }],
      },
    };
    return { object, changes: [`v: ${variable}`, expression] };
  }

  /**
   * CRDs that ask three things of one rule: whether it compiles, what it gives, and what it is estimated to cost.
   * The server runs a rule on a default, and counts its cost for each item of a list around it. So the longest list
   * that we accept, and one item more, show whether the two estimates are equal.
   */
  definitions(isAccepted: (object: JsonObject) => boolean): Mutant[] {
    const [schema, value] = this.random.oneIn(4) ? this.sample(2) : this.object(3);
    const names = namesFrom("self", declare({ name: "spec", schema })?.type ?? DYN);
    const rule = this.expressions.of(BOOL, names, 2 + this.random.below(2));
    const ruled = (validation: JsonObject): OpenApi => ({ ...schema, "x-kubernetes-validations": [validation] });
    const mutant = (spec: OpenApi, what: string): Mutant => ({
      object: definitionOf(spec),
      changes: [what, JSON.stringify(schema)],
    });
    const repeated = (maxItems: number): Mutant =>
      mutant({ type: "array", maxItems, items: ruled({ rule }) }, `${maxItems} times ${rule}`);
    const messageExpression = this.expressions.of(STRING, names, 2);
    const message = mutant(ruled({ rule: "true", messageExpression }), `message ${messageExpression}`);
    if (!isAccepted(repeated(1).object)) return [message, repeated(1)];

    let [fits, exceeds] = [1, 2 ** 24];
    while (exceeds - fits > 1) {
      const middle = (fits + exceeds) >> 1;
      if (isAccepted(repeated(middle).object)) fits = middle;
      else exceeds = middle;
    }
    const outcomes = [rule, `!${rule}`].map((source) =>
      mutant({ ...ruled({ rule: source }), default: value }, `${source} of ${JSON.stringify(value)}`),
    );
    return [message, repeated(fits), repeated(exceeds), ...outcomes];
  }

  private bound(keyword: string, least: number): OpenApi {
    return this.random.oneIn(8) ? {} : { [keyword]: least + this.random.below(40) };
  }

  private sample(depth: number): Sample {
    const { random } = this;
    if (depth > 0 && random.oneIn(2)) {
      if (random.oneIn(3)) return this.object(depth);
      const [member, value] = this.sample(depth - 1);
      return random.oneIn(3)
        ? [{ type: "object", additionalProperties: member, ...this.bound("maxProperties", 1) }, { a: value }]
        : [{ type: "array", items: member, ...this.bound("maxItems", 2) }, [value, value]];
    }
    const text = random.pick(["a", "a,b", "1Gi", "10.0.0.1", "7"]);
    return random.oneIn(2) ? random.pick(SCALARS) : [{ type: "string", ...this.bound("maxLength", 8) }, text];
  }

  private object(depth: number): Sample {
    const fields = ["a", "bb", "c"]
      .slice(this.random.below(2))
      .map((name) => [name, ...this.sample(depth - 1)] as const);
    const required = fields.map(([name]) => name).filter(() => this.random.oneIn(2));
    const present = fields.filter(([name]) => required.includes(name) || !this.random.oneIn(6));
    return [
      { type: "object", required, properties: Object.fromEntries(fields.map(([name, schema]) => [name, schema])) },
      Object.fromEntries(present.map(([name, , value]) => [name, value])),
    ];
  }
}
