import { listOf } from "../../core/lists.ts";
import type { Inline } from "../../html/block.ts";

/** Makes an address absolute, or gives nothing for one that is not a web address or is not wanted. */
export type Resolve = (reference: string, use: "link" | "image") => string | undefined;

const MARKUP = /[\\`*[\]<~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|!$/gu;
const MAY_HOLD_MARKUP = /[\\`*[\]<~_&!]/;

export function escapeText(text: string): string {
  return MAY_HOLD_MARKUP.test(text) ? text.replace(MARKUP, "\\$&") : text;
}

function destination(url: string): string {
  return url.replace(
    /[\s()<>\\|]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`,
  );
}

/** A run of backticks longer than any in the text. */
export function fenceFor(text: string, shortest: number): string {
  const runs = text.includes("`") ? (text.match(/`+/g) ?? []) : [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), shortest));
}

function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

/** Markdown's marks may not touch a space on their inner side. */
function wrap(text: string, write: (inner: string) => string): string {
  const inner = text.trim();
  if (inner === "") return text;
  return text.slice(0, text.length - text.trimStart().length) + write(inner) + text.slice(text.trimEnd().length);
}

const NESTING_ORDER = ["struck", "href", "strong", "emphasis", "code"] as const;
type MarkName = (typeof NESTING_ORDER)[number];

const DELIMITERS: Record<string, string> = { struck: "~~", strong: "**", emphasis: "*" };

function markOf(inline: Inline, mark: MarkName): string | boolean | undefined {
  return inline.kind === "text" ? inline.marks[mark] : undefined;
}

function isMarked(inline: Inline): boolean {
  if (inline.kind !== "text") return false;
  const { struck, href, strong, emphasis, code } = inline.marks;
  return href !== undefined || Boolean(struck || strong || emphasis || code);
}

function writeLeaf(inline: Inline, resolve: Resolve): string {
  switch (inline.kind) {
    case "text":
      return escapeText(inline.text);
    case "break":
      return "\n";
    case "math": {
      // A space keeps `a<b` from reading as a tag, and means nothing to TeX.
      const tex = inline.tex.replace(/<(?=[a-z/!?])/gi, "< ");
      return inline.display ? `$$${tex}$$` : `$${tex}$`;
    }
    case "image": {
      const src = resolve(inline.src, "image");
      return src ? `![${escapeText(inline.alt)}](${destination(src)})` : "";
    }
  }
}

/** Writes inlines that all have the same value for `mark`, which is the one at `level` in `NESTING_ORDER`. */
function writeRun(run: readonly Inline[], mark: MarkName, level: number, resolve: Resolve): string {
  const value = markOf(run[0] as Inline, mark);
  if (value && mark === "code") {
    return wrap(run.map((inline) => (inline.kind === "text" ? inline.text : "")).join(""), codeSpan);
  }
  const inner = writeRuns(run, level + 1, resolve);
  const url = typeof value === "string" ? resolve(value, "link") : undefined;
  if (url) return wrap(inner, (label) => `[${label}](${destination(url)})`);
  return value === true ? wrap(inner, (text) => DELIMITERS[mark] + text + DELIMITERS[mark]) : inner;
}

function writeRuns(inlines: readonly Inline[], level: number, resolve: Resolve): string {
  const mark = NESTING_ORDER[level];
  let written = "";
  if (!mark || !inlines.some(isMarked)) {
    for (const inline of inlines) written += writeLeaf(inline, resolve);
    return written;
  }
  for (let start = 0, end = 0; start < inlines.length; start = end) {
    const value = markOf(inlines[start] as Inline, mark);
    while (end < inlines.length && markOf(inlines[end] as Inline, mark) === value) end++;
    const run = end - start === inlines.length ? inlines : inlines.slice(start, end);
    written += writeRun(run, mark, level, resolve);
  }
  return written;
}

/** The lines of a run of text, images and formulas. */
export function writeInlines(inlines: readonly Inline[], resolve: Resolve): string[] {
  const written = writeRuns(inlines, 0, resolve).replace(/ {2,}/g, " ");
  const lines = listOf<string>();
  for (const line of written.split("\n")) if (line.trim() !== "") lines.push(line.trim());
  return lines;
}
