import { RecentCache } from "./lazy.ts";

export interface ImageReference {
  /** `docker.io` when the reference names none. */
  readonly registry: string;
  readonly repository: string;
  readonly tag: string | undefined;
  readonly digest: string | undefined;
}

const HOST_LABEL = "[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?";
const REGISTRY = new RegExp(`^(?:${HOST_LABEL}(?:\\.${HOST_LABEL})*|\\[[a-fA-F0-9:]+\\])(?::\\d+)?$`);
const COMPONENT = /^[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*$/;
const PARTS = /^([^@]+?)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[\da-f]{64}|sha384:[\da-f]{96}|sha512:[\da-f]{128}))?$/;

function parse(text: string): ImageReference | undefined {
  const match = /^[\da-f]{64}$/.test(text) ? null : PARTS.exec(text);
  if (!match) return undefined;
  const [, name = "", tag, digest] = match;
  const components = name.split("/");
  const namesRegistry = components.length > 1 && /[.:A-Z]|^localhost$/.test(components[0] ?? "");
  const registry = (namesRegistry && components.shift()) || "docker.io";
  if (registry === "docker.io" && components.length === 1) components.unshift("library");
  const repository = components.join("/");
  const isValid = repository.length <= 255 && components.every((component) => COMPONENT.test(component));
  return isValid && (REGISTRY.test(registry) || COMPONENT.test(registry))
    ? { registry, repository, tag, digest }
    : undefined;
}

/** Defaulting and several rules each read a container's image. */
const recent = new RecentCache<ImageReference | undefined>(2048);

/** Reads `registry/repository:tag@digest` as container runtimes do. */
export function parseImageReference(text: string): ImageReference | undefined {
  return text.length <= 1024 ? recent.get(text, parse) : undefined;
}
