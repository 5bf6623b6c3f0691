import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { KindData, TypeData } from "../../src/kubernetes/schema-data.ts";
import type { Release } from "../../src/primitives/release.ts";
import type { Served } from "./openapi.ts";

/** Stands in for releases of which no server can be had. It is read as text, and never installed or run. */
const CLIENT = "@kubernetes/client-node@2.0.2";
export const CLIENT_RELEASE: Release = 36;

interface Attribute {
  readonly baseName: string;
  readonly type: string;
  readonly format: string;
}

const SCALARS: Readonly<Record<string, string>> = {
  // The client calls a quantity a string, so a number must pass too.
  string: "string-or-number",
  boolean: "boolean",
  Date: "time",
  V1MicroTime: "microtime",
  IntOrString: "int-or-string",
  any: "any",
};

class ClientReader {
  readonly kinds: Record<string, KindData> = {};
  readonly types: Record<string, TypeData> = {};
  private readonly folder: string;
  private readonly known: Record<string, TypeData>;
  private readonly ids = new Map<string, string>();

  constructor(folder: string, known: Record<string, TypeData>) {
    this.folder = folder;
    this.known = known;
  }

  readApis(): void {
    const roots: [model: string, id: string][] = [];
    for (const file of readdirSync(join(this.folder, "apis")).filter((name) => /V\d\w*Api\.js$/.test(name))) {
      const code = this.read(`apis/${file}`);
      const declarations = this.read(`apis/${file.replace(".js", ".d.ts")}`);
      for (const [, method, path = ""] of code.matchAll(/async (create\w+)\(.*?localVarPath = '([^']+)'/gs)) {
        const model = new RegExp(`${method}\\(.*?body: (\\w+)`).exec(declarations)?.[1] ?? "";
        // The package still holds files of APIs that earlier releases had.
        if (path.includes("{name}") || !this.isCurrent(model) || !this.isCurrentApi(file)) continue;
        const [, group = "core", version, namespaced, resource] =
          /^\/(?:api|apis\/([^/]+))\/(\w+)(\/namespaces\/\{namespace\})?\/(\w+)$/.exec(path) ?? [];
        const id = `${group}/${version}/${ClientReader.nameOf(model)}`;
        const status = code.includes(`${path}/{name}/status'`);
        this.kinds[id] = { resource, ...(namespaced && { namespaced: true }), ...(status && { status }) };
        roots.push([model, id]);
      }
    }
    // Known types first, so that a new field which refers to one finds its name.
    for (const [model, id] of roots) this.matchKnown(model, id);
    for (const [model, id] of roots) this.translate(model, id);
  }

  private static nameOf(model: string): string {
    return model.replace(/^[A-Za-z]*?V\d+((alpha|beta)\d+)?/, "");
  }

  private read(file: string): string {
    return readFileSync(join(this.folder, file), "utf8");
  }

  private isCurrent(model: string): boolean {
    return this.read(`models/${model}.js`).includes(`release-1.${CLIENT_RELEASE}`);
  }

  private isCurrentApi(file: string): boolean {
    return this.read("types/ObservableAPI.d.ts").includes(`class Observable${file.replace(".js", "")} `);
  }

  private attributes(model: string): Attribute[] {
    return JSON.parse(/attributeTypeMap = (\[.*?\]);/s.exec(this.read(`models/${model}.js`))?.[1] ?? "[]");
  }

  private matchKnown(model: string, id: string): void {
    const known = this.known[id];
    if (!known || this.ids.has(model)) return;
    this.ids.set(model, id);
    for (const { baseName, type } of this.attributes(model)) {
      const inner = /\w*V\d\w+/.exec(type)?.[0];
      const knownType = known.fields[baseName]?.type.replace(/^(\[\]|\{\})+/, "");
      if (inner && knownType) this.matchKnown(inner, knownType);
    }
  }

  private translate(model: string, proposedId: string): string {
    const id = this.ids.get(model) ?? proposedId;
    this.ids.set(model, id);
    if (this.types[id]) return id;
    const type: TypeData = { ...this.known[id], fields: {} };
    this.types[id] = type;
    for (const attribute of this.attributes(model)) {
      const translated = this.typeOf(attribute.type, attribute.format, id);
      const isCollection = /^[[{]/.test(translated);
      type.fields[attribute.baseName] = this.known[id]?.fields[attribute.baseName] ?? {
        type: translated,
        ...(!isCollection && { empty: "kept" }),
      };
    }
    return id;
  }

  private typeOf(type: string, format: string, owner: string): string {
    const [, item, value] = /^Array<(.*)>$|^\{ \[key: string\]: (.*); \}$/.exec(type) ?? [];
    if (item) return `[]${this.typeOf(item, format, owner)}`;
    if (value) return `{}${this.typeOf(value, format, owner)}`;
    if (type === "number") return format || "double";
    if (format === "byte") return "bytes";
    return SCALARS[type] ?? this.translate(type, owner.replace(/\w+$/, ClientReader.nameOf(type)));
  }
}

/** The kinds and types of the client's release. What a server has already described keeps that description. */
export function readClient(known: Record<string, TypeData>): Pick<Served, "kinds" | "types"> {
  const folder = mkdtempSync(join(tmpdir(), "kubeverdict-client-"));
  try {
    const tarball = execFileSync("npm", ["pack", "--silent", CLIENT], { cwd: folder, encoding: "utf8" }).trim();
    execFileSync("tar", ["xzf", tarball], { cwd: folder });
    const reader = new ClientReader(join(folder, "package/dist/gen"), known);
    reader.readApis();
    return reader;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
