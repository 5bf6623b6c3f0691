import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { KindData, TypeData } from "../../src/kubernetes/schema-data.ts";
import type { Release } from "../../src/primitives/release.ts";
import type { Served } from "./openapi.ts";

/** What a client's generated code says. A model has a name such as `V1Container`. */
export interface Models {
  /** The URL at which each model is created. */
  readonly collections: readonly { readonly model: string; readonly path: string; readonly hasStatus: boolean }[];
  /** Types are written as in schemas.json, but name models. */
  fieldsOf(model: string): [name: string, type: string][];
}

/** An official client, which stands in for a release of which no server can be had. It is read as text, and never run. */
export interface Client {
  readonly release: Release;
  download(folder: string): Models;
}

const innermost = (type: string): string => type.replace(/^(\[\]|\{\})+/, "");
const isModel = (name: string): boolean => /^[A-Z]/.test(name);
const nameOf = (model: string): string => model.replace(/^[A-Za-z]*?V\d+((alpha|beta)\d+)?/, "");

class Translator {
  readonly kinds: Record<string, KindData> = {};
  readonly types: Record<string, TypeData> = {};
  private readonly models: Models;
  private readonly known: Record<string, TypeData>;
  private readonly ids = new Map<string, string>();

  constructor(models: Models, known: Record<string, TypeData>) {
    this.models = models;
    this.known = known;
    const roots = models.collections.map(({ model, path, hasStatus }) => {
      const [, group = "core", version, namespaced, resource] =
        /^\/(?:api|apis\/([^/]+))\/(\w+)(\/namespaces\/\{namespace\})?\/(\w+)$/.exec(path) ?? [];
      const id = `${group}/${version}/${nameOf(model)}`;
      this.kinds[id] = { resource, ...(namespaced && { namespaced: true }), ...(hasStatus && { status: true }) };
      return [model, id] as const;
    });
    // Known types first, so that a new field which refers to one finds its name.
    for (const [model, id] of roots) this.matchKnown(model, id);
    for (const [model, id] of roots) this.translate(model, id);
  }

  private matchKnown(model: string, id: string): void {
    const known = this.known[id];
    if (!known || !isModel(model) || this.ids.has(model)) return;
    this.ids.set(model, id);
    for (const [name, type] of this.models.fieldsOf(model)) {
      this.matchKnown(innermost(type), innermost(known.fields[name]?.type ?? ""));
    }
  }

  private translate(model: string, proposedId: string): string {
    const id = this.ids.get(model) ?? proposedId;
    this.ids.set(model, id);
    if (this.types[id]) return id;
    const struct: TypeData = { ...this.known[id], fields: {} };
    this.types[id] = struct;
    for (const [name, type] of this.models.fieldsOf(model)) {
      const inner = innermost(type);
      const translated = isModel(inner) ? this.translate(inner, id.replace(/\w+$/, nameOf(inner))) : inner;
      struct.fields[name] = this.known[id]?.fields[name] ?? {
        type: type.replace(inner, translated),
        ...(type === inner && { empty: "kept" }),
      };
    }
    return id;
  }
}

/** The kinds and types of the client's release. What a server has already described keeps that description. */
export function readClient(client: Client, known: Record<string, TypeData>): Pick<Served, "kinds" | "types"> {
  const folder = mkdtempSync(join(tmpdir(), "kubeverdict-client-"));
  try {
    return new Translator(client.download(folder), known);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
