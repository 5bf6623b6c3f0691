import { join } from "node:path";
import { quote } from "../../primitives/wording.ts";
import type { Site } from "../environments/deployer.ts";

import { type Installation, install } from "../helm/install.ts";
import { assignment, type Values, valuesIn } from "../helm/values.ts";
import type { Checkout } from "../repository.ts";
import { isInside } from "../tree.ts";
import { diagnosticAt, failed, type Rendering } from "../unit.ts";
import type { Written } from "../written.ts";
import { checkoutOf, refused, skipped } from "./sources.ts";

/** One source of an Application that is a chart. */
export interface ChartSource extends Pick<Installation, "by" | "chart" | "name" | "namespace" | "hasPlaceholders"> {
  readonly options: Written;
  /** Absent for a chart of a Helm repository. */
  readonly checkout: Checkout | undefined;
  /** All the sources of the Application, which a file can be taken from by their `ref`. */
  readonly sources: readonly Written[];
  expand(text: string): string;
}

/** The files that an entry of `valueFiles` or `fileParameters` stands for. */
async function filesOf(entry: Written, source: ChartSource, site: Site): Promise<string[] | Rendering> {
  const { tree } = site;
  const [, ref, rest = ""] = /^\$([^/]+)\/(.*)$/s.exec(entry.text) ?? [];
  const other = ref === undefined ? undefined : source.sources.find((each) => each.at("ref").text === ref);
  const path = source.expand(other ? rest : entry.text);
  if (/^https?:\/\//.test(path)) {
    const fetched = await site.settings.fetch({ type: "file", url: path });
    return "lack" in fetched ? skipped(entry, "needs-network", fetched.lack) : [tree.adopt(fetched.path)];
  }
  if (/^[\w+-]+:\/\//.test(path)) return skipped(entry, "needs-rendering", `Only a plugin can read ${quote(path)}.`);
  if (ref !== undefined && !other && !ref.includes("ARGOCD_"))
    return refused(entry, "path", `No source of the Application has the ref ${quote(ref)}.`);

  const checkout = other
    ? await checkoutOf(other.at("repoURL"), other.at("targetRevision").text, path, site)
    : source.checkout;
  if (!checkout) return [];
  if ("units" in checkout) return checkout;
  const name = join(other || path.startsWith("/") ? checkout.top : String(source.chart), path);
  if (!isInside(checkout.top, name) || (tree.typeOf(name) && !tree.holds(checkout.top, name)))
    return refused(entry, "path", `${quote(path)} leads out of the repository.`);
  const files = tree.isGlob(name) ? tree.files(name, []) : tree.typeOf(name) === "file" ? [name] : [];
  if (files.length > 0 || source.options.at("ignoreMissingValueFiles").isTrue)
    return files.filter((each) => tree.holds(checkout.top, each));
  const fix = "Correct the path, or set ignoreMissingValueFiles.";
  const problem = {
    rule: "argo/path",
    action: checkout.isCertain ? "deny" : "warn",
    message: `There is no ${name}.`,
    fix,
  } as const;
  return failed([diagnosticAt(entry, problem)]);
}

/** Argo CD passes a value to `--set` whole, unless it is a list. */
const escaped = (text: string): string => (/^\{.*\}$/s.test(text) ? text : text.replace(/(?<!\\),/g, "\\,"));

export async function installSource(source: ChartSource, site: Site): Promise<Rendering> {
  const { options, by, chart, checkout, expand } = source;
  const inputs = typeof chart === "string" ? [chart] : [];
  const values: Values[] = [];
  for (const entry of [...options.at("valueFiles").items, ...options.at("fileParameters").items]) {
    const files = await filesOf(entry.at("path").or(entry), source, site);
    if ("units" in files) return { ...files, inputs };
    inputs.push(...files);
    for (const file of files.map((name) => site.tree.source(name)))
      values.push(
        ...(entry.at("name").exists
          ? [assignment("set-literal", entry.at("name").text, entry, file.text)]
          : valuesIn(file)),
      );
  }
  const [inline, text] = [options.at("valuesObject"), options.at("values")];
  if (!inline.exists && text.text.replace(/#.*|^---/gm, "").trim() !== "" && !text.parsed.exists)
    return { ...refused(text, "values", "These values are not YAML."), inputs };
  const parameters = options.at("parameters").items.map((each) => {
    const value = each.at("value");
    return assignment(
      each.at("forceString").isTrue ? "set-string" : "set",
      each.at("name").text,
      value,
      escaped(expand(value.text)),
    );
  });
  const rendering = await install(
    {
      by,
      chart,
      hasPlaceholders: source.hasPlaceholders || parameters.some(({ flag }) => flag?.includes("${")),
      name: options.at("releaseName").text || source.name,
      namespace: options.at("namespace").text || source.namespace,
      ownValues: checkout ? [] : options.at("valueFiles").items.map(({ text }) => expand(text)),
      values: [...values, { values: inline.or(text.parsed) }, ...parameters],
      flags: [
        // Argo CD runs no test hooks.
        "--skip-tests",
        ...(options.at("skipCrds").isTrue ? [] : ["--include-crds"]),
        ...(options.at("skipSchemaValidation").isTrue ? ["--skip-schema-validation"] : []),
      ],
      kubeVersion: options.at("kubeVersion").text,
      apiVersions: options.at("apiVersions").items.map(({ text }) => text),
    },
    site,
  );
  return { ...rendering, inputs: [...rendering.inputs, ...inputs] };
}
