import { route, type Service, ServiceError, send } from "../client/client.ts";
import type { Source } from "../manifest/source.ts";
import { inlineBundle } from "../policy/built-in.ts";
import { type Selection, select } from "../policy/selection.ts";
import { formatRelease, type Release } from "../primitives/release.ts";
import type { ProfileCache } from "./profile-cache.ts";
import { wholeProfileIn } from "./whole-profile.ts";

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

export function fromService(service: Service, cluster: string, cache: ProfileCache): PolicySource {
  let [etag, hasAdopted] = ["", false];
  let reported: Release | undefined;
  let unsaved: string | undefined;
  return async (release, adopt) => {
    if (!hasAdopted) {
      // One that cannot be read is replaced below.
      const cached = await cache
        .read()
        .then((text) => (text === undefined ? undefined : wholeProfileIn(text)))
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
    }).catch((error: unknown) => {
      // The cluster may have been deleted, and one that is registered anew has no release.
      if (error instanceof ServiceError && error.status === 401) reported = undefined;
      throw error;
    });
    if (reply.status !== 304 || etag === "") {
      adopt(wholeProfileIn(reply.text));
      [hasAdopted, unsaved, etag] = [true, reply.text, reply.headers.get("etag") ?? ""];
    }
    if (unsaved !== undefined) await cache.write(unsaved);
    unsaved = undefined;
  };
}
