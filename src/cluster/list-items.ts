import { fromJsonText } from "../manifest/json-text.ts";
import type { JsonObject } from "../primitives/json.ts";

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

/** Inside the list's own object, and its `items`. */
const ITEM_DEPTH = 2;
const STAND_IN = Buffer.from("0");

/** Cuts the JSON of a list into the texts of its items, for the parser that keeps large integers exact. */
class ListItems {
  private readonly envelope: Buffer[] = [];
  private item: Buffer[] = [];
  private depth = 0;
  private isInList = false;
  private isInString = false;
  private isEscaped = false;

  /** All that has come, with each item as `0`. */
  get rest(): string {
    return Buffer.concat(this.envelope).toString();
  }

  /** The items that end in this chunk. */
  *take(chunk: Buffer): Generator<string> {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (this.isInString) {
        this.isInString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      } else if (byte === QUOTE) {
        this.isInString = true;
      } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        if (this.depth === ITEM_DEPTH - 1) this.isInList = byte === OPEN_LIST;
        if (this.depth++ !== ITEM_DEPTH || !this.isInList) continue;
        this.envelope.push(Buffer.concat([chunk.subarray(start, at), STAND_IN]));
        start = at;
      } else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && --this.depth === ITEM_DEPTH && this.isInList) {
        const text = Buffer.concat([...this.item, chunk.subarray(start, at + 1)]).toString();
        [this.item, start] = [[], at + 1];
        yield text;
      }
    }
    (this.isInList && this.depth > ITEM_DEPTH ? this.item : this.envelope).push(chunk.subarray(start));
  }
}

async function* itemsOf(body: AsyncIterable<Buffer>): AsyncGenerator<JsonObject, JsonObject | undefined> {
  const items = new ListItems();
  try {
    for await (const chunk of body) for (const text of items.take(chunk)) yield fromJsonText(text) as JsonObject;
    return fromJsonText(items.rest) as JsonObject;
  } catch {
    return undefined;
  }
}

/**
 * Hands over the items of a Kubernetes list as they arrive, because one page of ConfigMaps can be 500 MB. Gives the
 * rest of the list, or nothing if it was cut off or is not JSON.
 */
export async function readList(
  body: AsyncIterable<Buffer>,
  onItem: (item: JsonObject) => unknown,
): Promise<JsonObject | undefined> {
  const items = itemsOf(body);
  try {
    for (let next = await items.next(); ; next = await items.next()) {
      if (next.done) return next.value;
      onItem(next.value);
    }
  } finally {
    await items.return(undefined);
  }
}
