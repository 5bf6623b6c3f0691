import type { Finding, Result } from "../engine/verdict.ts";
import type { Position, Source } from "../manifest/source.ts";
import type { Unreadable } from "../manifest/unreadable.ts";
import { type FieldPath, parsePath } from "../primitives/field-path.ts";

export interface Place extends Position {
  readonly file: string;
}

/** Leads from a position in a text that was made, and the field that is there, to the file that set it. */
export type Origin = (at: Position, path: FieldPath) => Place;

/** A text to judge. */
export interface Unit {
  readonly source: Source;
  /** Absent when the text is that of a file. */
  readonly origin?: Origin | undefined;
  /** Nothing uses it, and it may be a patch. */
  readonly isFragment?: boolean;
}

/** Why something gives no objects: a fault, or what it lacks. It may stand for one object that is not checked. */
export interface Unbuilt extends Unreadable {
  readonly identity?: Pick<Result, "apiVersion" | "kind" | "namespace" | "name">;
}

/** What a kustomization or a chart gives. */
export interface Rendering {
  readonly units: readonly Unit[];
  readonly unbuilt: readonly Unbuilt[];
}

export const startOf = (file: string): Place => ({ file, line: 1, column: 1, endColumn: 2 });

/** Points a result at the files that its text was made of. */
export function placed(result: Result, { origin }: Unit, root: string | undefined): Result {
  if (!origin) return root === undefined ? result : { ...result, root };
  const place = <T extends Finding>(finding: T): T => {
    const { line = 1, column = 1, endColumn = 2, path } = finding;
    return { ...finding, ...origin({ line, column, endColumn }, parsePath(path) ?? []) };
  };
  const { file, line } = origin({ line: result.line ?? 1, column: 1, endColumn: 2 }, []);
  return { ...result, file, line, root, findings: result.findings.map(place), exempted: result.exempted.map(place) };
}
