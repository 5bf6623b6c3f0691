import { spendOnText } from "../../../cel/budget.ts";
import { parseOrFail } from "../../../cel/library/conversions.ts";
import type { Declaration } from "../../../cel/library/declare.ts";
import { Opaque, type OpaqueType } from "../../../cel/values.ts";

interface Reference {
  readonly registry: string;
  readonly repository: string;
  /** Empty where there is a digest. */
  readonly tag: string;
  readonly digest: string;
}

const IMAGE: OpaqueType<Reference> = { name: "kyverno.image", identity: (reference) => JSON.stringify(reference) };
const HUB = "index.docker.io";
const PARTS = /^([^@]+?)(?::([\w.-]{1,128}))?(?:@(sha256:[\da-f]{64}))?$/;

/** As go-containerregistry reads one, which is laxer than a container runtime, and has its own name for Docker Hub. */
function parseReference(text: string): Reference | undefined {
  spendOnText(text.length);
  const [, name = "", tag, digest = ""] = (text.length <= 1024 && PARTS.exec(text)) || [];
  const steps = name.split("/");
  const host = steps.length > 1 && /[.:]/.test(steps[0] ?? "") ? (steps.shift() ?? "") : HUB;
  const [registry, path] = [host === "docker.io" ? HUB : host, steps.join("/")];
  if (!/^[a-z\d_./-]{2,255}$/.test(path) || !/^(?:[\w.~-]+|\[[\da-fA-F:.]+\])(?::\d*)?$/.test(registry))
    return undefined;
  const repository = registry === HUB && steps.length === 1 ? `library/${path}` : path;
  return { registry, repository, tag: digest ? "" : (tag ?? "latest"), digest };
}

const parsed = (text: string): Opaque<Reference> => new Opaque(IMAGE, parseOrFail(text, "an image", parseReference));

const method = (signature: string, read: (reference: Reference) => string | boolean): Declaration => [
  `<${IMAGE.name}>.${signature}`,
  ({ value }: Opaque<Reference>) => read(value),
];

export const imageFunctions: readonly Declaration[] = [
  [`image(string): ${IMAGE.name}`, parsed],
  [`parseImageReference(string): ${IMAGE.name}`, parsed],
  ["isImage(string): bool", (text: string) => parseReference(text) !== undefined],
  ...(["registry", "repository", "tag", "digest"] as const).map((part) =>
    method(`${part}(): string`, (reference) => reference[part]),
  ),
  method("identifier(): string", ({ tag, digest }) => digest || tag),
  method("containsDigest(): bool", ({ digest }) => digest !== ""),
];
