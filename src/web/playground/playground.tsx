import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Finding, Verdict } from "../../engine/verdict.ts";
import { mendSource } from "../../manifest/editing/mend.ts";
import { Source } from "../../manifest/source.ts";
import { type Address, queryText } from "../address.ts";
import { type Answer, Refusal, useService } from "../api.ts";
import { useCatalog } from "../catalog.ts";
import { STARTER_FACT, STARTER_RULE } from "../samples.ts";
import { Failure } from "../states.tsx";
import { type Editing, useDraft } from "./draft.ts";
import { Editor, type Mark } from "./editor.tsx";
import { Banner, Findings } from "./findings.tsx";
import type { Place } from "./range.ts";
import { Settings } from "./settings.tsx";
import { SharedDraft } from "./sharing.tsx";
import { StepButton, Toolbar } from "./toolbar.tsx";

const TYPING_PAUSE = 200;

function formOf(texts: Readonly<Record<string, string | null>>): FormData {
  const form = new FormData();
  for (const [part, text] of Object.entries(texts))
    if (part === "manifest" || text?.trim()) form.append(part, new Blob([text ?? ""]), part);
  return form;
}

/** Each part is sent as a file of its own name. */
function useMarks({ value: verdict, error }: Answer<Verdict>, part: string): Mark[] {
  return useMemo(
    () =>
      [
        ...(verdict?.results.flatMap(({ findings }) => findings) ?? []),
        ...(verdict?.typos?.map((typo) => ({ ...typo, action: "warn" as const })) ?? []),
        ...(error instanceof Refusal ? [{ ...error.place, action: "deny" as const, message: error.message }] : []),
      ].filter(({ file }) => file === part),
    [verdict, error, part],
  );
}

interface OptionalProps {
  readonly part: "policy" | "fact";
  readonly title: string;
  readonly starter: string;
  readonly editing: Editing;
  readonly answer: Answer<Verdict>;
}

function Optional({ part, title, starter, editing, answer }: OptionalProps): JSX.Element {
  const [text, marks, name] = [editing.draft[part], useMarks(answer, part), title.toLowerCase()];
  const toggle = (): void =>
    text === null ? editing.change({ [part]: starter }) : editing.replace(`removing ${name}`, { [part]: null });
  return (
    <>
      <div class="row">
        <h2>{title}</h2>
        {text === null && editing.undo[0]?.changes[part] && <StepButton editing={editing} direction="undo" />}
        <button type="button" onClick={toggle}>
          {text === null ? "Add" : "Remove"} <span class="unseen">{name}</span>
        </button>
      </div>
      {text !== null && (
        <Editor label={title} text={text} marks={marks} onChange={(next) => editing.change({ [part]: next })} />
      )}
    </>
  );
}

export function Playground({ query }: Address): JSX.Element {
  const [editing, catalog] = [useDraft(), useCatalog()];
  const { manifest, policy, fact, modules, ...settings } = editing.draft;
  const [focus, setFocus] = useState<Place>();
  const body = useMemo(() => formOf({ manifest, policy, fact }), [manifest, policy, fact]);
  const path = `v1/evaluate${queryText({ ...settings, modules: modules ?? "" })}`;
  const answer = useService<Verdict>(path, { body, delay: TYPING_PAUSE });
  // The findings stay in place, dimmed, so that the list does not jump at each key. The verdict itself never stays.
  const shown = answer.outdated ?? answer;
  const marks = useMarks(shown, "manifest");
  const mend = (finding: Finding): boolean => {
    const { text } = mendSource(new Source("manifest", manifest), [finding]);
    if (text === manifest) return false;
    editing.replace("the edit", { manifest: text });
    setFocus({ ...finding });
    return true;
  };
  return (
    <>
      {query.draft && <SharedDraft packed={query.draft} replace={editing.replace} />}
      <Toolbar editing={editing} />
      <div class="workbench">
        <section>
          <Settings {...editing} catalog={catalog} verdict={shown.value} />
          <div class="row">
            <h2>Manifest</h2>
            <span class="quiet keys">Tab indents. To leave, press Escape and then Tab.</span>
          </div>
          <Editor
            label="Manifest"
            text={manifest}
            marks={marks}
            focus={focus}
            onChange={(text) => editing.change({ manifest: text })}
          />
          <Optional part="policy" title="Your own rule" starter={STARTER_RULE} editing={editing} answer={shown} />
          <Optional part="fact" title="Cluster facts" starter={STARTER_FACT} editing={editing} answer={shown} />
        </section>
        <section class="outcome" aria-label="Verdict">
          <Banner {...answer} />
          <div inert={answer.outdated !== undefined}>
            {answer.error && <Failure error={answer.error} />}
            {shown.value && <Findings verdict={shown.value} catalog={catalog} onChoose={setFocus} onMend={mend} />}
          </div>
        </section>
      </div>
    </>
  );
}
