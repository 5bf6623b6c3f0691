import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { ClusterApi } from "../../cluster/api.ts";
import { readWithPolicies } from "../../cluster/chain-facts.ts";
import { isRefusal } from "../../cluster/discovery.ts";
import { withoutDescriptions } from "../../cluster/facts.ts";
import { type ClusterOptions, connectionFor } from "../../cluster/kubeconfig.ts";
import { wrapPolicyFacts } from "../../engine/chain/policy-facts.ts";
import { Definition, isDefinition } from "../../kubernetes/custom/definition.ts";
import { groupKindOf, groupVersionKind } from "../../kubernetes/identity.ts";
import { DEFINITION_KIND } from "../../kubernetes/kinds.ts";
import { toJsonText } from "../../manifest/json-text.ts";
import { InputError } from "../../primitives/errors.ts";
import { type JsonObject, objectOrEmpty, objectsIn } from "../../primitives/json.ts";
import { formatRelease } from "../../primitives/release.ts";
import { count } from "../../primitives/wording.ts";
import { printable } from "../../report/plain.ts";
import { isSnapshot, SNAPSHOT } from "../../repository/snapshot.ts";
import { accessing, Tree } from "../../repository/tree.ts";
import { withClusterOptions } from "../cluster-options.ts";
import { withPolicyOptions } from "../options.ts";
import { type PolicyOptions, selectionFor } from "../policies.ts";
import { withProgress } from "../progress.ts";

type Files = Map<string, object>;

const fileNameOf = (text: string): string => `${text.replace(/[^\w.-]/g, "_")}.json`;

/** A CRD says more than the OpenAPI that is made from it, so a version that has only CRDs is left out. */
async function addOpenApi(
  api: ClusterApi,
  crds: readonly Definition[],
  files: Files,
  warnings: string[],
): Promise<void> {
  const read = (path: string): Promise<JsonObject> =>
    api.send("GET", path).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      warnings.push(`${path} could not be read. ${error.message}`);
      return {};
    });
  // OpenShift has groups in which some kinds are CRDs and others are aggregated.
  const hasOnlyCrds = async (path: string, group = ""): Promise<boolean> => {
    const kinds = crds.filter((crd) => crd.group === group).map(({ kind }) => kind);
    const isCustom = ({ name, kind }: JsonObject): boolean =>
      String(name).includes("/") || kinds.includes(String(kind));
    return kinds.length > 0 && objectsIn((await read(`/${path}`)).resources).every(isCustom);
  };
  for (const path of Object.keys(objectOrEmpty((await read("/openapi/v3")).paths))) {
    const match = /^(?:api|apis\/([\w.-]+))\/v\w+$/.exec(path);
    if (!match || (await hasOnlyCrds(path, match[1]))) continue;
    const all = Object.entries(objectOrEmpty(objectOrEmpty((await read(`/openapi/v3/${path}`)).components).schemas));
    const schemas = Object.fromEntries(all.map(([name, schema]) => [name, withoutDescriptions(schema)]));
    files.set(join(SNAPSHOT.schemas, fileNameOf(path)), { openapi: "3.0.0", components: { schemas } });
  }
}

async function take(api: ClusterApi, options: PolicyOptions, warnings: string[]): Promise<Files> {
  const kubernetes = formatRelease(await api.release());
  const { objects, covered, refusals, ofPolicies } = await readWithPolicies(
    api,
    await selectionFor(options, kubernetes),
  );
  warnings.push(...refusals);
  const files: Files = new Map();
  const factKinds = [...new Set(covered.map(({ kind }) => kind))];
  for (const name of factKinds) {
    const [group, kind] = name.split("/");
    const items = objects.filter((object) => groupKindOf(groupVersionKind(object)) === name);
    // A List of a kind says that there are none, where no file would say that they are not known.
    const list = {
      apiVersion: items[0]?.apiVersion ?? (group === "core" ? "v1" : `${group}/v1`),
      kind: `${kind}List`,
      items,
    };
    files.set(join(name === DEFINITION_KIND ? SNAPSHOT.schemas : SNAPSHOT.facts, fileNameOf(name)), list);
  }
  if (ofPolicies.kinds.length + ofPolicies.objects.length > 0)
    files.set(join(SNAPSHOT.facts, fileNameOf("read-by-policies")), wrapPolicyFacts(ofPolicies));
  const earlier = warnings.length;
  await addOpenApi(
    api,
    objects.filter(isDefinition).map((crd) => new Definition(crd)),
    files,
    warnings,
  );
  const gap = warnings.length > earlier && { lacksKinds: true };
  return files.set(SNAPSHOT.head, {
    format: SNAPSHOT.format,
    kubernetes,
    factKinds,
    takenAt: new Date().toISOString(),
    ...gap,
  });
}

async function snapshot(folder: string, options: PolicyOptions & ClusterOptions): Promise<void> {
  if (
    existsSync(folder) &&
    accessing(folder, () => readdirSync(folder)).length > 0 &&
    !isSnapshot(folder, new Tree())
  ) {
    throw new InputError(`${folder} holds other files. Give a new folder, or that of an earlier snapshot.`);
  }
  const warnings: string[] = [];
  const files = await withProgress("Reading the cluster", () =>
    take(new ClusterApi(connectionFor(options)), options, warnings),
  );
  accessing(folder, () => {
    for (const part of [SNAPSHOT.facts, SNAPSHOT.schemas]) {
      rmSync(join(folder, part), { recursive: true, force: true });
      mkdirSync(join(folder, part), { recursive: true });
    }
    for (const [name, content] of files) writeFileSync(join(folder, name), `${toJsonText(content)}\n`);
  });
  for (const warning of warnings) console.error(`warning: ${printable(warning)}`);
  console.log(printable(`Saved ${count(files.size, "file")}. Use them with: kubeverdict check --snapshot ${folder}`));
}

export const command: Command = withClusterOptions(withPolicyOptions(new Command("snapshot")))
  .description("save a cluster's release, schemas and facts for check, without the values of Secrets")
  .argument("[folder]", "", "cluster-snapshot")
  .action(snapshot);
