import { mutationLibrary } from "../../cel/library/server.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { Release } from "../../primitives/release.ts";
import { digestOf } from "../digest.ts";
import type { Imported, Intake } from "../importers/importer.ts";
import { unlessBlocked } from "../importers/unrunnable.ts";
import { PolicyCompiler, serverDialect } from "../validating/compile.ts";
import { readAdmissionObject } from "../validating/load.ts";
import { mutationType } from "../validating/server-check.ts";
import { compileMutations, type MutatingPolicy } from "./policy.ts";
import { mutatingShapes } from "./shapes.ts";

/** The first release with a MutatingAdmissionPolicy. An older target cannot say which functions exist. */
const FIRST: Release = 32;

export function importMutatingAdmissionPolicy(
  document: Manifest,
  { companions, release, isDeployed }: Intake,
): Partial<Imported> {
  if (isDeployed && companions.length === 0) return {};
  const { metadata, spec } = readAdmissionObject(document, mutatingShapes().policy);
  const { name } = metadata;
  const bindings = companions.map((binding) => readAdmissionObject(binding, mutatingShapes().binding).spec);
  const library = mutationLibrary(release < FIRST ? Infinity : release);
  const dialect = { ...serverDialect(release, Boolean(spec.paramKind)), library };
  const compiler = new PolicyCompiler(spec, dialect, { objectType: mutationType });
  const policy: MutatingPolicy = {
    name,
    spec,
    document,
    digest: digestOf({ name, spec, bindings }),
    bindings: bindings.map(({ matchResources, paramRef }) => ({ action: "deny", matchResources, paramRef })),
    conditions: compiler.conditions,
    mutations: compileMutations(name, spec, compiler),
  };
  return unlessBlocked(policy, compiler.blocked?.obstacle);
}
