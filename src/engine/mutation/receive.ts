import type { Kind } from "../../kubernetes/kinds.ts";
import { type Received, type Reception, receive } from "../../kubernetes/receive.ts";
import type { Diagnostic, Report } from "../../primitives/diagnostic.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { manifestSubject, type Subject, type User } from "../subject.ts";
import { Draft } from "./draft.ts";

export type Mutate = (draft: Draft, subject: Subject, report: Report) => void;

export interface Mutated extends Received {
  /** Only if something changed it. */
  readonly draft?: Draft | undefined;
  /** Of the mutators that failed, or could not be run. */
  readonly failures?: readonly Diagnostic[];
}

/** As `receive`, with mutators between decoding and validation. The earlier version has been through them too. */
export function receiveMutated(
  source: JsonObject,
  previous: JsonObject | undefined,
  kind: Kind,
  reception: Reception,
  mutate: Mutate,
  user?: User,
): Mutated {
  let last: Pick<Mutated, "draft" | "failures"> = {};
  const received = receive(source, previous, kind, reception, (object, oldObject) => {
    const [draft, failures]: [Draft, Diagnostic[]] = [new Draft(object, kind.struct), []];
    mutate(draft, manifestSubject({ object, oldObject, problems: [] }, kind, undefined, user), (each) =>
      failures.push(each),
    );
    last = { draft: draft.version > 0 ? draft : undefined, failures };
    return last.draft ? structuredClone(draft.object) : object;
  });
  return { ...received, ...last };
}
