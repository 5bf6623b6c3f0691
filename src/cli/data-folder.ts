import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import lockfile from "proper-lockfile";
import { InputError } from "../primitives/errors.ts";
import { accessing } from "../repository/tree.ts";

/** A lock that was not renewed for this long is left from a process that was killed. */
const STALE = 2000;

export interface DataFolder {
  readonly path: string;
  release(): Promise<void> | void;
}

/** An older workerd can destroy what a newer one has written. Its versions are dates, and so compare as numbers. */
function refuseNewer(path: string, runtime: string): void {
  const file = join(path, "workerd-version");
  const written = readFileSync(file, { encoding: "utf8", flag: "a+" }).trim();
  if (written.localeCompare(runtime, "en", { numeric: true }) > 0) {
    throw new InputError(
      `A newer release has used ${path}. Run that one, or export from it and import into a new folder.`,
    );
  }
  // A full disk must not stop a restart.
  if (written !== runtime) writeFileSync(file, runtime);
}

/** Two servers on one folder would corrupt it. Without a path, the folder lasts as long as the process. */
export async function openDataFolder(given: string | undefined, runtime: string): Promise<DataFolder> {
  if (given === undefined) {
    const path = mkdtempSync(join(tmpdir(), "kubeverdict-data-"));
    return { path, release: () => rmSync(path, { recursive: true, force: true }) };
  }
  const path = resolve(given);
  accessing(given, () => {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    refuseNewer(path, runtime);
  });
  const retries = { retries: 16, factor: 1, minTimeout: 250 };
  const options = { lockfilePath: join(path, "lock"), stale: STALE, retries, onCompromised: () => {} };
  const release = await lockfile.lock(path, options).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new InputError(
      code === "ELOCKED" ? `Another kubeverdict serve is using ${given}.` : `Cannot lock ${given}: ${message}`,
    );
  });
  return { path, release: () => release().catch(() => {}) };
}
