/** What one request may bring. docs/limits.md explains each. */
export const LIMITS = {
  bodyBytes: 16 * 1024 * 1024,
  objects: 10_000,
  nesting: 256,
  values: 1_000_000,
  /** More than any two objects that etcd would store, so that none escapes a webhook by its size. */
  reviewValues: 2_000_000,
  /** Of one document: its keys, its values, and the ends of its lists and mappings. */
  yamlEvents: 750_000,
  findingsPerObject: 1000,
  findingsPerRequest: 100_000,
  costPerObject: 10_000_000,
  costPerRequest: 20_000_000,
  costPerCharacter: 20,
  /** Of a module or a profile. A row of a Durable Object holds 2 MB. */
  storedBytes: 1024 * 1024,
  factBytes: 1_900_000,
  /** Of all the facts of a cluster, as JSON. An isolate holds them in memory. */
  factCharacters: 32 * 1024 * 1024,
  /** Of the facts of one kind that an agent holds, as JSON. */
  mirroredCharacters: 64 * 1024 * 1024,
  testCases: 2000,
  /** What `repeat` makes in all the test cases of one run. */
  repeatedCharacters: 5 * 1024 * 1024,
} as const;
