// A spider's text in CodeMirror, with the server's findings at their lines and in a list. It is large: load it lazily.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { codeTheme } from "./code-theme.ts";
import { type Finding, Findings, findingsOf, sentenceOf } from "./findings.tsx";
import type { Check } from "./use-check.ts";
import styles from "./yaml-editor.module.css";

/** Marks a change that came through `value`, and so is not reported back. */
const fromOutside = Annotation.define<boolean>();

/**
 * Dictation and text expanders insert several lines at once. Left to the browser, that makes CodeMirror read its elements
 * again, and in a scrolled text it then loses a line break far from the cursor.
 */
const insertingLines = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data?.includes("\n")) return false;
    view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
    return true;
  },
});

/** Tab has no binding, so it moves the focus on as everywhere else. */
const EXTENSIONS = [
  lintGutter(),
  lineNumbers(),
  highlightActiveLine(),
  highlightSpecialChars(),
  history(),
  search({ top: true }),
  yaml(),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The spider's text", tabindex: "0" }),
  insertingLines,
  codeTheme,
];

/** From the finding's column to the end of its line. */
function rangeOf({ line = 1, column = 1 }: Finding, text: Text): { from: number; to: number } {
  const { from, to } = text.line(Math.min(line, text.lines));
  return { from: Math.min(from + column - 1, to), to };
}

function diagnosticsOf(findings: Finding[], text: Text): Diagnostic[] {
  return findings
    .filter(({ line }) => line !== undefined)
    .map((finding) => ({ ...rangeOf(finding, text), severity: finding.severity, message: sentenceOf(finding) }));
}

interface YamlEditorProps {
  value: string;
  onChange(text: string): void;
  /** From `useCheck`, for this `value`. */
  check: Check;
}

export function YamlEditor({ value, onChange, check }: YamlEditorProps) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const report = useEffectEvent(onChange);
  const firstValue = useRef(value);

  useLayoutEffect(() => {
    const reporting = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((one) => one.annotation(fromOutside))) return;
      // A `value` that came back only after the next key would undo that key.
      flushSync(() => report(state.doc.toString()));
    });
    const extensions = [EXTENSIONS, reporting];
    const view = new EditorView({ parent: parent.current ?? undefined, doc: firstValue.current, extensions });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === value) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      annotations: fromOutside.of(true),
    });
  }, [value]);

  // Until the next answer, CodeMirror moves the marks along with the text.
  const { result, isCurrent } = check;
  useEffect(() => {
    const view = editor.current;
    if (view && isCurrent) view.dispatch(setDiagnostics(view.state, diagnosticsOf(findingsOf(result), view.state.doc)));
  }, [result, isCurrent]);

  function goTo(finding: Finding): void {
    const view = editor.current;
    view?.dispatch({ selection: { anchor: rangeOf(finding, view.state.doc).from }, scrollIntoView: true });
    view?.focus();
  }

  return (
    <div className={styles.editor}>
      <div ref={parent} className={styles.text} dir="ltr" />
      <div className={styles.foot} aria-live="polite">
        <Findings check={check} onGoTo={goTo} />
      </div>
    </div>
  );
}
