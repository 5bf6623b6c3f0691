import type { Budget } from "../../cel/budget.ts";
import { CompileError } from "../../cel/errors.ts";
import { Program } from "../../cel/program.ts";
import { BOOL, STRING, type Type } from "../../cel/types.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { type FieldPath, parsePath } from "../../primitives/field-path.ts";
import {
  isObject,
  type Json,
  type JsonObject,
  objectOrEmpty,
  objectsIn,
  stringOrEmpty,
} from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import { quote } from "../../primitives/wording.ts";
import { derived } from "../codes.ts";
import { ruleTypeOf } from "./cel-view.ts";
import { decodeValue } from "./decode.ts";
import { SchemaNode } from "./node.ts";
import { isEmbedded, memberSchema, type OpenApi, RESOURCE_FIELDS, subschemasOf } from "./open-api.ts";
import { valueProblems } from "./resource.ts";
import { ruleEnvironment, rulesOf } from "./rules.ts";
import { structureProblems } from "./structure.ts";

/** Where in a resource a schema applies. */
interface Place {
  readonly path: FieldPath;
  readonly isRoot: boolean;
  /** A value here can be paired with the one that it replaces. */
  readonly hasHistory: boolean;
  /** It is in the resource's own apiVersion, kind or metadata. */
  readonly isIdentity: boolean;
}

/** The schema that a path such as `.spec.size` or `.labels['a.b']` leads to. It cannot enter a list. */
function schemaAt(schema: OpenApi, text: string): OpenApi | undefined {
  const path = /^[.[]./.test(text) ? parsePath(text.replace(/\.([^.[\]']+)(?![^[]*'\])/g, "['$1']")) : undefined;
  return path?.reduce<OpenApi | undefined>(
    (owner, step) => (owner && typeof step === "string" ? memberSchema(owner, step) : undefined),
    schema,
  );
}

/** Checks the defaults and the rules of a schema that is known to be structural. */
class SchemaChecker {
  readonly problems: Diagnostic[] = [];
  private readonly release: Release;
  private readonly budget: Budget;

  constructor(release: Release, budget: Budget) {
    this.release = release;
    this.budget = budget;
  }

  visit(schema: OpenApi, place: Place): void {
    if (schema.default !== undefined) this.checkDefault(schema.default, schema, place);
    for (const [index, rule] of rulesOf(schema).entries()) {
      this.checkRule(rule, schema, { ...place, path: [...place.path, "x-kubernetes-validations", index] });
    }
    for (const [steps, below] of subschemasOf(schema)) {
      this.visit(below, {
        path: [...place.path, ...steps],
        isRoot: false,
        hasHistory: place.hasHistory && (steps[0] !== "items" || schema["x-kubernetes-list-type"] === "map"),
        isIdentity: place.isIdentity || (place.isRoot && RESOURCE_FIELDS.includes(steps[1] ?? "")),
      });
    }
  }

  private checkDefault(value: Json, schema: OpenApi, { path, isIdentity }: Place): void {
    const [rule, at] = [derived("schema-default"), [...path, "default"]] as const;
    if (isIdentity) {
      this.problems.push({
        rule,
        path: at,
        message: "apiVersion, kind and metadata have no defaults.",
        fix: "Remove it.",
      });
      return;
    }
    // The server does not check the defaults of a map's values.
    if (path.includes("additionalProperties")) return;
    const unknown = decodeValue(value, schema, this.release).problems;
    for (const problem of [...unknown, ...valueProblems(new SchemaNode(value, schema), this.release, this.budget)]) {
      const message = `The default does not fit its schema. ${problem.message}`;
      this.problems.push({ rule, path: [...at, ...problem.path], message, fix: problem.fix });
    }
  }

  private checkRule(rule: JsonObject, schema: OpenApi, { path, isRoot, hasHistory }: Place): void {
    const report = (field: string, message: string, fix: string): void => {
      this.problems.push({ rule: derived("expression"), path: [...path, field], message, fix });
    };
    const self = ruleTypeOf(schema, isRoot || isEmbedded(schema));
    const compile = (field: string, expected: Type): Program<never> | undefined => {
      try {
        const environment = ruleEnvironment(this.release, self, rule.optionalOldSelf === true);
        const program = new Program(stringOrEmpty(rule[field]), environment);
        program.check(expected);
        return program;
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        report(field, error.message, "Correct the expression.");
        return undefined;
      }
    };
    if (!self) report("rule", "A rule cannot read a value of no fixed type.", "Give the schema a type.");
    const usesOld = compile("rule", BOOL)?.references.has("oldSelf");
    if (rule.messageExpression !== undefined) compile("messageExpression", STRING);
    if (usesOld && !hasHistory) {
      const fix = "Move the rule up to the list, or give the list the type map.";
      report("rule", "The items of this list cannot be paired with old ones, so there is no oldSelf.", fix);
    }
    if (usesOld === false && rule.optionalOldSelf !== undefined) {
      report("optionalOldSelf", "The rule does not use oldSelf.", "Remove optionalOldSelf.");
    }
    if (typeof rule.fieldPath === "string" && !schemaAt(schema, rule.fieldPath)) {
      report("fieldPath", `The schema has no field at ${quote(rule.fieldPath)}.`, "Write a path such as .size.");
    }
  }
}

function* selectableFieldProblems(version: JsonObject, schema: OpenApi, at: FieldPath): Generator<Diagnostic> {
  for (const [index, { jsonPath }] of objectsIn(version.selectableFields).entries()) {
    const text = stringOrEmpty(jsonPath);
    const type = /\[|^\.metadata(\.|$)/.test(text) ? undefined : schemaAt(schema, text)?.type;
    if (type === "string" || type === "integer" || type === "boolean") continue;
    yield {
      rule: derived("selectable-field"),
      path: [...at, "selectableFields", index, "jsonPath"],
      message: `${quote(text)} is not a string, an integer or a boolean of the schema, outside metadata and lists.`,
      fix: "Write a path such as .spec.color.",
    };
  }
}

/** What the server refuses in the schemas of a CustomResourceDefinition, beyond single keywords. */
export function definitionProblems(crd: JsonObject, release: Release, budget: Budget): Diagnostic[] {
  return objectsIn(objectOrEmpty(crd.spec).versions).flatMap((version, index) => {
    const schema = objectOrEmpty(version.schema).openAPIV3Schema;
    if (!isObject(schema)) return [];
    const at = ["spec", "versions", index];
    const path = [...at, "schema", "openAPIV3Schema"];
    const flaws = structureProblems(schema, path);
    if (flaws.length > 0) return flaws;
    const checker = new SchemaChecker(release, budget);
    checker.visit(schema, { path, isRoot: true, hasHistory: true, isIdentity: false });
    return [...checker.problems, ...selectableFieldProblems(version, schema, at)];
  });
}
