import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Client, Models } from "./client-models.ts";

const PACKAGE = "python-kubernetes=35.0.0";

/** The client tells no formats, so each type is the widest that it may stand for. */
const SCALARS: Readonly<Record<string, string>> = {
  str: "string-or-number",
  bool: "boolean",
  int: "int64",
  float: "double",
  datetime: "time",
  object: "any",
};

function typeOf(type: string): string {
  const [, item, value] = /^list\[(.*)\]$|^dict\(str, (.*)\)$/.exec(type) ?? [];
  if (item) return `[]${typeOf(item)}`;
  return value ? `{}${typeOf(value)}` : (SCALARS[type] ?? type);
}

function dictionaryIn(code: string, name: string): Record<string, string> {
  return JSON.parse(new RegExp(`${name} = (\\{.*?\\})`, "s").exec(code)?.[1]?.replaceAll("'", '"') ?? "{}");
}

function modelsIn(folder: string): Models {
  const sources = (part: string): string[] =>
    readdirSync(join(folder, part))
      .filter((file) => file.endsWith(".py"))
      .map((file) => readFileSync(join(folder, part, file), "utf8"));
  const models = new Map(sources("models").map((code) => [/^class (\w+)/m.exec(code)?.[1], code]));
  const creations = /def create_\w+_with_http_info\(.*?:param (\w+) body:.*?'([^']+)', 'POST'/gs;
  const collections = sources("api").flatMap((code) =>
    [...code.matchAll(creations)].map(([, model = "", path = ""]) => ({
      model,
      path,
      hasStatus: code.includes(`${path}/{name}/status'`),
    })),
  );
  return {
    collections: collections.filter(({ model, path }) => !path.includes("{name}") && models.has(model)),
    fieldsOf(model) {
      const code = models.get(model) ?? "";
      const types = dictionaryIn(code, "openapi_types");
      return Object.entries(dictionaryIn(code, "attribute_map")).map(([own, name]) => [name, typeOf(types[own] ?? "")]);
    },
  };
}

/** The JavaScript client has no version for 1.35. */
export const pythonClient: Client = {
  release: 35,
  download(folder) {
    const prefix = join(folder, "package");
    const options = ["--yes", "--quiet", "--no-deps", "--prefix", prefix, "--channel", "conda-forge"];
    execFileSync("micromamba", ["create", ...options, PACKAGE]);
    return modelsIn(join(prefix, "kubernetes/client"));
  },
};
