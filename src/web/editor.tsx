import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Finding } from "../engine/verdict.ts";

const SEVERITIES = { deny: "error", warn: "warning", audit: "info" } as const;

export type Mark = Pick<Finding, "action" | "message" | "fix" | "line" | "column" | "endColumn">;

interface EditorProps {
  readonly label: string;
  readonly text: string;
  readonly marks: readonly Mark[];
  /** A new value moves the cursor there. */
  readonly focus?: Mark | undefined;
  onChange(text: string): void;
}

/** A mark can be a keystroke behind the text. */
function rangeOf({ line = 1, column = 1, endColumn = column + 1 }: Mark, text: Text): { from: number; to: number } {
  const { from, to } = text.line(Math.min(line, text.lines));
  return { from: Math.min(from + column - 1, to), to: Math.min(from + endColumn - 1, to) };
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
      view.current?.dispatch({ changes: { from: 0, to: view.current.state.doc.length, insert: text } });
  }, [text]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state) return;
    const diagnostics = marks.map(
      (mark): Diagnostic => ({
        ...rangeOf(mark, state.doc),
        severity: SEVERITIES[mark.action],
        message: [mark.message, mark.fix].join(" "),
      }),
    );
    view.current?.dispatch(setDiagnostics(state, diagnostics));
  }, [marks]);

  useEffect(() => {
    if (!focus || !view.current) return;
    const { from, to } = rangeOf(focus, view.current.state.doc);
    view.current.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    view.current.focus();
  }, [focus]);

  return <div class="editor" ref={holder} />;
}
