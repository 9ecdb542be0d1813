// Whether a selector for a long text gives just that text. Likeness alone lets a byline in, or a paragraph out.
import type { Element } from "domhandler";
import { blocksOfMatch } from "../extract/custom.ts";
import { matchText } from "../html/match.ts";
import { contains } from "../html/tree.ts";
import type { LearnedSelector, SelectorExample } from "./choose.ts";
import { countOf } from "./counting.ts";
import { selectorOf } from "./custom-fields.ts";
import { lostPassage, pairsOf, plainWords, tokensOf } from "./likeness.ts";

export interface KnownText {
  example: SelectorExample;
  wanted: string;
  /** What the element may hold beside the text, because it is taken out later. */
  leftOut: string[];
  /** Whether the selector gives all its matches, and not the first. */
  takesAll?: boolean;
}

export interface Fit {
  learned?: LearnedSelector;
  /** Why the closest selector was refused. */
  misfit?: string;
}

const MAX_TRIES = 4;
/** What holds for this share of the texts is the rule, and no accident. */
const USUAL_SHARE = 0.6;
const QUOTED_CHARS = 40;
/** A line this short has too few pairs of words, and is compared word by word. */
const MAX_WORDS_COMPARED_SINGLY = 3;

const matchesOf = (css: string, { example, takesAll }: KnownText) =>
  selectorOf(css).select(example.root, takesAll ? undefined : 1) as Element[];

const linesOf = (css: string, known: KnownText) =>
  matchesOf(css, known)
    .flatMap(blocksOfMatch)
    .map(({ text }) => text);

/** The lines that are mostly not in the wanted text. */
export function foreignLines(lines: string[], wanted: string): string[] {
  const wantedWords = tokensOf(wanted);
  const wantedParts = new Set([...wantedWords, ...pairsOf(wantedWords)]);
  return lines.filter((line) => {
    const words = tokensOf(line);
    const parts = words.length > MAX_WORDS_COMPARED_SINGLY ? pairsOf(words) : words;
    return countOf(parts, (part) => wantedParts.has(part)) * 2 < parts.length;
  });
}

/** The selector's foreign lines that would be stored. */
function strayLines(css: string, known: KnownText): string[] {
  const leftOut = new Set(known.leftOut.map(plainWords));
  const stored = linesOf(css, known).filter((line) => !leftOut.has(plainWords(line)));
  return foreignLines(stored, known.wanted);
}

/** Whether the selector matches, and lacks a sentence or more of the text. */
export function cutsText(css: string, known: KnownText): boolean {
  const lines = linesOf(css, known);
  const foreign = foreignLines(lines, known.wanted);
  const ownText = lines.filter((line) => !foreign.includes(line)).join("\n");
  return lines.length > 0 && lostPassage(ownText, known.wanted).length > 0;
}

/** Why the selector does not fit the texts, if it does not. */
function misfitOf(css: string, texts: KnownText[]): string | undefined {
  if (texts.length === 0) return undefined;
  const isUsual = (count: number) => count >= texts.length * USUAL_SHARE;
  const straysByText = texts.map((known) => strayLines(css, known));
  // A label that is the same on all pages is no fault, since it can go as boilerplate.
  const isRepeated = (line: string) => isUsual(countOf(straysByText, (lines) => lines.includes(line)));
  const firstStrays = straysByText.flatMap((lines) => lines.find((line) => !isRepeated(line)) ?? []);
  if (isUsual(firstStrays.length))
    return `"${css}" also takes in other text, such as ${JSON.stringify(firstStrays[0]?.slice(0, QUOTED_CHARS))}`;
  if (isUsual(countOf(texts, (known) => cutsText(css, known)))) return `"${css}" leaves out a part of the text`;
  return undefined;
}

/** A wrapper around or within a refused element has the same text, and so the same fault. */
const haveSameText = (first: Element, second: Element) =>
  (contains(first, second) || contains(second, first)) && matchText(first).length === matchText(second).length;

/** The example as if the refused elements did not hold its value. */
function withoutRefused(example: SelectorExample, refused: readonly Element[]): SelectorExample {
  if (refused.length === 0) return example;
  const isRefused = (element: Element) => refused.some((other) => other === element || haveSameText(other, element));
  const findsRefused = (css: string) => (selectorOf(css).select(example.root, 1) as Element[]).some(isRefused);
  return {
    ...example,
    anchors: () => example.anchors().filter((anchor) => !isRefused(anchor)),
    score: (css) => (findsRefused(css) ? 0 : example.score(css)),
  };
}

/** Learns again without the elements of each selector that does not fit. `texts` are of some of the examples. */
export function learnFitting(
  examples: SelectorExample[],
  texts: KnownText[],
  learn: (examples: SelectorExample[]) => LearnedSelector | undefined,
): Fit {
  const refused: Element[] = [];
  const failure: Fit = {};
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const learned = learn(examples.map((example) => withoutRefused(example, refused)));
    if (!learned) break;
    const misfit = misfitOf(learned.css, texts);
    if (misfit === undefined) return { learned };
    failure.misfit ??= misfit;
    refused.push(...texts.flatMap((known) => matchesOf(learned.css, known).slice(0, 1)));
  }
  return failure;
}
