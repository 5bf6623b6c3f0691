import { readFileSync } from "node:fs";
import { evaluateRemotely, type Part, type Service, ServiceError } from "../client/client.ts";
import { excusingOld } from "../engine/amend.ts";
import { type Result, type Verdict, withResults } from "../engine/verdict.ts";
import { LIMITS } from "../primitives/limits.ts";
import { type Files, findFiles, manifestsAmong } from "./files.ts";
import { earlierVersions } from "./git.ts";
import type { Inputs } from "./inputs.ts";

const RETRIES = 4;
/** What a part's headers take in a form. */
const PART_OVERHEAD = 300;

const partOf = (part: string, file: string, content: Buffer = readFileSync(file)): Part => ({
  part,
  file,
  content: new Uint8Array(content),
});

export async function judgeByService(
  service: Service,
  { choice, policy, paths }: Inputs,
  files: Files,
  base: string | undefined,
): Promise<Verdict> {
  const names = manifestsAmong(files);
  if (names.length === 0) throw new Error(`No file of ${paths.join(", ")} holds a Kubernetes manifest.`);
  const policies = findFiles(policy).all.map((name) => partOf("policy", name));
  const judge = (parts: readonly Part[]): Promise<Verdict> => {
    const size = [...parts, ...policies].reduce((total, { content }) => total + content.length + PART_OVERHEAD, 0);
    if (size <= LIMITS.bodyBytes) return evaluateRemotely(service, choice, [...parts, ...policies], RETRIES);
    throw new Error(
      `The files take ${(size / 2 ** 20).toFixed(1)} MiB, and the limit of a request is ${LIMITS.bodyBytes / 2 ** 20}. Split the paths over several steps.`,
    );
  };

  // An earlier version that does not parse would have the whole request refused, so these are first judged alone.
  const earlier = [...(base ? earlierVersions(base, names) : [])];
  const orNothing = (error: unknown): { results: Result[] } => {
    if (error instanceof ServiceError && /no object to judge/.test(error.message)) return { results: [] };
    throw error;
  };
  const before =
    earlier.length > 0
      ? (await judge(earlier.map(([name, content]) => partOf("manifest", name, content))).catch(orNothing)).results
      : [];
  const previous = earlier.filter(([name]) => !before.some(({ file, kind }) => file === name && kind === undefined));
  const verdict = await judge([
    ...names.map((name) => partOf("manifest", name)),
    ...previous.map(([name, content]) => partOf("previous", name, content)),
  ]);
  return withResults(verdict, excusingOld(verdict.results, before), verdict.notes ?? []);
}
