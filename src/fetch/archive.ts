import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { extract, type ReadEntry } from "tar";
import { sha256 } from "./cache.ts";
import { type Job, Lack, tooLarge } from "./job.ts";

export interface Unpacked {
  readonly path: string;
  readonly content: string;
  readonly digest: string;
}

export function demandDigest(digest: string, wanted: string | undefined): void {
  if (wanted && digest !== wanted) throw new Lack(`its digest is ${digest}, and should be ${wanted}`);
}

/** Counts what is to be written, before it is. */
export function sizeGuard({ bounds }: Job): (size: number) => void {
  let [bytes, entries] = [0, 0];
  return (size) => {
    bytes += size;
    if (bytes > bounds.unpacked) throw tooLarge(bounds.unpacked);
    if (++entries > bounds.entries) throw new Lack(`it holds more than ${bounds.entries} files`);
  };
}

/** Unpacks files and folders, and no links, as Helm and Flux do. A chart's archive has one folder around it all. */
export function unpack(file: string, form: "chart" | "tree", wanted: string | undefined, job: Job): Unpacked {
  if (statSync(file).size > job.bounds.download) throw tooLarge(job.bounds.download);
  const hash = sha256(readFileSync(file));
  demandDigest(`sha256:${hash}`, wanted);
  const [path, guard] = [join(job.scratch, "unpacked"), sizeGuard(job)];
  mkdirSync(path);
  const filter = (name: string, given: unknown): boolean => {
    const entry = given as ReadEntry;
    guard(entry.size);
    if (/^[/\\]|(^|[/\\])\.\.([/\\]|$)/.test(name))
      throw new Lack(`its archive would write outside its folder, to ${name}`);
    entry.mode = entry.type === "Directory" ? 0o755 : 0o644;
    return ["File", "OldFile", "Directory"].includes(entry.type);
  };
  extract({ file, cwd: path, strip: form === "chart" ? 1 : 0, filter, sync: true, strict: true, preserveOwner: false });
  return { path, content: `${form}-${hash}`, digest: `sha256:${hash}` };
}
