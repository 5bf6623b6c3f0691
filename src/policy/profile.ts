import * as z from "zod";
import { parseRelease, type Release } from "../formats/release.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { parseWith, within } from "./errors.ts";
import { API_VERSION, jsonFormat, nameFormat } from "./module/format.ts";
import { ACTIONS } from "./request.ts";

export const releaseFormat = z
  .string()
  .refine((text) => parseRelease(text) !== undefined, 'write a release such as "1.33"');

const use = z.strictObject({
  use: z.string().min(1),
  action: z.enum(ACTIONS).optional(),
  params: z.record(z.string(), jsonFormat).optional(),
});

const strictness = z.strictObject({ oldViolations: z.boolean(), controllers: z.boolean() }).partial();

const profileFormat = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal("Profile"),
  metadata: z.looseObject({ name: nameFormat }),
  spec: z.strictObject({
    kubernetes: releaseFormat.optional(),
    modules: z.array(use),
    strict: strictness.optional(),
  }),
});

export type ModuleUse = z.infer<typeof use>;
/** Turns off the two cases in which a denial only warns. */
export type Strictness = z.infer<typeof strictness>;

/** A choice of modules, with their parameters and actions. */
export interface Profile {
  readonly name: string;
  readonly release?: Release;
  readonly modules: readonly ModuleUse[];
  readonly strict?: Strictness;
  /** Where it is written; the built-in profile is not. */
  readonly manifest?: Manifest;
}

/** Only facts about what is refused or breaks. Opinions are opt-in. */
export const DEFAULT_PROFILE: Profile = {
  name: "default",
  modules: ["kubernetes", "affinity", "crd-models", "node-maintenance", "runnable", "scheduler-config"].map((use) => ({
    use,
  })),
};

export function loadProfile(manifest: Manifest): Profile {
  const { metadata, spec } = within(manifest, () => parseWith(profileFormat, manifest.object));
  return {
    name: metadata.name,
    release: parseRelease(spec.kubernetes ?? ""),
    modules: spec.modules,
    strict: spec.strict,
    manifest,
  };
}
