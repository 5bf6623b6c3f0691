import { useState } from "preact/hooks";
import { FIRST_SAMPLE, type Sample } from "../samples.ts";
import { keep, recall } from "../storage.ts";

const MOST_STEPS = 30;

/** All that a verdict is asked for. A setting that is null or empty is left to the service. Links carry this. */
export interface Draft {
  readonly manifest: string;
  readonly policy: string | null;
  readonly fact: string | null;
  readonly kubernetes: string;
  readonly modules: string | null;
  readonly profile: string;
  readonly cluster: string;
}

export const BLANK: Draft = {
  manifest: "",
  policy: null,
  fact: null,
  kubernetes: "",
  modules: null,
  profile: "",
  cluster: "",
};

/** A sample leaves the user's own policy, and what judges, alone. */
export function changesFor({ manifest, facts, kubernetes = "", modules }: Sample): Partial<Draft> {
  return { manifest, fact: facts ?? null, kubernetes, modules: modules?.map((name) => `+${name}`).join() ?? null };
}

/** Takes a change back. */
export interface Step {
  readonly what: string;
  readonly changes: Partial<Draft>;
}

interface Desk {
  readonly draft: Draft;
  readonly undo: readonly Step[];
  readonly redo: readonly Step[];
}

export interface Editing extends Desk {
  /** Whether a reload would bring it back. */
  readonly isKept: boolean;
  /** For typing, which the editors can undo, and for settings. */
  change(changes: Partial<Draft>): void;
  /** For what overwrites text. */
  replace(what: string, changes: Partial<Draft>): void;
  step(direction: "undo" | "redo"): void;
}

const saved = recall("draft");
let desk: Desk = saved ? JSON.parse(saved) : { draft: { ...BLANK, ...changesFor(FIRST_SAMPLE) }, undo: [], redo: [] };
let isKept = true;

function reversal({ what, changes }: Step): Step {
  return { what, changes: Object.fromEntries(Object.entries(desk.draft).filter(([name]) => name in changes)) };
}

/** The draft outlives the view, and a reload. */
export function useDraft(): Editing {
  const [, show] = useState(desk);
  const set = (changes: Partial<Draft>, steps: Partial<Desk> = {}): void => {
    desk = { ...desk, ...steps, draft: { ...desk.draft, ...changes } };
    isKept = [desk, { ...desk, undo: [], redo: [] }].some((each) => keep("draft", JSON.stringify(each)));
    show(desk);
  };
  return {
    ...desk,
    isKept,
    change: set,
    replace: (what, changes) =>
      set(changes, { undo: [reversal({ what, changes }), ...desk.undo].slice(0, MOST_STEPS), redo: [] }),
    step(direction) {
      const [step, ...rest] = desk[direction];
      const other = direction === "undo" ? "redo" : "undo";
      if (step) set(step.changes, { [direction]: rest, [other]: [reversal(step), ...desk[other]] });
    },
  };
}
