export const BOUNDS = {
  /** For all that one address takes, in milliseconds. */
  time: 120_000,
  /** How long a server may send nothing. */
  silence: 20_000,
  /** In bytes: what one address may send, and what that may unpack to. */
  download: 256 * 2 ** 20,
  unpacked: 2 ** 30,
  /** A file or an index, which is read whole. */
  file: 64 * 2 ** 20,
  entries: 200_000,
};

export type Bounds = Readonly<typeof BOUNDS>;

export interface Settings {
  /** That of the cache. */
  readonly folder: string;
  /** Without this, only the cache is read. */
  readonly isOnline: boolean;
  /** With none, any host is allowed. */
  readonly hosts: readonly string[];
  readonly bounds?: Partial<Bounds>;
  readonly onProgress?: (text: string) => void;
}
