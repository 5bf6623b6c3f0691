import { fromJsonText } from "../manifest/json-text.ts";
import { BUILT_IN_MODULES } from "../policy/built-in.ts";
import type { PolicyModule } from "../policy/module/module.ts";
import type { Profile } from "../policy/profile.ts";
import { profileOf, type Resolution, type Revision, storedModule } from "../policy/revision.ts";
import { RecentCache } from "../primitives/lazy.ts";
import type { ClusterRecord, RevisionRow, Snapshot, TokenRow } from "../store/registry.ts";
import type { Bindings, RequestContext } from "./environment.ts";
import { Replica } from "./replica.ts";
import { storageFailure, withRegistry } from "./storage.ts";

/** With the wait for storage, these keep a change from taking more than ten seconds to hold everywhere. */
const REFRESH_AGE = 3000;
const TRUSTED_AGE = 8000;
/** Something unknown may just have been made, but a flood of wrong names must not become a flood of reads. */
const LOOK_AGAIN_AGE = 500;

export const resolutionIn = ({ resolution }: Pick<RevisionRow, "resolution">): Resolution =>
  fromJsonText(resolution) as unknown as Resolution;

/** This isolate's copy of the registry. */
class Directory extends Replica {
  snapshot: Snapshot | undefined;
  /** Valid tokens by their hash. */
  tokens: ReadonlyMap<string, TokenRow> = new Map();
  clusters: ReadonlyMap<string, ClusterRecord> = new Map();
  /** The latest revision of each, ready to judge by. */
  profiles: ReadonlyMap<string, Profile> = new Map();
  private readonly modules = new RecentCache<PolicyModule | undefined>(512);
  private readonly olderRevisions = new RecentCache<Profile | undefined>(64);

  /** Says whether the copy can be trusted to know of every revocation. */
  isCurrent(context: RequestContext): boolean | Promise<boolean> {
    if (this.age >= TRUSTED_AGE) return this.within(TRUSTED_AGE, context);
    this.refreshAfter(REFRESH_AGE, context);
    return true;
  }

  /** Looks something up, in the last good copy if need be, and once more in a new one if it is not there. */
  async find<T>(context: RequestContext, look: () => T | undefined): Promise<T | undefined> {
    await this.isCurrent(context);
    if (look() === undefined && !(await this.within(LOOK_AGAIN_AGE, context))) throw storageFailure();
    return look();
  }

  /** For a listing, or a write that must build on the latest state. */
  async latest(context: RequestContext): Promise<Snapshot> {
    if (!(await this.within(0, context)) || !this.snapshot) throw storageFailure();
    return this.snapshot;
  }

  async module(env: Bindings, digest: string): Promise<PolicyModule> {
    const known =
      BUILT_IN_MODULES.find((module) => module.digest === digest) ?? this.modules.get(digest, () => undefined);
    if (known) return known;
    const content = await withRegistry(env, (registry) => registry.content(digest));
    if (content === undefined) throw storageFailure();
    return this.modules.get(digest, () => storedModule(digest, content)) as PolicyModule;
  }

  /** `name` or `name@revision` */
  async profile(context: RequestContext, reference: string): Promise<Profile | undefined> {
    const [, name = "", number] = /^(.*?)(?:@([1-9]\d{0,8}))?$/s.exec(reference) ?? [];
    const latest = await this.find(context, () => {
      const found = this.profiles.get(name);
      return (found?.revision ?? 0) >= Number(number ?? 1) ? found : undefined;
    });
    if (!latest || number === undefined || latest.revision === Number(number)) return latest;
    const known = this.olderRevisions.get(reference, () => undefined);
    if (known) return known;
    const [row] = await withRegistry(context.env, (registry) => registry.revisions(name, Number(number) + 1, 1));
    const profile = row && (await this.load(context.env, row));
    return this.olderRevisions.get(reference, () => profile);
  }

  protected override async read({ env }: RequestContext): Promise<void> {
    const snapshot = await withRegistry(env, (registry) => registry.snapshot(this.snapshot?.generation ?? -1));
    if (!snapshot) return;
    // Everything is fetched before anything changes, so a read that fails leaves the last good profiles whole.
    const profiles = await Promise.all(
      snapshot.profiles.map(async (row) => {
        const known = this.profiles.get(row.name);
        return [row.name, known?.revision === row.revision ? known : await this.load(env, row)] as const;
      }),
    );
    if (snapshot.generation <= (this.snapshot?.generation ?? -1)) return;
    this.snapshot = snapshot;
    this.profiles = new Map(profiles);
    this.clusters = new Map(snapshot.clusters.map((cluster) => [cluster.name, cluster]));
    this.tokens = new Map(
      snapshot.tokens.filter(({ revokedAt }) => revokedAt === null).map((token) => [token.hash, token]),
    );
  }

  private async load(env: Bindings, row: Omit<RevisionRow, "source">): Promise<Profile> {
    const revision: Revision = { name: row.name, revision: row.revision, ...resolutionIn(row) };
    return profileOf(revision, await Promise.all(revision.pins.map(({ digest }) => this.module(env, digest))));
  }
}

export const directory: Directory = new Directory();

/** Runs a write to the registry. This isolate sees it at once. */
export const changeRegistry: typeof withRegistry = (env, use) =>
  withRegistry(env, use).finally(() => directory.expire());
