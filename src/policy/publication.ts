import { nameOf } from "../kubernetes/identity.ts";
import { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import { isDnsLabel } from "../primitives/names.ts";
import { parseSemanticVersion } from "../primitives/semantic-version.ts";
import { quote } from "../primitives/wording.ts";
import { BUILT_IN_MODULES } from "./built-in.ts";
import { Bundle } from "./bundle.ts";
import { readAll } from "./errors.ts";
import { isAdmissionPolicy } from "./importers/table.ts";
import type { PolicyModule } from "./module/module.ts";
import { API_VERSION } from "./module/shapes.ts";

export interface Publication {
  readonly module: PolicyModule;
  /** Holds the module and its tests. */
  readonly bundle: Bundle;
}

/** Reads the files of one module. Admission policies alone become a module of that name and version. */
export function readPublication(name: string, version: string, sources: readonly Source[]): Publication {
  if (!isDnsLabel(name))
    throw new InputError(`${quote(name)} cannot name a module. Use lowercase letters, digits and dashes.`);
  // Ranges ignore what follows a plus sign, so two such versions could not be told apart.
  if (!parseSemanticVersion(version) || version.includes("+"))
    throw new InputError(`${quote(version)} is not a version such as 1.0.0.`);
  const objects = readAll(sources).map(({ object }) => object);
  const includes = [...new Set(objects.filter(isAdmissionPolicy).map(nameOf))];
  const head = { apiVersion: API_VERSION, kind: "PolicyModule", metadata: { name, version }, spec: { includes } };
  const needsHead = includes.length > 0 && !objects.some(({ kind }) => kind === "PolicyModule");
  const bundle = new Bundle(
    needsHead ? [...sources, new Source(name, JSON.stringify(head))] : sources,
    BUILT_IN_MODULES,
  );

  const [module, another] = bundle.modules;
  if (!module) throw new InputError("The body holds no PolicyModule and no admission policy.");
  if (another || bundle.profile) throw new InputError("Publish one module at a time, and no Profile with it.");
  if (module.name !== name || module.version !== version) {
    throw new InputError(`The body is ${module.name} ${module.version}, but the path names ${name} ${version}.`);
  }
  const left = includes.find((policy) => !module.policyNames.includes(policy));
  if (left !== undefined) throw new InputError(`The policy ${quote(left)} would be lost. List it under spec.includes.`);
  return { module, bundle };
}
