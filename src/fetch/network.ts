import { getOrCreate } from "../primitives/lazy.ts";
import { briefly } from "../repository/programs.ts";
import { type Address, shown } from "../repository/remote.ts";
import { bringArtifact } from "./artifact.ts";
import type { Cache, Entry, Found } from "./cache.ts";
import { bringChart } from "./chart.ts";
import { bringCommit } from "./git.ts";
import { bringFile } from "./http.ts";
import { type Brought, type Job, Lack } from "./job.ts";
import { type Mirrors, refusalOf } from "./places.ts";
import { BOUNDS, type Settings } from "./settings.ts";

const SCHEMES = { git: ["https", "ssh"], artifact: ["oci"], chart: ["https", "oci"], file: ["https"] } as const;

function bring(address: Address, job: Job): Promise<Brought> {
  switch (address.type) {
    case "git":
      return bringCommit(address, job);
    case "artifact":
      return bringArtifact(address, job);
    case "chart":
      return bringChart(address, job);
    case "file":
      return bringFile(address.url, job);
  }
}

/** A server or a program may quote a URL with its secrets. */
const causeOf = (error: unknown): string =>
  briefly((error as Error).message.replace(/\w+:\/\/[^\s"']+/g, (url) => shown(url)));

/** Fills the cache. Whatever goes wrong is a lack of that one address, so that the rest is still judged. */
export class Network {
  private readonly settings: Settings;
  private readonly cache: Cache;
  private readonly shared = new Map<string, Promise<unknown>>();
  private readonly silent = new Set<string>();

  constructor(settings: Settings, cache: Cache) {
    this.settings = settings;
    this.cache = cache;
  }

  async download(
    address: Address,
    mirrors: Mirrors,
    known: Found | undefined,
  ): Promise<Entry | { readonly lack: string }> {
    const { hosts } = this.settings;
    const refusal = refusalOf(address.url, SCHEMES[address.type], hosts);
    if (refusal) return { lack: refusal };
    const bounds = { ...BOUNDS, ...this.settings.bounds };
    const controller = new AbortController();
    const { signal } = controller;
    const abort = (lack: Lack): void => controller.abort(lack);
    const timer = setTimeout(() => abort(new Lack(`it took more than ${bounds.time / 1000} s`)), bounds.time);
    const once = <T>(key: string, work: () => Promise<T>): Promise<T> =>
      getOrCreate(this.shared, key, work) as Promise<T>;
    try {
      return await this.cache.withScratch((scratch) =>
        this.store(address, { scratch, known, hosts, mirrors, bounds, signal, abort, once, silent: this.silent }),
      );
    } catch (error) {
      return { lack: causeOf(signal.aborted ? signal.reason : error) };
    } finally {
      clearTimeout(timer);
    }
  }

  private async store(address: Address, job: Job): Promise<Entry> {
    const entry = await bring(address, job).then(
      ({ path, ...found }): Entry => {
        if (path) this.cache.keep(path, found);
        return found;
      },
      (error: unknown): Entry => {
        if (address.type === "file" && error instanceof Lack && error.isAbsent)
          return { lack: causeOf(error), isAbsent: true };
        throw error;
      },
    );
    this.cache.write(address, entry, job.scratch);
    return entry;
  }
}
