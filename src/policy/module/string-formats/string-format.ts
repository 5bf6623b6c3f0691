export interface StringFormat {
  /** Completes "... is not". */
  readonly noun: string;
  readonly fix: string;
  test(text: string): boolean;
}

export type Formats = Readonly<Record<string, StringFormat>>;

export function format(noun: string, test: RegExp | StringFormat["test"], fix: string): StringFormat {
  return { noun, fix, test: test instanceof RegExp ? (text) => test.test(text) : test };
}
