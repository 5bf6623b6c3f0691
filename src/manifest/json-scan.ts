/** What the brackets of a JSON value say about it, before any memory is spent on parsing it. */
export interface JsonExtent {
  /** Absent when the value never closes. */
  readonly end: number | undefined;
  readonly values: number;
  readonly keys: number;
  readonly depth: number;
}

/** The offset after the string that opens at `start`. */
export function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

export function skipBlanks(text: string, start: number): number {
  const blanks = /[ \t\r\n]*/y;
  blanks.lastIndex = start;
  blanks.test(text);
  return blanks.lastIndex;
}

/** Measures the list or object that opens at `start`. It need not be valid. */
export function scanJson(text: string, start: number): JsonExtent {
  let [values, keys, level, depth] = [1, 0, 0, 0];
  for (let offset = start; offset < text.length; offset++) {
    const char = text[offset];
    if (char === '"') offset = endOfString(text, offset) - 1;
    else if (char === ",") values++;
    else if (char === ":") keys++;
    else if (char === "{" || char === "[") {
      depth = Math.max(depth, ++level);
      if (text[offset + 1] !== "}" && text[offset + 1] !== "]") values++;
    } else if ((char === "}" || char === "]") && --level === 0) return { end: offset + 1, values, keys, depth };
  }
  return { end: undefined, values, keys, depth };
}
