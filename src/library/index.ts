import * as z from "zod";
import { evaluate as judge } from "../engine/evaluate.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { Source } from "../manifest/source.ts";
import { inlineBundle } from "../policy/built-in.ts";
import { parseWith } from "../policy/errors.ts";
import { notesOnChoice, select } from "../policy/selection.ts";
import { InputError } from "../primitives/errors.ts";
import type * as Api from "./api.ts";

const [text, documents] = [z.string().optional(), z.custom<Api.Documents>().optional()];
const engineOptions = z.strictObject({
  kubernetes: text,
  openshift: text,
  modules: z.union([z.string(), z.array(z.string())]).optional(),
  policy: documents,
});
const surroundingsShape = z.strictObject({ facts: documents, previous: documents, namespace: text });

function sourcesOf(name: string, given: Api.Documents = []): Source[] {
  return [given].flat().map((item: unknown) => {
    if (typeof item === "string" || item instanceof Uint8Array) return new Source(name, item);
    if (typeof item === "object" && item !== null) return new Source(name, toJsonText(item));
    throw new InputError(`Give text or objects, not ${String(item)}.`);
  });
}

export const createEngine: typeof Api.createEngine = (options = {}) => {
  const { modules, policy, ...release } = parseWith(engineOptions, options);
  const choice = { ...release, modules: Array.isArray(modules) ? modules.join() : modules };
  const selection = select(choice, { inline: inlineBundle(sourcesOf("policy", policy)) });
  return {
    async evaluate(manifests, surroundings = {}) {
      const { facts, previous, namespace } = parseWith(surroundingsShape, surroundings);
      const verdict = judge({
        manifests: sourcesOf("body", manifests),
        facts: sourcesOf("facts", facts),
        previous: sourcesOf("previous", previous),
        namespace,
        selection,
        notes: notesOnChoice(choice, selection),
        now: new Date(),
        unlimited: true,
      });
      // A copy that shares nothing with the engine, and has no field that is undefined.
      return JSON.parse(JSON.stringify(verdict));
    },
  };
};

export const evaluate: typeof Api.evaluate = async (manifests, options = {}) => {
  const { facts, previous, namespace, ...choice } = parseWith(engineOptions.extend(surroundingsShape.shape), options);
  return createEngine(choice).evaluate(manifests, { facts, previous, namespace });
};
