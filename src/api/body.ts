import type { HonoRequest, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { InputError, LIMITS, LimitError } from "../formats/limits.ts";
import { enumerate, quote } from "../formats/wording.ts";
import { Source } from "../manifest/source.ts";

export const PART_NAMES = ["manifest", "policy", "fact", "previous"] as const;
export type Parts = Record<(typeof PART_NAMES)[number], Source[]>;

export const limitBody: MiddlewareHandler = bodyLimit({
  maxSize: LIMITS.bodyBytes,
  onError: () => {
    throw new LimitError(`The body is larger than ${LIMITS.bodyBytes / 2 ** 20} MiB. Send it in several requests.`);
  },
});

const PATIENCE_MILLISECONDS = 1000;

async function discard(body: ReadableStream<Uint8Array>): Promise<void> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > 2 * LIMITS.bodyBytes) return;
  }
}

/** workerd closes a connection whose body is unread, and a caller that is still sending would never see the refusal. */
export const finishReading: MiddlewareHandler = async ({ req }, next) => {
  await next();
  const { body } = req.raw;
  if (body && !req.raw.bodyUsed)
    await Promise.race([discard(body).catch(() => {}), scheduler.wait(PATIENCE_MILLISECONDS)]);
};

async function readForm(request: HonoRequest): Promise<FormData> {
  try {
    return await request.raw.formData();
  } catch (error) {
    throw new InputError(`The body is not valid multipart/form-data: ${(error as Error).message}`);
  }
}

/** Any body that is not a form is one manifest file, whatever its content type claims. */
export async function readParts(request: HonoRequest): Promise<Parts> {
  const parts: Parts = { manifest: [], policy: [], fact: [], previous: [] };
  if (!/^multipart\/form-data\b/i.test(request.header("content-type") ?? "")) {
    return { ...parts, manifest: [new Source("body", new Uint8Array(await request.arrayBuffer()))] };
  }
  for (const [name, content] of await readForm(request)) {
    const part = PART_NAMES.find((known) => known === name);
    if (!part) throw new InputError(`There is no part ${quote(name)}. Use ${enumerate(PART_NAMES, "or")}.`);
    const isText = typeof content === "string";
    parts[part].push(isText ? new Source(name, content) : new Source(content.name || name, await content.bytes()));
  }
  return parts;
}
