import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { FIRST_SAMPLE, INCIDENTS } from "../samples.ts";
import { changesFor, type Draft, type Editing } from "./draft.ts";
import { Sharing } from "./sharing.tsx";

export function StepButton({ editing, direction }: { editing: Editing; direction: "undo" | "redo" }): JSX.Element {
  const [next] = editing[direction];
  const verb = direction === "undo" ? "Undo" : "Redo";
  return (
    <button
      type="button"
      aria-disabled={!next}
      title={next && `${verb} ${next.what}`}
      onClick={() => editing.step(direction)}
    >
      {verb}
    </button>
  );
}

export function Toolbar({ editing }: { editing: Editing }): JSX.Element {
  const { draft, replace, isKept } = editing;
  // A link is only shown beside the draft that it carries.
  const [shared, setShared] = useState<Draft>();
  return (
    <>
      <div class="toolbar">
        <div class="row samples">
          <span class="quiet">Try</span>
          {[FIRST_SAMPLE, ...INCIDENTS].map((sample) => (
            <button
              key={sample.title}
              type="button"
              aria-pressed={draft.manifest === sample.manifest}
              onClick={() => replace("the sample", changesFor(sample))}
            >
              {sample.title}
            </button>
          ))}
        </div>
        <div class="row">
          <StepButton editing={editing} direction="undo" />
          <StepButton editing={editing} direction="redo" />
          <button
            type="button"
            aria-expanded={shared === draft}
            onClick={() => setShared(shared === draft ? undefined : draft)}
          >
            Share
          </button>
        </div>
      </div>
      {shared === draft && <Sharing draft={draft} />}
      {!isKept && <p class="notice warn">The browser will not keep this draft, so a reload would lose it.</p>}
    </>
  );
}
