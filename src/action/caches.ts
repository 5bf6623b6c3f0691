import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const TIMEOUT = 30_000;

/** A place that keeps the archive of one build. */
export interface Cache {
  readonly name: string;
  read(): Promise<Buffer | undefined>;
  write(archive: Buffer): Promise<void>;
}

/** Lasts for a job on GitHub's runners, and for good on one's own. */
function toolCache(folder: string, digest: string): Cache {
  const file = join(folder, "kubeverdict", `${digest}.json.gz`);
  return {
    name: "the runner's tool cache",
    read: async () => (existsSync(file) ? readFileSync(file) : undefined),
    async write(archive: Buffer): Promise<void> {
      // Several runners may share the folder.
      const draft = `${file}.${randomUUID()}`;
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(draft, archive);
      renameSync(draft, file);
    },
  };
}

async function request(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT) });
  if (response.ok) return response;
  throw new Error(`it answered ${response.status}`);
}

/** Version 2 of the service behind actions/cache: Twirp calls that give signed addresses in Azure's blob storage. */
function cacheService(url: string, token: string, digest: string): Cache {
  /** Nothing when the service says no. */
  const call = async (method: string, more: object = {}): Promise<Record<string, string> | undefined> => {
    const response = await request(new URL(`/twirp/github.actions.results.api.v1.CacheService/${method}`, url), {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ key: `kubeverdict-${digest}`, version: digest, ...more }),
    });
    const answer = (await response.json()) as Record<string, string>;
    return answer.ok ? answer : undefined;
  };
  return {
    name: "the Actions cache",
    async read(): Promise<Buffer | undefined> {
      const address = (await call("GetCacheEntryDownloadURL"))?.signed_download_url;
      return address ? Buffer.from(await (await request(address)).arrayBuffer()) : undefined;
    },
    async write(archive: Buffer): Promise<void> {
      const address = (await call("CreateCacheEntry"))?.signed_upload_url;
      if (!address) throw new Error("it is closed to this job, or another job is writing the same build");
      await request(address, {
        method: "PUT",
        headers: { "x-ms-blob-type": "BlockBlob" },
        body: new Uint8Array(archive),
      });
      if (!(await call("FinalizeCacheEntryUpload", { size_bytes: String(archive.length) })))
        throw new Error("it refused the upload");
    },
  };
}

/** Those that this runner has, the nearest first. */
export function cachesFor(digest: string): Cache[] {
  const { RUNNER_TOOL_CACHE: folder, ACTIONS_RESULTS_URL: url, ACTIONS_RUNTIME_TOKEN: token } = process.env;
  return [
    ...(folder ? [toolCache(folder, digest)] : []),
    ...(url && token && process.env.ACTIONS_CACHE_SERVICE_V2 ? [cacheService(url, token, digest)] : []),
  ];
}
