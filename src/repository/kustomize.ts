import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import type { Kustomization, Kustomizations } from "./kustomization.ts";
import { type Outcome, runProgram } from "./programs.ts";
import { foldersUpToRepository, isInside, type Tree } from "./tree.ts";

const RENDERERS = [
  ["kustomize", "build"],
  ["kubectl", "kustomize"],
] as const;
/** In case a remote base is hidden where it was not looked for. */
const NO_GIT = { GIT_ALLOW_PROTOCOL: "none" };

export const ORIGIN_ANNOTATION = "config.kubernetes.io/origin";

export type Rendering =
  /** `nameOf` turns the path in an origin annotation into the name of a file. */
  | { readonly text: string; nameOf(origin: string): string }
  | { readonly reason: "needs-network" | "needs-rendering" | "does-not-build"; readonly message: string };

async function build(folder: string, flags: readonly string[]): Promise<Outcome | undefined> {
  for (const [program, verb] of RENDERERS) {
    const outcome = await runProgram(program, [verb, folder, ...flags], NO_GIT);
    if ("output" in outcome || !outcome.isMissing) return outcome;
  }
  return undefined;
}

/** Flux lets a kustomization read files above its folder. That is only safe while they are all in the repository. */
function needsLooseLoading(root: Kustomization, closure: readonly Kustomization[], tree: Tree): boolean {
  const files = closure.flatMap(({ folder, references }) =>
    references.filter(({ name }) => tree.typeOf(name) === "file").map(({ name }) => ({ folder, name })),
  );
  if (files.every(({ folder, name }) => isInside(folder, name))) return false;
  const top = realpathSync(tree.locate(foldersUpToRepository(root.folder).at(-1) ?? "."));
  const hasPlugins = closure.some(({ manifest }) => manifest?.object.transformers ?? manifest?.object.generators);
  return !hasPlugins && files.every(({ name }) => isInside(top, realpathSync(tree.locate(name))));
}

/** Renders a root with the user's kustomize or kubectl. Plugins, functions and Helm stay off. */
export async function render(root: Kustomization, all: Kustomizations, tree: Tree): Promise<Rendering> {
  const closure = all.closureOf(root);
  const remote = all.remoteIn(closure);
  if (remote)
    return {
      reason: "needs-network",
      message: `${root.folder} needs ${remote}. Pipe in the output of kustomize build.`,
    };

  // Only the outermost kustomization can ask for origins, so the root is wrapped in one that does.
  const wrapper = realpathSync(mkdtempSync(join(tmpdir(), "kubeverdict-")));
  try {
    const real = realpathSync(tree.locate(root.folder));
    const content = { resources: [relative(wrapper, real)], buildMetadata: ["originAnnotations"] };
    writeFileSync(join(wrapper, "kustomization.yaml"), JSON.stringify(content));
    const flags = needsLooseLoading(root, closure, tree) ? ["--load-restrictor=LoadRestrictionsNone"] : [];
    const wrapped = await build(wrapper, flags);
    // An old release has no origins, and the message of a failure should not be about the wrapper.
    const outcome = wrapped && "failure" in wrapped ? await build(real, flags) : wrapped;
    if (!outcome)
      return { reason: "needs-rendering", message: "A kustomization needs kustomize or kubectl on the PATH." };
    if ("failure" in outcome)
      return {
        reason: "does-not-build",
        message: `${root.folder} does not build: ${outcome.failure.replaceAll(real, root.folder)}`,
      };
    return { text: outcome.output, nameOf: (origin) => join(root.folder, relative(real, join(wrapper, origin))) };
  } finally {
    rmSync(wrapper, { recursive: true });
  }
}
