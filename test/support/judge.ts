import { evaluate } from "../../src/engine/evaluate.ts";
import { Source } from "../../src/manifest/source.ts";
import { inlineBundle } from "../../src/policy/built-in.ts";
import { select } from "../../src/policy/selection.ts";

/** Takes text, bytes, an object, or a list of those. */
export const sources = (name, input = []) =>
  [input]
    .flat()
    .map(
      (item) => new Source(name, typeof item === "string" || item instanceof Uint8Array ? item : JSON.stringify(item)),
    );

export function verdictOn(
  manifests,
  {
    policy,
    facts,
    previous,
    base,
    unknowns,
    waivers,
    cluster,
    environment,
    namespace,
    now = new Date("2030-01-01"),
    ...choice
  } = {},
) {
  return evaluate({
    manifests: sources("app.yaml", manifests),
    facts: sources("facts.yaml", facts),
    previous: sources("previous.yaml", previous),
    base: sources("app.yaml", base),
    unknowns,
    waivers,
    cluster,
    environment,
    selection: select(choice, { inline: inlineBundle(sources("policy.yaml", policy)) }),
    namespace,
    now,
  });
}

export const resultOf = (manifests, options) => verdictOn(manifests, options).results[0];

/** Each finding as `action rule path`. */
export const findingsOf = (manifests, options) =>
  resultOf(manifests, options).findings.map(({ action, rule, path }) => `${action} ${rule} ${path}`.trim());
