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

/** A cache whose keys come from requests, and which must so forget: the oldest entry goes first. */
export class RecentCache<Value> {
  private readonly entries = new Map<string, Value>();
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  get(key: string, create: () => Value): Value {
    const value = getOrCreate(this.entries, key, create);
    if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value ?? "");
    return value;
  }
}
