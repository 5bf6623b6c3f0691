import * as z from "zod";
import type { Manifest } from "../manifest/manifest.ts";
import { ACTIONS } from "../primitives/diagnostic.ts";
import { lazy } from "../primitives/lazy.ts";
import { parseRelease } from "../primitives/release.ts";
import { parseDate, parseTimestamp } from "../primitives/timestamp.ts";
import { type Parsed, parseWith, within } from "./errors.ts";
import type { PolicyModule } from "./module/module.ts";
import { API_VERSION, jsonShape, nameShape } from "./module/shapes.ts";
import { labelSelectorShape } from "./validating/shapes.ts";

export const releaseShape = (): z.ZodString =>
  z.string().refine((text) => parseRelease(text) !== undefined, 'write a release such as "1.33"');

export const profileShapes = lazy(() => {
  const text = z.string().min(1);
  const setting = z.enum([...ACTIONS, "ignore"]);

  const params = z.record(z.string(), jsonShape());

  const override = z
    .strictObject({
      namespaces: z.array(text).min(1).optional(),
      namespaceSelector: labelSelectorShape().optional(),
      rules: z.array(text).min(1).optional(),
      action: setting.optional(),
      params: params.optional(),
    })
    .refine((each) => each.namespaces || each.namespaceSelector, "give namespaces or a namespaceSelector")
    .refine((each) => each.action ?? each.params, "give an action or params")
    .refine((each) => !(each.rules && each.params), "params hold for a whole module, so leave out rules");

  const use = z.strictObject({
    use: text,
    action: z.enum(ACTIONS).optional(),
    params: params.optional(),
    rules: z.record(z.string(), setting).optional(),
    overrides: z.array(override).optional(),
    mirrorFacts: z.boolean().optional(),
  });

  const exception = z.strictObject({
    rule: text,
    match: z.strictObject({ namespace: text, kind: text, name: text }).partial().optional(),
    reason: z.string().trim().min(1, "say why"),
    expires: z
      .string()
      .refine((date) => (parseDate(date) ?? parseTimestamp(date)) !== undefined, "write a date such as 2030-03-01"),
  });

  const strictness = z
    .strictObject({ oldViolations: z.boolean(), controllers: z.boolean(), catalogs: z.boolean() })
    .partial();

  const spec = z.strictObject({
    extends: text.optional(),
    kubernetes: releaseShape().optional(),
    modules: z.array(use),
    exceptions: z.array(exception).optional(),
    strict: strictness.optional(),
    trustedControllers: z.array(text).optional(),
  });

  const profile = z.strictObject({
    apiVersion: z.literal(API_VERSION),
    kind: z.literal("Profile"),
    metadata: z.looseObject({ name: nameShape() }),
    spec: spec
      .partial({ modules: true })
      .refine((each) => each.modules ?? each.extends, { path: ["modules"], error: "list them, or give extends" }),
  });

  return { setting, override, use, exception, strictness, spec, profile };
});

/** An exception of a repository. It never reaches a cluster, so it may last, and may speak of files. */
export const localExceptionShape = lazy(() => {
  const [{ exception }, text] = [profileShapes(), z.string().min(1).optional()];
  const match = exception.shape.match.unwrap().extend({ container: text, file: text, environment: text });
  return exception.partial({ expires: true }).extend({ match: match.optional() });
});

type Specs = Parsed<typeof profileShapes>;

export type ProfileSpec = Specs["spec"];
export type ModuleUse = Specs["use"];
export type Override = Specs["override"];
export type ExceptionSpec = Specs["exception"];
/** What a profile makes of a rule's findings. */
export type Setting = Specs["setting"];
/** Turns off the cases in which a denial only warns. */
export type Strictness = Specs["strictness"];

/** A choice of modules, with their parameters and actions. */
export interface Profile {
  readonly name: string;
  readonly spec: ProfileSpec;
  /** Where it is written, if it comes from a file. */
  readonly manifest?: Manifest;
  /** What it extends. Its `spec` then holds all that it inherits. */
  readonly base?: Profile;
  /** These two are there when it comes from the registry. */
  readonly revision?: number;
  readonly pinned?: readonly PolicyModule[] | undefined;
}

const DEFAULT_MODULES = [
  "kubernetes",
  "admission-chain",
  "affinity",
  "crd-models",
  "node-maintenance",
  "runnable",
  "scheduler-config",
  "workload-wiring",
  "scaling-and-eviction",
  "empty-grants",
  "add-on-wiring",
  "literal-content",
  "missing-objects",
];

/** Only facts about what is refused or breaks. Opinions are opt-in. */
export const DEFAULT_PROFILE: Profile = { name: "default", spec: { modules: DEFAULT_MODULES.map((use) => ({ use })) } };

export function loadProfile(manifest: Manifest): Profile {
  const { metadata, spec } = within(manifest, () => parseWith(profileShapes().profile, manifest.object));
  return { name: metadata.name, spec: { ...spec, modules: spec.modules ?? [] }, manifest };
}

/** Cuts `registries@^1.2` into the name and the range, which may be empty. */
export function splitUse(use: string): [name: string, range: string] {
  const [name = ""] = use.split("@", 1);
  return [name.trim(), use.slice(name.length + 1).trim()];
}
