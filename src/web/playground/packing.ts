import { BLANK, type Draft } from "./draft.ts";

/** A short link can unpack to far more than a page can hold. */
const MOST_BYTES = 2 ** 21;
const TOO_LARGE = `A link can carry ${MOST_BYTES / 2 ** 20} MiB of text.`;

/** JSON, deflated, in the base64 of URLs. Links are kept, so this is a storage format. */
export async function pack(draft: Draft): Promise<string> {
  const json = new Blob([JSON.stringify(draft)]);
  if (json.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function inflate(packed: string): Promise<Record<string, unknown>> {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error(TOO_LARGE);
      output.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).json();
}

/** Nothing for a text that `pack` did not make. */
export async function unpack(packed: string): Promise<Draft | undefined> {
  const given = await inflate(packed).catch(() => undefined);
  if (typeof given?.manifest !== "string") return undefined;
  const known = Object.keys(BLANK).filter((name) => typeof given[name] === "string");
  return { ...BLANK, ...Object.fromEntries(known.map((name) => [name, given[name]])) };
}
