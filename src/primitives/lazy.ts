/** Defers work to its first use, which keeps it out of start-up. */
export function lazy<T>(create: () => T): () => T {
  let created: { value: T } | undefined;
  return () => {
    created ??= { value: create() };
    return created.value;
  };
}

export function getOrCreate<K, V>(
  cache: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  create: () => V,
): V {
  let value = cache.get(key);
  if (value === undefined) {
    value = create();
    cache.set(key, value);
  }
  return value;
}

/**
 * The one copy that V8 keeps of a property name. A substring points into its whole text, so it is slow as a key, and
 * in a cache it would keep a whole request alive.
 */
export function interned(text: string): string {
  const holder = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0] ?? text;
}

/** A cache whose keys come from requests, and which must so forget: the oldest entry goes first. */
export class RecentCache<Value> {
  private readonly entries = new Map<string, Value>();
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  get(key: string, create: (key: string) => Value): Value {
    const known = this.entries.get(key);
    if (known !== undefined) return known;
    const copy = interned(key);
    const value = create(copy);
    this.entries.set(copy, value);
    if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value ?? "");
    return value;
  }
}
