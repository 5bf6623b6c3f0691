import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Command } from "commander";
import * as z from "zod";
import { readDocuments } from "../manifest/document.ts";
import { type KubernetesObject, Manifest } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import { parseWith, within } from "../policy/errors.ts";
import { InputError } from "../primitives/errors.ts";
import { lazy } from "../primitives/lazy.ts";
import { accessing, foldersUpToRepository } from "../repository/tree.ts";
import { isFile } from "./policies.ts";

const FILE_NAME = ".kubeverdict.yaml";

// There is no `server`: a pull request could then send the token wherever it liked.
const configShape = lazy(() => {
  const text = z.string();
  const list = z.union([text.transform((one) => [one]), z.array(text)], "give a string or a list of strings");
  const joined = list.transform((items) => items.join());
  return z
    .strictObject({
      paths: list,
      exclude: list,
      profile: text,
      modules: joined,
      policy: list,
      cluster: text,
      kubernetes: text,
      openshift: text,
      namespace: text,
      facts: list,
      schemas: list,
      snapshot: text,
      vars: z.record(text, text),
      helm: z.boolean(),
      helmValues: list,
      fail: joined,
    })
    .partial();
});

type Config = z.infer<ReturnType<typeof configShape>>;

export interface ProjectConfig extends Pick<Config, "paths" | "exclude" | "vars"> {
  readonly folder: string;
}

function read(file: string): Config {
  const [document] = readDocuments(
    new Source(
      file,
      accessing(file, () => readFileSync(file)),
    ),
  );
  if (!document) return {};
  if ("problem" in document)
    throw new InputError(
      `${file}, line ${document.source.position(document.problem.span).line}: ${document.problem.message}`,
    );
  return within(new Manifest(document.value as KubernetesObject, document, []), () =>
    parseWith(configShape(), document.value),
  );
}

/** Fills the options that no flag has set from the project's file, whose paths count from its own folder. */
export function applyConfig(command: Command, given: string | false | undefined): ProjectConfig {
  const nearest = (): string | undefined =>
    foldersUpToRepository(".")
      .map((folder) => relative(".", join(folder, FILE_NAME)))
      .find(existsSync);
  const file = given ?? nearest();
  if (!file) return { folder: "." };
  const folder = dirname(file);
  const placed = (path: string): string => relative(".", resolve(folder, path)) || ".";
  const { paths, exclude, vars, ...options } = read(file);
  const isFlag = (name: string): boolean => command.getOptionValueSource(name) === "cli";
  for (const [name, value] of Object.entries(options)) {
    if (isFlag(name) || (["kubernetes", "openshift"].includes(name) && ["kubernetes", "openshift"].some(isFlag)))
      continue;
    const isPath = name === "snapshot" || (name === "profile" && isFile(String(value)));
    command.setOptionValueWithSource(
      name,
      Array.isArray(value) ? value.map(placed) : isPath ? `./${placed(String(value))}` : value,
      "config",
    );
  }
  return { folder, paths: paths?.map(placed), exclude, vars };
}
