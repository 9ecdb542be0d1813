// Shows a text with the parts that another lacks in colour.

import { pairRuns } from "../eval/align.ts";
import { PIECE } from "../extract/words.ts";
import { escapeHtml } from "../extract/write/clean-html.ts";

const CONTEXT_CHARS = 120;
const MAX_MARKED_CHARS = 3000;
const MAX_STRETCHES = 200;

const shortened = (text: string, keep: number) =>
  text.length > keep * 3 ? `${text.slice(0, keep)} […] ${text.slice(-keep)}` : text;

function marked(text: string, pieces: RegExpExecArray[], partners: Int32Array, tag: "del" | "ins"): string {
  const stretches: string[] = [];
  for (let start = 0, end = 0; start < pieces.length && stretches.length < MAX_STRETCHES; start = end) {
    const isAlone = partners[start] === -1;
    while (end < pieces.length && (partners[end] === -1) === isAlone) end++;
    const stretch = escapeHtml(
      shortened(
        text.slice(start === 0 ? 0 : pieces[start]?.index, pieces[end]?.index),
        isAlone ? MAX_MARKED_CHARS : CONTEXT_CHARS,
      ),
    );
    stretches.push(isAlone ? `<${tag}>${stretch}</${tag}>` : stretch);
  }
  return stretches.join("") + (stretches.length === MAX_STRETCHES ? " […]" : "");
}

/** The label with what was missed, and the output with what is extra, as HTML. */
export function differenceOf(label: string, output: string): { missed: string; extra: string } {
  const wanted = [...label.matchAll(PIECE)];
  const given = [...output.matchAll(PIECE)];
  const words = (pieces: RegExpExecArray[]) => pieces.map(([piece]) => piece.toLowerCase());
  const { ofFirst, ofSecond } = pairRuns(words(wanted), words(given));
  return { missed: marked(label, wanted, ofFirst, "del"), extra: marked(output, given, ofSecond, "ins") };
}

/** For a label that has only snippets. */
export function snippetDifference(missed: string[], extra: string[]): { missed: string; extra: string } {
  const list = (snippets: string[], tag: string) =>
    snippets.map((snippet) => `<${tag}>${escapeHtml(snippet)}</${tag}>`).join("\n");
  return { missed: list(missed, "del"), extra: list(extra, "ins") };
}
