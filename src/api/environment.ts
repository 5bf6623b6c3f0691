import type { Context } from "hono";
import { Source } from "../manifest/source.ts";
import { BUILT_IN_MODULES } from "../policy/built-in.ts";
import { Bundle } from "../policy/bundle.ts";
import { PolicyError } from "../policy/errors.ts";
import { RecentCache } from "../primitives/lazy.ts";
import { Problem } from "./problem.ts";

export interface Bindings {
  readonly REGISTRY: DurableObjectNamespace;
  readonly CLUSTERS: DurableObjectNamespace;
  readonly KUBEVERDICT_ADMIN_TOKEN?: string | null;
  /** `true` lets anonymous callers evaluate. */
  readonly KUBEVERDICT_PUBLIC?: string | boolean | null;
  /** Policies as YAML, which join the default profile. A Profile among them replaces it. */
  readonly KUBEVERDICT_POLICY?: string | null;
}

export interface AppEnvironment {
  readonly Bindings: Bindings;
}

export type RequestContext = Context<AppEnvironment>;

const bundles = new RecentCache<Bundle>(1);

export function configuredBundle({ KUBEVERDICT_POLICY: text }: Bindings): Bundle | undefined {
  try {
    return text
      ? bundles.get(text, () => new Bundle([new Source("KUBEVERDICT_POLICY", text)], BUILT_IN_MODULES))
      : undefined;
  } catch (error) {
    throw error instanceof PolicyError ? new Problem(503, `The service is misconfigured. ${error.message}`) : error;
  }
}
