import { Miniflare } from "miniflare";
import { afterAll } from "vitest";
import { COMPATIBILITY_DATE, DURABLE_OBJECTS } from "../../src/cli/workerd.ts";

/** Runs the built bundle in workerd, with production's limits: no `eval`, `Buffer` or `process`. */
export function worker(bindings, wrapper = undefined) {
  const instance = new Miniflare({
    modules: [
      ...(wrapper ? [{ type: "ESModule", path: "dist/wrapper.js", contents: wrapper }] : []),
      { type: "ESModule", path: "dist/worker.js" },
    ],
    compatibilityDate: COMPATIBILITY_DATE,
    cf: false,
    bindings,
    durableObjects: Object.fromEntries(
      Object.entries(DURABLE_OBJECTS).map(([name, className]) => [name, { className, useSQLite: true }]),
    ),
  });
  afterAll(() => instance.dispose());
  const send = async (path, init) => fetch(new URL(path, await instance.ready), init);
  const post = (path, body, headers) => {
    const isPlain = Object.getPrototypeOf(body) === Object.prototype;
    return send(path, { method: "POST", headers, body: isPlain ? JSON.stringify(body) : body, duplex: "half" });
  };
  return { send, post, url: () => instance.ready.then(({ origin }) => origin) };
}

export function form(...parts) {
  const body = new FormData();
  for (const [part, content, file = `${part}.yaml`] of parts) {
    body.append(part, new Blob([typeof content === "string" ? content : JSON.stringify(content)]), file);
  }
  return body;
}
