import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { metadataOf, nameOf, namespaceOf } from "../kubernetes/identity.ts";
import { readEmbedded } from "../manifest/embedded.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { keepManifests, Manifest } from "../manifest/manifest.ts";
import { type Position, Source } from "../manifest/source.ts";
import { documentAround } from "../manifest/split.ts";
import type { Span } from "../primitives/diagnostic.ts";
import type { FieldPath } from "../primitives/field-path.ts";
import { isObject, type JsonObject, objectOrEmpty, omit, stringOrEmpty } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";
import { locatorFor } from "./attribution.ts";
import type { Kustomization, Kustomizations } from "./kustomization.ts";
import { faultBehind, lackIn, missingFiles } from "./kustomize-failure.ts";
import { patchesOf } from "./patches.ts";
import { briefly, type Failure, type Outcome, runProgram } from "./programs.ts";
import { resolved, type Variables } from "./substitution.ts";
import { foldersUpToRepository, isInside, type Tree } from "./tree.ts";
import { type Rendering, startOf, type Unbuilt, type Unit } from "./unit.ts";

const RENDERERS = [
  ["kustomize", "build"],
  ["kubectl", "kustomize"],
] as const;
/** In case a remote base is hidden where it was not looked for. */
const NO_GIT = { GIT_ALLOW_PROTOCOL: "none" };

const ORIGIN_ANNOTATION = "config.kubernetes.io/origin";

async function build(folder: string, flags: readonly string[]): Promise<Outcome | undefined> {
  for (const [program, verb] of RENDERERS) {
    const outcome = await runProgram(program, [verb, folder, ...flags], NO_GIT);
    if ("output" in outcome || !outcome.isMissing) return outcome;
  }
  return undefined;
}

/** Flux lets a kustomization read files above its folder. That is only safe while they are all in the repository. */
function loadingOf(root: Kustomization, closure: readonly Kustomization[], tree: Tree): "strict" | "loose" | "unsafe" {
  const real = (name: string): string => realpathSync(tree.locate(name));
  const files = closure.flatMap(({ folder, references }) =>
    references.filter(({ name }) => tree.typeOf(name) === "file").map(({ name }) => ({ folder, name })),
  );
  if (files.every(({ folder, name }) => isInside(real(folder), real(name)))) return "strict";
  const top = real(foldersUpToRepository(root.folder).at(-1) ?? ".");
  const hasPlugins = closure.some(({ manifest }) => manifest?.object.transformers ?? manifest?.object.generators);
  return !hasPlugins && files.every(({ name }) => isInside(top, real(name))) ? "loose" : "unsafe";
}

function withoutOrigin(object: JsonObject): [object: JsonObject, origin: string | undefined] {
  const { annotations, ...metadata } = metadataOf(object);
  const { path, configuredIn } = objectOrEmpty(
    readEmbedded(stringOrEmpty(objectOrEmpty(annotations)[ORIGIN_ANNOTATION])).document?.value,
  );
  if (!isObject(annotations)) return [object, undefined];
  const rest = omit(annotations, [ORIGIN_ANNOTATION]);
  const origin = stringOrEmpty(path ?? configuredIn) || undefined;
  return [
    { ...object, metadata: Object.keys(rest).length > 0 ? { ...metadata, annotations: rest } : metadata },
    origin,
  ];
}

/** One kustomization that no other includes, as the user's kustomize or kubectl builds it. Plugins and Helm stay off. */
export class KustomizeRoot {
  private readonly root: Kustomization;
  private readonly closure: readonly Kustomization[];
  private readonly tree: Tree;

  constructor(root: Kustomization, all: Kustomizations, tree: Tree) {
    this.root = root;
    this.closure = all.closureOf(root);
    this.tree = tree;
  }

