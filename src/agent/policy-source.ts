import { route, type Service, send } from "../client/client.ts";
import { fromJsonText } from "../manifest/json-text.ts";
import type { Source } from "../manifest/source.ts";
import { inlineBundle } from "../policy/built-in.ts";
import { offerIn, type Portable } from "../policy/revision.ts";
import { type Selection, select } from "../policy/selection.ts";
import { formatRelease, type Release } from "../primitives/release.ts";
import type { ProfileCache } from "./profile-cache.ts";

const TIMEOUT = 3000;

/** Looks for the policies in force, and hands them over when they have changed. After a failure the last ones hold. */
export type PolicySource = (release: Release, adopt: (selection: Selection) => void) => Promise<void>;

export function fromFiles(read: () => Promise<Source[]>): PolicySource {
  let adopted = "";
  return async (release, adopt) => {
    const sources = await read();
    const state = JSON.stringify([release, sources.map(({ text }) => text)]);
    if (state !== adopted) adopt(select({ kubernetes: formatRelease(release) }, { inline: inlineBundle(sources) }));
    adopted = state;
  };
}

function selectionIn(text: string): Selection {
  const portable = fromJsonText(text) as unknown as Portable;
  if (portable.format !== 1) throw new Error("The profile is in a newer format. Upgrade the agent.");
  return select({ kubernetes: portable.kubernetes }, offerIn(portable));
}

export function fromService(service: Service, cluster: string, cache: ProfileCache): PolicySource {
  let [etag, hasAdopted] = ["", false];
  let reported: Release | undefined;
  return async (release, adopt) => {
    if (!hasAdopted) {
      // One that cannot be read is replaced below.
      const cached = await cache
        .read()
        .then((text) => (text === undefined ? undefined : selectionIn(text)))
        .catch(() => undefined);
      if (cached) adopt(cached);
      hasAdopted = cached !== undefined;
    }
    if (release !== reported) {
      const body = JSON.stringify({ kubernetes: formatRelease(release) });
      await send(service, "PUT", route`/v1/clusters/${cluster}/release`, { body, timeout: TIMEOUT });
      reported = release;
    }
    const reply = await send(service, "GET", route`/v1/clusters/${cluster}/profile`, {
      headers: { "if-none-match": etag },
      timeout: TIMEOUT,
    });
    if (reply.status === 304) return;
    adopt(selectionIn(reply.text));
    hasAdopted = true;
    await cache.write(reply.text);
    etag = reply.headers.get("etag") ?? "";
  };
}
