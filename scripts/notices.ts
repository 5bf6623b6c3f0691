import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";

const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

/** The folder of each package that has code in a bundle. One whose code was all dropped is not shipped. */
function packagesIn(bundles: readonly Metafile[]): Set<string> {
  const inputs = bundles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs));
  const shipped = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0);
  return new Set(shipped.flatMap(([path]) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
}

function noticeOf(folder: string): string {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} is bundled, and states no licence.`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (files.length === 0) texts.push(`It ships no licence text. Its source is at ${repository?.url ?? repository}`);
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
}

/** The licences and notices of all that these bundles hold of other packages. */
export function noticesOf(bundles: readonly Metafile[]): string {
  const notices = [...new Set([...packagesIn(bundles)].map(noticeOf))].sort();
  return `${["kubeverdict contains code of these packages.", ...notices].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}
