import * as z from "zod";
import { API_VERSION, jsonShape } from "../../policy/module/shapes.ts";
import { releaseShape } from "../../policy/profile.ts";
import { ACTIONS } from "../../primitives/diagnostic.ts";
import { isObject, type JsonObject } from "../../primitives/json.ts";

const object = z.custom<JsonObject>(isObject, "give an object");
/** The name of one of `objects`, or an object itself. */
const reference = z.union([z.string(), object], "give an object, or the name of one");
/** New values by field path. Null removes the field. */
const changes = z.record(z.string(), jsonShape());

const expectation = z.strictObject({
  rule: z.string(),
  path: z.string().optional(),
  action: z.enum(ACTIONS).optional(),
  message: z.string().optional(),
});

/** `rule`, or `rule at path`, where `.` is the whole object. */
const shortExpectation = z.string().transform((text): Expectation => {
  const [, rule = text, path] = /^(\S+) +at +(.+)$/s.exec(text) ?? [];
  return { rule, path: path === "." ? "" : path };
});

const testCase = z.strictObject({
  name: z.string().min(1),
  object: reference.optional(),
  set: changes.optional(),
  repeat: z.record(z.string(), z.int().min(1)).optional(),
  was: changes.optional(),
  with: z.array(reference).optional(),
  facts: z.array(reference).optional(),
  complete: z.boolean().optional(),
  params: changes.optional(),
  kubernetes: releaseShape().optional(),
  expect: z
    .array(z.union([shortExpectation, expectation], "give RULE at PATH, or rule, path, action and message"))
    .default([]),
  skipped: z.array(z.string()).default([]),
});

export const testsShape = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal("PolicyTests"),
  metadata: z.looseObject({ module: z.string() }),
  spec: z.strictObject({
    kubernetes: releaseShape().optional(),
    complete: z.boolean().optional(),
    objects: z.record(z.string(), object).default({}),
    cases: z.array(testCase).min(1),
  }),
});

export type Expectation = z.infer<typeof expectation>;
export type CaseSpec = z.infer<typeof testCase>;
export type TestsSpec = z.infer<typeof testsShape>["spec"];
