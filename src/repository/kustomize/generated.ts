import type { Source } from "../../manifest/source.ts";
import { startOf, Written } from "../written.ts";
import type { Kustomization } from "./kustomization.ts";

/** The files that one field of the ConfigMap generators names, those of the root first. */
function filesOf(
  field: string,
  closure: readonly Kustomization[],
  read: (file: string) => Source | undefined,
): Source[] {
  return closure
    .toReversed()
    .flatMap(({ references }) => references)
    .filter(({ at }) => at[0] === "configMapGenerator" && at[2] === field)
    .flatMap(({ name }) => read(name) ?? []);
}

/** The file, or the line of an env file, that gave a generated ConfigMap one of its values. */
export function generatedFrom(
  key: string,
  value: string,
  closure: readonly Kustomization[],
  read: (file: string) => Source | undefined,
): Written | undefined {
  const whole = filesOf("files", closure, read).find(({ text }) => text.trim() === value.trim());
  if (whole) {
    const [document = new Written(undefined, () => startOf(whole))] = Written.documentsOf(whole);
    return document.as(value);
  }
  for (const source of filesOf("envs", closure, read)) {
    const index = source.text.split("\n").findLastIndex((line) => line.trim() === `${key}=${value}`.trim());
    const place = { source, line: index + 1, column: 1, endColumn: key.length + value.length + 2 };
    if (index >= 0) return new Written(value, () => place);
  }
  return undefined;
}
