import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Reference } from "../engine/testing/reference.ts";
import type { Verdict } from "../engine/verdict.ts";
import { Refusal, useService } from "./api.ts";
import { Editor, type Mark } from "./editor.tsx";
import { Findings } from "./findings.tsx";
import { Failure, Select } from "./parts.tsx";
import { FIRST_SAMPLE, INCIDENTS, type Sample, STARTER_RULE } from "./samples.ts";

const TYPING_PAUSE = 200;

interface Draft {
  readonly manifest: string;
  readonly policy: string;
  readonly fact: string;
  readonly kubernetes: string;
  readonly modules: readonly string[];
}

function formOf(texts: Readonly<Record<string, string>>): FormData {
  const form = new FormData();
  for (const [part, text] of Object.entries(texts))
    if (part === "manifest" || text.trim() !== "") form.append(part, new Blob([text]), part);
  return form;
}

function ModulePicker({
  reference,
  chosen,
  onChange,
}: {
  reference: Reference;
  chosen: readonly string[];
  onChange(names: string[]): void;
}): JSX.Element {
  const toggle = (name: string): void =>
    onChange(chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name]);
  return (
    <details class="modules">
      <summary>Modules ({chosen.length})</summary>
      <div>
        {reference.modules
          .filter(({ rules }) => rules.length > 0)
          .map(({ name, description }) => (
            <label key={name} title={description}>
              <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} /> {name}
            </label>
          ))}
      </div>
    </details>
  );
}

export function Playground({ reference }: { reference: Reference }): JSX.Element {
  const standard = reference.modules.filter(({ isDefault }) => isDefault).map(({ name }) => name);
  const draftOf = ({
    manifest,
    facts = "",
    kubernetes = reference.releases[0] ?? "",
    modules = [],
  }: Sample): Draft => ({
    manifest,
    kubernetes,
    fact: facts,
    policy: "",
    modules: [...standard, ...modules],
  });
  const [draft, setDraft] = useState(() => draftOf(FIRST_SAMPLE));
  const [focus, setFocus] = useState<Mark>();
  const change = (changes: Partial<Draft>): void => setDraft((last) => ({ ...last, ...changes }));
  const { manifest, policy, fact, kubernetes, modules } = draft;

  const body = useMemo(() => formOf({ manifest, policy, fact }), [manifest, policy, fact]);
  const {
    value: verdict,
    error,
    isPending,
  } = useService<Verdict>(
    `v1/evaluate?${new URLSearchParams({ kubernetes, modules: modules.join() })}`,
    body,
    TYPING_PAUSE,
  );
  const marks = useMemo(() => {
    const at = (file: string): Mark[] =>
      error instanceof Refusal && error.place.file === file
        ? [{ ...error.place, action: "deny", message: error.message }]
        : [];
    return {
      manifest: verdict?.results.flatMap(({ findings }) => findings) ?? [],
      policy: at("policy"),
      fact: at("fact"),
    };
  }, [verdict, error]);

  const optional = (part: "policy" | "fact", title: string, starter: string): JSX.Element => (
    <>
      <div class="row">
        <h2>{title}</h2>
        <button type="button" onClick={() => change({ [part]: draft[part] === "" ? starter : "" })}>
          {draft[part] === "" ? "Add" : "Remove"} <span class="unseen">{title.toLowerCase()}</span>
        </button>
      </div>
      {draft[part] !== "" && (
        <Editor
          label={title}
          text={draft[part]}
          marks={marks[part]}
          onChange={(text) => change({ [part]: text || "\n" })}
        />
      )}
    </>
  );

  return (
    <>
      <div class="row samples">
        <span class="quiet">Try</span>
        {[FIRST_SAMPLE, ...INCIDENTS].map((sample) => (
          <button
            key={sample.title}
            type="button"
            aria-pressed={manifest === sample.manifest}
            onClick={() => change({ ...draftOf(sample), policy })}
          >
            {sample.title}
          </button>
        ))}
      </div>
      <div class="columns">
        <section>
          <div class="row">
            <h2>Manifest</h2>
            <Select
              label="Kubernetes"
              value={kubernetes}
              options={reference.releases}
              onChange={(value) => change({ kubernetes: value })}
            />
          </div>
          <ModulePicker reference={reference} chosen={modules} onChange={(names) => change({ modules: names })} />
          <Editor
            label="Manifest"
            text={manifest}
            marks={marks.manifest}
            focus={focus}
            onChange={(text) => change({ manifest: text })}
          />
          <p class="quiet">Tab indents. To leave an editor, press Escape and then Tab.</p>
          {optional("policy", "Your own rule", STARTER_RULE)}
          {optional("fact", "Cluster facts", "apiVersion: v1\nkind: Namespace\nmetadata: { name: default }\n")}
        </section>
        <section aria-busy={isPending}>
          <div class="row">
            <h2>Verdict</h2>
          </div>
          <Failure error={error} />
          {verdict && <Findings verdict={verdict} onChoose={setFocus} />}
        </section>
      </div>
    </>
  );
}
