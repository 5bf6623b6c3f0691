import * as z from "zod";
import { ACTIONS } from "../../primitives/diagnostic.ts";
import type { Json, JsonObject } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import { isDnsLabel } from "../../primitives/names.ts";
import { parseSemanticVersion } from "../../primitives/semantic-version.ts";
import type { Parsed } from "../errors.ts";
import { OPERATIONS } from "../request.ts";

export const API_VERSION = "kubeverdict/v1";

export const nameShape = (): z.ZodString => z.string().refine(isDnsLabel, "use lowercase letters, digits and dashes");
export const jsonShape = (): z.ZodType<Json> => z.custom<Json>((value) => value !== undefined);

/** Built on first use, since a run with only built-in modules needs none. */
export const moduleShapes = lazy(() => {
  const text = z.string().min(1);
  const names = z.array(text).min(1);
  const oneOrMore = z.union([text, names], "give a string or a list of strings");
  const size = z.int().min(0);
  const variables = z.record(z.string(), text);

  const openApi = z.record(z.string(), jsonShape());

  const constraint = z
    .strictObject({
      required: z.literal(true),
      forbidden: z.literal(true),
      immutable: z.literal(true),
      immutableExcept: names,
      enum: z.array(z.union([z.string(), z.number(), z.boolean()])).min(1),
      min: z.number(),
      max: z.number(),
      minSize: size,
      maxSize: size,
      format: text,
      keyFormat: text,
      pattern: text,
      parses: z.literal(true),
      schema: openApi,
      unique: z.union([z.literal(true), text, names], "give true, a field or a list of fields"),
      exactlyOne: names,
      atMostOne: names,
      atLeastOne: names,
    })
    .partial();

  const mend = z
    .strictObject({
      when: text,
      move: z.record(z.string(), text),
      set: z.record(z.string(), jsonShape()),
      remove: oneOrMore,
      safe: z.boolean(),
    })
    .partial();

  const check = z
    .strictObject({
      each: oneOrMore,
      kubernetes: text,
      variables,
      when: text,
      require: text,
      uniqueBy: text,
      at: text,
      fields: z.record(z.string(), constraint),
      message: text,
      fix: text,
      mend,
    })
    .partial();

  const rule = check.omit({ uniqueBy: true }).extend({
    name: nameShape(),
    each: oneOrMore,
    reason: text.optional(),
    needs: oneOrMore.optional(),
    yieldsTo: text.regex(/^[^/]+\/[^/]+$/, "write it as module/rule").optional(),
    action: z.enum(ACTIONS).optional(),
    operations: z.array(z.enum(OPERATIONS)).min(1).optional(),
    subresources: names.optional(),
    parse: z.union([z.literal(true), z.strictObject({ matching: text })], "give true, or matching").optional(),
    checks: z.array(check).min(1).optional(),
  });

  const fact = z.strictObject({
    kind: oneOrMore,
    namespace: nameShape().optional(),
    includeRequest: z.boolean().optional(),
    optional: z.boolean().optional(),
  });

  const embedding = z.strictObject({ kind: text, at: text, type: text.optional(), verbatim: z.boolean().optional() });

  const creation = z.strictObject({
    by: oneOrMore,
    kind: oneOrMore.optional(),
    when: text.optional(),
    names: text.optional(),
    keys: text.optional(),
    inAnyNamespace: z.boolean().optional(),
  });

  const moduleSpec = z.strictObject({
    description: z.string().optional(),
    extends: text.optional(),
    includes: names.optional(),
    params: z.record(z.string(), openApi).optional(),
    facts: z.record(z.string(), fact).optional(),
    embeds: z.array(embedding).optional(),
    creates: z.array(creation).optional(),
    variables: variables.optional(),
    rules: z.array(rule).optional(),
  });

  const module = z.strictObject({
    apiVersion: z.literal(API_VERSION),
    kind: z.literal("PolicyModule"),
    metadata: z.looseObject({
      name: nameShape(),
      version: z.string("write a version such as 1.0.0").refine(parseSemanticVersion, "write a version such as 1.0.0"),
    }),
    spec: moduleSpec,
  });

  /** More rules for a module that is too large for one file. */
  const rules = z.strictObject({
    apiVersion: z.literal(API_VERSION),
    kind: z.literal("PolicyRules"),
    metadata: z.looseObject({ module: nameShape() }),
    spec: z.strictObject({ rules: z.array(rule) }),
  });

  return { constraint, fact, embedding, creation, mend, check, rule, moduleSpec, module, rules };
});

type Specs = Parsed<typeof moduleShapes>;

export type ConstraintSpec = Specs["constraint"];
export type FactSpec = Specs["fact"];
export type EmbeddingSpec = Specs["embedding"];
export type MendSpec = Specs["mend"];
export type CreationSpec = Specs["creation"];
export type CheckSpec = Specs["check"];
export type RuleSpec = Specs["rule"];

/** What a module writes to ask for one thing. */
export type Keyword = keyof ConstraintSpec | "require" | "uniqueBy";

/** The least thing that can fail: a keyword in one of a rule's checks, and for a constraint its field. */
export interface CheckId {
  /** `module/rule` */
  readonly rule: string;
  /** Among the rule's checks, its own included. */
  readonly index: number;
  readonly field?: string | undefined;
  readonly keyword: Keyword;
}

/** The admission policies that a module includes, with their parameters. */
export interface IncludedPolicies {
  readonly policies: readonly JsonObject[];
  /** And whatever else serves them, such as exceptions and templates. */
  readonly bindings: readonly JsonObject[];
  readonly support: readonly JsonObject[];
}

/** A module with all its files and its base joined: plain data, which is what its digest covers. */
export interface ModuleContent extends Omit<Specs["moduleSpec"], "extends" | "includes" | "rules"> {
  readonly name: string;
  readonly version: string;
  readonly rules: readonly RuleSpec[];
  readonly admission?: IncludedPolicies;
}
