import { route, type Service, send } from "../client/client.ts";
import { nameOf, namespaceOf } from "../kubernetes/identity.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Change, Reflector } from "./reflector.ts";

const PART_CHARACTERS = 2_000_000;
const HEARTBEAT = 20_000;
const TIMEOUT = 15_000;
/** A kind that the service refused waits this long, so that it does not hold up the others. */
const REST = 1000;
/** Mends whatever was lost between two replicas, or with the service's storage. */
const REPLACE_EVERY = 1_800_000;

interface Backlog {
  /** When all the objects must next be sent. */
  replaceAt: number;
  confirmAt: number;
  notBefore: number;
  changes: Map<string, Change>;
}

function* partsOf(values: Iterable<object>): Generator<string> {
  let part = "";
  for (const value of values) {
    part += `${toJsonText(value)}\n`;
    if (part.length < PART_CHARACTERS) continue;
    yield part;
    part = "";
  }
  yield part;
}

/** Keeps the service's copy of the facts in step with the agent's. */
export class FactSender {
  private readonly service: Service;
  private readonly path: string;
  private readonly backlogs = new WeakMap<Reflector, Backlog>();

  constructor(service: Service, cluster: string) {
    this.service = service;
    this.path = route`/v1/clusters/${cluster}/facts`;
  }

  note(reflector: Reflector, change?: Change): void {
    const backlog = this.backlogOf(reflector);
    if (change) backlog.changes.set(`${namespaceOf(change.object)}/${nameOf(change.object)}`, change);
    // Changes pile up while the service is away, and then the whole is the shorter message.
    if (!change || backlog.changes.size > reflector.objects.size + 1000)
      Object.assign(backlog, { replaceAt: 0, changes: new Map() });
  }

  /** Sends what is due. Throws the first failure, once every kind has had its turn. */
  async sync(reflectors: Iterable<Reflector>): Promise<void> {
    const outcomes = await Promise.allSettled(
      [...reflectors].filter(({ freshUntil }) => freshUntil > 0).map((each) => this.syncKind(each)),
    );
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  private backlogOf(reflector: Reflector): Backlog {
    return getOrCreate(this.backlogs, reflector, () => ({
      replaceAt: 0,
      confirmAt: 0,
      notBefore: 0,
      changes: new Map(),
    }));
  }

  private async syncKind(reflector: Reflector): Promise<void> {
    const [backlog, now] = [this.backlogOf(reflector), Date.now()];
    const replaces = backlog.replaceAt <= now;
    if (now < backlog.notBefore || (!replaces && backlog.changes.size === 0 && now < backlog.confirmAt)) return;
    // A stale copy must not overwrite what another replica knows.
    if (reflector.freshUntil <= now) return;
    const parts = [...partsOf(replaces ? reflector.objects.values() : backlog.changes.values())];
    Object.assign(backlog, {
      changes: new Map(),
      confirmAt: now + HEARTBEAT,
      ...(replaces && { replaceAt: now + REPLACE_EVERY }),
    });
    try {
      for (const [index, body] of parts.entries()) {
        // Until the last part is in, the kind counts as stale: what is missing from it would be a false denial.
        const ttl = index < parts.length - 1 && replaces ? 0 : Math.floor((reflector.freshUntil - now) / 1000);
        const query = { kinds: reflector.need.kind, namespace: reflector.need.namespace, ttl: String(ttl) };
        await send(this.service, replaces && index === 0 ? "PUT" : "PATCH", this.path, {
          query,
          body,
          timeout: TIMEOUT,
        });
      }
    } catch (error) {
      Object.assign(backlog, { replaceAt: 0, notBefore: Date.now() + REST });
      throw error;
    }
  }
}
