import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { ChangeSpec } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Finding } from "../../engine/verdict.ts";
import { type Place, rangeOf } from "./range.ts";

const SEVERITIES = { deny: "error", warn: "warning", audit: "info" } as const;

export type Mark = Place & Pick<Finding, "action" | "message" | "fix">;

interface EditorProps {
  readonly label: string;
  readonly text: string;
  readonly marks: readonly Mark[];
  /** A new value moves the cursor there. */
  readonly focus?: Place | undefined;
  onChange(text: string): void;
}

/** The least change, so that the cursor and the scroll stay where they can. */
function difference(before: string, after: string): ChangeSpec {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

export function Editor({ label, text, marks, focus, onChange }: EditorProps): JSX.Element {
  const [holder, view, latest] = [
    useRef<HTMLDivElement>(null),
    useRef<EditorView>(undefined),
    useRef({ text, onChange }),
  ];
  latest.current.onChange = onChange;

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      latest.current.text = state.doc.toString();
      latest.current.onChange(latest.current.text);
    });
    view.current = new EditorView({
      parent: holder.current ?? undefined,
      doc: latest.current.text,
      extensions: [
        EditorView.cspNonce.of(document.querySelector<HTMLElement>("[nonce]")?.nonce ?? ""),
        EditorView.contentAttributes.of({ "aria-label": label }),
        keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
        [
          lintGutter(),
          lineNumbers(),
          history(),
          drawSelection(),
          yaml(),
          syntaxHighlighting(classHighlighter),
          listener,
        ],
      ],
    });
    return () => view.current?.destroy();
  }, [label]);

  // A deferred effect could run after the next keystroke, and undo it.
  useLayoutEffect(() => {
    if (text !== latest.current.text)
      view.current?.dispatch({ changes: difference(view.current.state.doc.toString(), text) });
  }, [text]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state) return;
    const diagnostics = marks.map(
      (mark): Diagnostic => ({
        ...rangeOf(mark, state),
        severity: SEVERITIES[mark.action],
        message: [mark.message, mark.fix].join(" "),
      }),
    );
    view.current?.dispatch(setDiagnostics(state, diagnostics));
  }, [marks]);

  useEffect(() => {
    if (!focus || !view.current) return;
    const { from, to } = rangeOf(focus, view.current.state);
    view.current.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    view.current.focus();
  }, [focus]);

  return <div class="editor" ref={holder} />;
}
