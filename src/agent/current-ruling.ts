import { setTimeout as sleep } from "node:timers/promises";
import { admit, type Ruling, type Submitted } from "../engine/admit.ts";
import { NAMESPACE_KIND } from "../engine/context.ts";
import { type Lookup, lookupKey, MOST_READINGS, type Reading } from "../engine/fact-trail.ts";
import type { Selection } from "../policy/selection.ts";
import { FactReader } from "./fact-reader.ts";
import type { Mirror } from "./mirror.ts";

/** What a watch is given to bring the objects that are too many to read. */
const WATCH_DELAY = 250;

/** Nothing can be judged yet. The webhook's failure policy decides. */
export class NotReady extends Error {}

export interface Current {
  readonly ruling: Ruling;
  readonly readings: readonly Reading[];
}

/** Judges by the mirror, reads from the API server the facts that the ruling rests on, and judges again. */
export class CurrentJudge {
  private readonly mirror: Mirror;
  private readonly reader: FactReader;

  constructor(mirror: Mirror) {
    this.mirror = mirror;
    this.reader = new FactReader(mirror);
  }

  /** `patience` is how long the reading may take, in milliseconds. */
  async rule(submitted: Submitted, selection: Selection, patience: number): Promise<Current> {
    const [asked, readings, unread] = [new Set<string>(), [] as Reading[], [] as Lookup[]];
    const judge = (staleKinds: readonly string[] = []): Ruling => {
      const cluster = this.mirror.facts(staleKinds).correctedBy([...readings]);
      return admit(submitted, { selection, cluster, now: new Date() });
    };
    let ruling = judge();
    const start = Date.now();
    const waitUntil = (delay: number): Promise<undefined> =>
      sleep(Math.max(0, start + delay - Date.now()), undefined, { ref: false });
    const read = async (lookup: Lookup): Promise<void> => {
      if (asked.add(lookupKey(lookup)).size > MOST_READINGS || this.reader.isTooWide(lookup))
        return waitUntil(Math.min(WATCH_DELAY, patience));
      const reading = await Promise.race([this.reader.read(lookup), waitUntil(patience)]);
      if (reading) readings.push(reading);
      else unread.push(lookup);
    };
    const doubts = (): Lookup[] => this.doubtsAbout(ruling).filter((lookup) => !asked.has(lookupKey(lookup)));
    for (let open = doubts(); open.length > 0; open = doubts()) {
      await Promise.all(open.map(read));
      ruling = judge();
    }

    const kinds = unread.filter((lookup) => this.isAtStake(lookup, ruling)).map(({ kind }) => kind);
    if (kinds.length === 0) return { ruling, readings };
    const certain = judge(kinds);
    if (certain.result.verdict === "deny") return { ruling: certain, readings };
    throw new NotReady(`The API server did not say in time which objects of the kind ${kinds[0]} there are.`);
  }

  /** An object that was found by its name is only read again for a denial, unless it is a Namespace. */
  private doubtsAbout({ trail, result }: Ruling): Lookup[] {
    return trail.lookups.filter(
      (lookup) => result.verdict === "deny" || lookup.kind === NAMESPACE_KIND || !this.reader.isHit(lookup),
    );
  }

  /** The mirror stands in for a read that failed, but its lack of an object denies nothing, and excuses no Namespace. */
  private isAtStake(lookup: Lookup, { result }: Ruling): boolean {
    const isFresh = (this.mirror.reflectorFor(lookup)?.freshUntil ?? 0) > Date.now();
    return isFresh && !this.reader.isHit(lookup) && (result.verdict === "deny" || lookup.kind === NAMESPACE_KIND);
  }
}
