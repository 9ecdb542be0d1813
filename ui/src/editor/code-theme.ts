// How CodeMirror looks. Every colour is a token, so the one theme is both light and dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const LINE = "1px solid var(--line)";
const CONTROL = {
  border: "1px solid var(--line-strong)",
  borderRadius: "var(--radius)",
  background: "var(--surface)",
  fontSize: "var(--size-dense)",
};

const marksOf = (severity: string, colour: string) => ({
  [`.cm-lintRange-${severity}`]: { backgroundImage: "none", textDecoration: `underline wavy ${colour}` },
  [`.cm-lintPoint-${severity}::after`]: { borderBottomColor: colour },
  [`.cm-lint-marker-${severity}`]: { content: "normal", background: colour },
  [`.cm-diagnostic-${severity}`]: { borderLeftColor: colour },
});

const frame = EditorView.theme({
  "&": { maxHeight: "max(20rem, 100vh - 22rem)", color: "var(--text)", fontSize: "var(--size-dense)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-code)", lineHeight: "1.6" },
  ".cm-content": { minHeight: "16rem", padding: "var(--space-2) 0", caretColor: "var(--text)" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--text-soft)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 var(--space-2) 0 0" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--ground)" },
  ".cm-specialChar": { color: "var(--bad)" },
  ".cm-searchMatch": { background: "var(--highlight)" },
  ".cm-searchMatch-selected": { outline: "1px solid var(--warning)" },
  ".cm-panels": { background: "var(--sunken)", color: "var(--text)" },
  ".cm-panels-top": { borderBottom: LINE },
  ".cm-panels-bottom": { borderTop: LINE },
  ".cm-panel.cm-search": { padding: "var(--space-2) var(--space-5) var(--space-2) var(--space-3)" },
  ".cm-panel.cm-search label": { display: "inline-flex", alignItems: "center", verticalAlign: "middle" },
  ".cm-panel.cm-search [name=close]": {
    top: "var(--space-1)",
    right: "var(--space-2)",
    fontSize: "var(--size-section)",
  },
  // It selects every match, and this editor has one selection.
  ".cm-panel.cm-search [name=select]": { display: "none" },
  ".cm-textfield": { ...CONTROL, width: "9rem" },
  ".cm-button, .cm-button:active": CONTROL,
  ".cm-tooltip": { maxWidth: "32rem", border: LINE, background: "var(--surface)", boxShadow: "var(--shadow)" },
  ".cm-lint-marker": { width: "var(--space-2)", height: "var(--space-2)", margin: "0.25em", borderRadius: "50%" },
  ...marksOf("error", "var(--bad)"),
  ...marksOf("warning", "var(--warning)"),
});

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--info)" },
  { tag: [tags.labelName, tags.typeName], color: "var(--warning)" },
  { tag: [tags.comment, tags.punctuation, tags.meta], color: "var(--text-soft)" },
]);

export const codeTheme = [frame, syntaxHighlighting(colours)];
