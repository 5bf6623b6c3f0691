import { join } from "node:path";
import { quote } from "../../primitives/wording.ts";
import type { Site } from "../environments/deployer.ts";
import type { Address } from "../remote.ts";
import type { Checkout } from "../repository.ts";
import { isInside } from "../tree.ts";
import { diagnosticAt, failed, type Rendering } from "../unit.ts";
import type { Written } from "../written.ts";

const RANGE = /[*^~<>= ]|\.x\b/;

export const skipped = (at: Written, unchecked: string, message: string): Rendering =>
  failed([diagnosticAt(at, { rule: "argo", unchecked, message })]);

export const refused = (at: Written, rule: string, message: string, fix?: string): Rendering =>
  failed([diagnosticAt(at, { rule: `argo/${rule}`, message, fix })]);

function addressOf(url: string, revision: string): Address {
  if (!url.startsWith("oci://"))
    return {
      type: "git",
      url,
      ...(RANGE.test(revision) ? { range: revision } : revision && revision !== "HEAD" ? { ref: revision } : {}),
    };
  const choice = revision.startsWith("sha256:")
    ? { digest: revision }
    : RANGE.test(revision)
      ? { range: revision }
      : { tag: revision || "latest" };
  return { type: "artifact", url, ...choice };
}

/** The files of the repository at a URL, in which `path` is wanted. */
export async function checkoutOf(
  url: Written,
  revision: string,
  path: string,
  site: Site,
): Promise<Checkout | Rendering> {
  const { repository, tree, settings } = site;
  if (url.text === "") return skipped(url, "does-not-build", "It names no repoURL.");
  const here = repository.isAt(url.text, path, url.place().source.name) && repository.checkoutAt(revision, path);
  if (here) return here;
  const fetched = await settings.fetch(addressOf(url.text, revision));
  return "lack" in fetched
    ? skipped(url, "needs-network", fetched.lack)
    : { top: tree.adopt(fetched.path), isCertain: true };
}

/** Argo CD refuses a path that Flux would cut off at the top. */
export function leaves({ top }: Checkout, path: Written): Rendering | undefined {
  if (!path.text.startsWith("/") && isInside(top, join(top, path.text))) return undefined;
  const fix = "Write the path from the top of the repository, with no slash in front.";
  return refused(path, "path", `${quote(path.text)} leads out of the repository.`, fix);
}
