import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Client, Models } from "./client-models.ts";

const PACKAGE = "@kubernetes/client-node@2.0.2";
const RELEASE = 36;

interface Attribute {
  readonly baseName: string;
  readonly type: string;
  readonly format: string;
}

const SCALARS: Readonly<Record<string, string>> = {
  // The client calls a quantity a string, so a number must pass too.
  string: "string-or-number",
  Date: "time",
  V1MicroTime: "microtime",
  IntOrString: "int-or-string",
};

function typeOf(type: string, format: string): string {
  const [, item, value] = /^Array<(.*)>$|^\{ \[key: string\]: (.*); \}$/.exec(type) ?? [];
  if (item) return `[]${typeOf(item, format)}`;
  if (value) return `{}${typeOf(value, format)}`;
  if (type === "number") return format || "double";
  return format === "byte" ? "bytes" : (SCALARS[type] ?? type);
}

function modelsIn(folder: string): Models {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  // The package still holds files of APIs and models that earlier releases had.
  const index = read("types/ObservableAPI.d.ts");
  const apis = readdirSync(join(folder, "apis"))
    .flatMap((file) => /^(\w*V\d\w*Api)\.js$/.exec(file)?.[1] ?? [])
    .filter((api) => index.includes(`class Observable${api} `));
  const isCurrent = (model: string): boolean => read(`models/${model}.js`).includes(`release-1.${RELEASE}`);

  const collections = apis.flatMap((api) => {
    const [code, declarations] = [read(`apis/${api}.js`), read(`apis/${api}.d.ts`)];
    return [...code.matchAll(/async (create\w+)\(.*?localVarPath = '([^']+)'/gs)].map(([, method, path = ""]) => ({
      model: new RegExp(`${method}\\(.*?body: (\\w+)`).exec(declarations)?.[1] ?? "",
      path,
      hasStatus: code.includes(`${path}/{name}/status'`),
    }));
  });
  return {
    collections: collections.filter(({ model, path }) => !path.includes("{name}") && isCurrent(model)),
    fieldsOf(model) {
      const table = /attributeTypeMap = (\[.*?\]);/s.exec(read(`models/${model}.js`))?.[1] ?? "[]";
      return JSON.parse(table).map(({ baseName, type, format }: Attribute) => [baseName, typeOf(type, format)]);
    },
  };
}

export const javascriptClient: Client = {
  release: RELEASE,
  download(folder) {
    const tarball = execFileSync("npm", ["pack", "--silent", PACKAGE], { cwd: folder, encoding: "utf8" }).trim();
    execFileSync("tar", ["xzf", tarball], { cwd: folder });
    return modelsIn(join(folder, "package/dist/gen"));
  },
};
