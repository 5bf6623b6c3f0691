import type { RequestContext } from "./environment.ts";

/** How long a request waits for storage before it goes on without. */
const PATIENCE = 1500;
/** Among heavy work a timer measures the neighbours, not storage. The Worker that hands over times each call. */
const PATIENCE_AMONG_HEAVY_WORK = 120_000;
/** After a failure, requests do not wait again for this long. */
const REST = 2000;

/** An isolate's copy of something in storage, which lets requests be served without reading any. */
export abstract class Replica {
  /** When the last read that succeeded was started. */
  private readAt = -Infinity;
  private failedAt = -Infinity;
  private reading: { readonly startedAt: number; readonly done: Promise<boolean> } | undefined;
  private expiredAt = -Infinity;

  /** Brings the copy up to date, or throws. Reads may overlap. */
  protected abstract read(context: RequestContext): Promise<void>;

  /** In milliseconds. Infinite for a copy that was never read. */
  get age(): number {
    return this.readAt <= this.expiredAt ? Infinity : Date.now() - this.readAt;
  }

  /** For after a write: no read that has already started counts. */
  expire(): void {
    this.expiredAt = Date.now();
    this.failedAt = -Infinity;
    this.reading = undefined;
  }

  /** Starts a read behind the reply, if the copy is older than this. */
  refreshAfter(age: number, context: RequestContext): void {
    if (this.age > age && !this.reading && !this.isResting) this.start(context);
  }

  /** Waits until the copy is no older than this, and says whether it is. */
  async within(age: number, context: RequestContext, patience = PATIENCE): Promise<boolean> {
    if (this.age < age) return true;
    if (this.isResting) return false;
    const isRecent = this.reading && Date.now() - this.reading.startedAt < Math.min(age, PATIENCE);
    const done = isRecent && this.reading ? this.reading.done : this.start(context);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const timeout = new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, context.env.handover ? PATIENCE_AMONG_HEAVY_WORK : patience, false);
    });
    const isRead = await Promise.race([done, timeout]);
    if (timer !== undefined) clearTimeout(timer);
    if (!isRead) this.fail();
    return isRead;
  }

  private get isResting(): boolean {
    return Date.now() - this.failedAt < REST;
  }

  private fail(): false {
    this.failedAt = Date.now();
    this.reading = undefined;
    return false;
  }

  private start(context: RequestContext): Promise<boolean> {
    const startedAt = Date.now();
    const succeed = (): true => {
      if (this.reading?.done === done) {
        this.reading = undefined;
        this.expiredAt = -Infinity;
      }
      this.readAt = Math.max(this.readAt, startedAt);
      this.failedAt = -Infinity;
      return true;
    };
    const done: Promise<boolean> = this.read(context).then(succeed, () => this.fail());
    this.reading = { startedAt, done };
    context.executionCtx.waitUntil(done);
    return done;
  }
}