  async render(variables: Variables): Promise<Rendering> {
    const { root, closure, tree } = this;
    if (root.manifest?.object.kind === "Component")
      return this.unbuilt("needs-rendering", "No kustomization here includes this Component.");
    const remote = closure
      .flatMap(({ references }) => references)
      .find(({ isRemote, name }) => isRemote && !tree.typeOf(name));
    if (remote)
      return this.unbuilt(
        "needs-network",
        `${root.folder} needs ${remote.written}. Pipe in the output of kustomize build.`,
      );

    // Only the outermost kustomization can ask for origins, so the root is wrapped in one that does.
    const wrapper = realpathSync(mkdtempSync(join(tmpdir(), "kubeverdict-")));
    try {
      const real = realpathSync(tree.locate(root.folder));
      const content = { resources: [relative(wrapper, real)], buildMetadata: ["originAnnotations"] };
      writeFileSync(join(wrapper, "kustomization.yaml"), JSON.stringify(content));
      const loading = loadingOf(root, closure, tree);
      const flags = loading === "loose" ? ["--load-restrictor=LoadRestrictionsNone"] : [];
      const wrapped = await build(wrapper, flags);
      // An old release has no origins, and the message of a failure should not be about the wrapper.
      const outcome = wrapped && "failure" in wrapped ? await build(real, flags) : wrapped;
      if (!outcome) return this.unbuilt("needs-rendering", "A kustomization needs kustomize or kubectl on the PATH.");
      if ("failure" in outcome) return this.failed(outcome, loading === "unsafe");
      const output = resolved({ source: new Source(root.file, outcome.output) }, variables).source;
      return {
        units: this.unitsOf(output, (origin) => join(root.folder, relative(real, join(wrapper, origin)))),
        unbuilt: [],
      };
    } finally {
      rmSync(wrapper, { recursive: true });
    }
  }

  /** `fileOf` turns the path in an origin annotation into the name of a file. */
  private unitsOf(output: Source, fileOf: (origin: string) => string): Unit[] {
    const { root, closure, tree } = this;
    const layers = { closure, tree, patches: lazy(() => closure.flatMap((layer) => patchesOf(layer, tree))) };
    return keepManifests(output).map((item): Unit => {
      // A variable's value has broken the YAML.
      if ("problem" in item)
        return {
          source: new Source(root.file, documentAround(output.text, item.problem.span.start)),
          origin: () => startOf(root.file),
        };
      const [object, from] = withoutOrigin(item.object);
      const source = new Source(root.file, toJsonText(object));
      const locator = lazy(() => locatorFor(object, from && fileOf(from), layers));
      const keyAt = (path: FieldPath): Position | undefined =>
        keepManifests(source)
          .find((each) => each instanceof Manifest)
          ?.locate(path, "key");
      return { source, origin: (at, path) => locator()(path, keyAt(path)?.column === at.column) };
    });
  }

  private failed({ failure, isRefusal }: Failure, readsOutside: boolean): Rendering {
    const { root, closure, tree } = this;
    const lack = readsOutside ? "files from outside its folder" : lackIn(closure, tree);
    const cause = briefly(failure.replaceAll(realpathSync(tree.locate(root.folder)), root.folder));
    if (lack || !isRefusal)
      return this.unbuilt(
        "does-not-build",
        `${root.folder} does not build${lack ? `, and may need ${lack}` : ""}: ${cause}`,
      );
    return this.unbuilt("does-not-build", `${root.folder} does not build.`, [faultBehind(failure, closure, tree)]);
  }

  /** The faults, and a skip for each object that the root would have been made of, or else for its own file. */
  private unbuilt(unchecked: string, message: string, faults = missingFiles(this.closure, this.tree)): Rendering {
    const { root, closure, tree } = this;
    const skip = (source: Source, span: Span): Unbuilt => ({
      source,
      problem: { rule: "kustomize", unchecked, path: [], message, span },
    });
    const inputs = closure
      .flatMap(({ references }) => references)
      .filter(({ role, name }) => role === "resource" && tree.typeOf(name) === "file")
      .flatMap(({ name }) => keepManifests(tree.source(name)))
      .filter((item) => item instanceof Manifest)
      .map((manifest): Unbuilt => {
        const { object, source } = manifest;
        const { apiVersion, kind } = object;
        const identity = { apiVersion, kind, namespace: namespaceOf(object) || undefined, name: nameOf(object) };
        return { ...skip(source, source.span(manifest.locate([]))), identity };
      });
    const unbuilt = [...faults, ...inputs];
    return { units: [], unbuilt: unbuilt.length > 0 ? unbuilt : [skip(tree.source(root.file), { start: 0, end: 1 })] };
  }
}
