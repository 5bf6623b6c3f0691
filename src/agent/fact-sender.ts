import { randomUUID } from "node:crypto";
import { type Query, route, type Service, ServiceError, send } from "../client/client.ts";
import type { KeptFields } from "../engine/cluster-facts.ts";
import { nameOf, namespaceOf } from "../kubernetes/identity.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { log } from "./log.ts";
import { type Change, objectKey, type Reflector } from "./reflector.ts";

/** The service stores a part in one go, while reviews wait. */
const PART_CHARACTERS = 250_000;
const HEARTBEAT = 20_000;
const TIMEOUT = 15_000;
/** Mends whatever was lost between two replicas. */
const REPLACE_EVERY = 1_800_000;
const LONGEST_REST = 600_000;
const TOO_LARGE = 413;
const OVERTAKEN = 409;
/** How long a kind first rests when the service refuses it, by status. Each further refusal doubles that. */
const FIRST_RESTS = new Map([
  [400, 60_000],
  [TOO_LARGE, 60_000],
  [OVERTAKEN, 4000],
]);

interface Backlog {
  readonly fields: KeptFields;
  /** When all the objects must next be sent. */
  replaceAt: number;
  confirmAt: number;
  notBefore: number;
  refusals: number;
  /** The status of the refusal that was last logged. */
  logged?: number | undefined;
  changes: Map<string, Change>;
}

function* partsOf(values: readonly object[]): Generator<{ body: string; isLast: boolean }> {
  let body = "";
  for (const value of values) {
    if (body.length >= PART_CHARACTERS) {
      yield { body, isLast: false };
      body = "";
    }
    body += `${toJsonText(value)}\n`;
  }
  yield { body, isLast: true };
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
    if (change) backlog.changes.set(objectKey(namespaceOf(change.object), nameOf(change.object)), change);
    // Changes pile up while the service is away, and then the whole is the shorter message.
    if (!change || backlog.changes.size > reflector.objects.size + 1000)
      Object.assign(backlog, { replaceAt: 0, changes: new Map() });
  }

  /** Sends what is due. Throws the first failure, once every kind has had its turn. */
  async sync(reflectors: Iterable<Reflector>): Promise<void> {
    const outcomes = await Promise.allSettled(Array.from(reflectors, (each) => this.syncKind(each)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  /** Other fields make a new start, also for a kind that was too large. */
  private backlogOf(reflector: Reflector): Backlog {
    const { fields } = reflector;
    const known = this.backlogs.get(reflector);
    if (known?.fields === fields) return known;
    const backlog = { fields, replaceAt: 0, confirmAt: 0, notBefore: 0, refusals: 0, changes: new Map() };
    this.backlogs.set(reflector, backlog);
    return backlog;
  }

  private async syncKind(reflector: Reflector): Promise<void> {
    const [backlog, now] = [this.backlogOf(reflector), Date.now()];
    const replaces = backlog.replaceAt <= now;
    if (now < backlog.notBefore || (!replaces && backlog.changes.size === 0 && now < backlog.confirmAt)) return;
    // A stale copy must not overwrite what another replica knows.
    if (reflector.freshUntil <= now) return;
    const values = [...(replaces ? reflector.objects : backlog.changes).values()];
    Object.assign(backlog, {
      changes: new Map(),
      confirmAt: now + HEARTBEAT,
      ...(replaces && { replaceAt: now + REPLACE_EVERY }),
    });
    const [upload, { freshUntil }] = [replaces ? randomUUID() : undefined, reflector];
    let method = replaces ? "PUT" : "PATCH";
    try {
      for (const { body, isLast } of partsOf(values)) {
        const ttl = String(Math.max(1, Math.floor((freshUntil - Date.now()) / 1000)));
        await this.write(method, reflector, backlog, { ttl, upload, more: String(replaces && !isLast) }, body);
        method = "PATCH";
      }
    } catch (error) {
      backlog.replaceAt = 0;
      return this.backOff(reflector, backlog, error);
    }
    if (backlog.logged) log("info", `The service takes the facts of the kind ${reflector.need.kind} again.`);
    [backlog.refusals, backlog.logged] = [0, undefined];
  }

  /** A kind that the service refuses rests, so that it does not hold up the others. Any other failure is thrown. */
  private async backOff(reflector: Reflector, backlog: Backlog, error: unknown): Promise<void> {
    const { status = 0, message } = error as ServiceError;
    const first = error instanceof ServiceError ? FIRST_RESTS.get(status) : undefined;
    if (first === undefined) throw error;
    // Two replicas that overtake each other must not do so in step.
    backlog.notBefore =
      Date.now() + Math.min(first * 2 ** backlog.refusals++, LONGEST_REST) * (0.5 + Math.random() / 2);
    if (status === OVERTAKEN) return;
    if (backlog.logged !== status) {
      const effect = "Reviews are still judged with them, but check --cluster skips the rules that read them.";
      log("warn", `The service refuses the facts of the kind ${reflector.need.kind}. ${effect} ${message}`);
    }
    backlog.logged = status;
    // What has got through would take the room of other kinds.
    if (status === TOO_LARGE) await this.write("PUT", reflector, backlog, { ttl: "0" }, "");
  }

  private write(method: string, { need }: Reflector, { fields }: Backlog, more: Query, body: string): Promise<unknown> {
    const query = { kinds: need.kind, namespace: need.namespace, fields: JSON.stringify(fields), ...more };
    return send(this.service, method, this.path, { query, body, timeout: TIMEOUT });
  }
}
