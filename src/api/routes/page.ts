import assets from "../../generated/web.json" with { type: "json" };
import type { Endpoint } from "../endpoint.ts";

const COMMON = { "x-content-type-options": "nosniff", "referrer-policy": "no-referrer", "cache-control": "no-cache" };

const FILES = [
  ["/app.js", "script", "text/javascript"],
  ["/app.css", "style", "text/css"],
  ["/icon.svg", "icon", "image/svg+xml"],
  ["/rules.json", "rules", "application/json"],
] as const;

/** The editor writes style sheets of its own, which the nonce lets through, and draws its marks as data URLs. */
const policyWith = (nonce: string): string =>
  `default-src 'none'; script-src 'self'; style-src 'self' 'nonce-${nonce}'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;

const common = { method: "get", access: "anyone", responses: { 200: { description: "The file." } } } as const;

export const pageEndpoints: readonly Endpoint[] = [
  {
    ...common,
    path: "/",
    operationId: "page",
    summary: "The web page",
    handle(context) {
      const nonce = crypto.randomUUID();
      return context.html(assets.page.replace("NONCE", nonce), 200, {
        ...COMMON,
        "content-security-policy": policyWith(nonce),
      });
    },
  },
  ...FILES.map(
    ([path, name, type]): Endpoint => ({
      ...common,
      path,
      operationId: name,
      summary: `The ${name} of the web page`,
      handle(context) {
        const headers = { ...COMMON, etag: `"${assets.digest}"`, "content-type": `${type}; charset=utf-8` };
        return context.req.header("if-none-match")?.includes(assets.digest)
          ? context.body(null, 304, headers)
          : context.body(assets[name], 200, headers);
      },
    }),
  ),
];
