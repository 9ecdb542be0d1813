// Whether a selector for a long text gives just that text. Likeness alone lets a byline in, or a paragraph out.
import type { Element } from "domhandler";
import { blocksOfMatch } from "../extract/custom.ts";
import { matchText } from "../html/match.ts";
import { contains } from "../html/tree.ts";
import type { Example, Learned } from "./choose.ts";
import { selectorOf } from "./custom-fields.ts";
import { lostPassage, pairsOf, tokensOf } from "./likeness.ts";

export interface KnownText {
  example: Example;
  wanted: string;
  /** What the element may hold beside the text, because it is taken out later. */
  leftOut: string[];
  /** Whether the selector gives all its matches, and not the first. */
  takesAll?: boolean;
}

export interface Fit {
  learned?: Learned;
  /** Why the closest selector was refused. */
  misfit?: string;
}

const MAX_TRIES = 4;
const MOST = 0.6;
const QUOTED_CHARS = 40;

const matchesOf = (css: string, { example, takesAll }: KnownText) =>
  selectorOf(css).select(example.root, takesAll ? undefined : 1) as Element[];

function linesOf(css: string, known: KnownText): string[] {
  const leftOut = new Set(known.leftOut.map((text) => tokensOf(text).join(" ")));
  return matchesOf(css, known)
    .flatMap(blocksOfMatch)
    .map(({ text }) => text)
    .filter((text) => tokensOf(text).length > 0 && !leftOut.has(tokensOf(text).join(" ")));
}

/** The lines that are mostly not in the wanted text. */
export function foreignLines(lines: string[], wanted: string): string[] {
  const words = tokensOf(wanted);
  const known = new Set([...words, ...pairsOf(words)]);
  return lines.filter((line) => {
    const own = tokensOf(line);
    const parts = own.length > 3 ? pairsOf(own) : own;
    return parts.filter((part) => known.has(part)).length * 2 < parts.length;
  });
}

/** Whether the selector matches, and lacks a sentence or more of the text. */
export function cutsText(css: string, known: KnownText): boolean {
  const lines = matchesOf(css, known)
    .flatMap(blocksOfMatch)
    .map(({ text }) => text);
  const foreign = foreignLines(lines, known.wanted);
  return (
    lines.length > 0 && lostPassage(lines.filter((line) => !foreign.includes(line)).join("\n"), known.wanted).length > 0
  );
}

function misfitOf(css: string, texts: KnownText[]): string | undefined {
  const foreign = texts.map((known) => foreignLines(linesOf(css, known), known.wanted));
  // A label that is the same on all pages can go as boilerplate.
  const isRepeated = (line: string) => foreign.filter((lines) => lines.includes(line)).length >= texts.length * MOST;
  const strays = foreign.flatMap((lines) => lines.find((line) => !isRepeated(line)) ?? []);
  if (strays.length >= texts.length * MOST)
    return `"${css}" also takes in other text, such as ${JSON.stringify(strays[0]?.slice(0, QUOTED_CHARS))}`;
  return texts.filter((known) => cutsText(css, known)).length >= texts.length * MOST
    ? `"${css}" leaves out a part of the text`
    : undefined;
}

/** A wrapper around or within a refused element has the same text, and so the same fault. */
const isSameText = (first: Element, second: Element) =>
  (contains(first, second) || contains(second, first)) && matchText(first).length === matchText(second).length;

/** Learns again without the elements of each selector that does not fit. `texts` are of some of the examples. */
export function learnFitting(
  examples: Example[],
  texts: KnownText[],
  learn: (examples: Example[]) => Learned | undefined,
): Fit {
  const refused: Element[] = [];
  const isRefused = (element: Element | undefined) =>
    element !== undefined && refused.some((other) => other === element || isSameText(other, element));
  const remaining = examples.map((example) => ({
    ...example,
    anchors: () => example.anchors().filter((anchor) => !isRefused(anchor)),
    score: (css: string) =>
      refused.length > 0 && isRefused(selectorOf(css).select(example.root, 1)[0] as Element) ? 0 : example.score(css),
  }));
  const fit: Fit = {};
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const learned = learn(remaining);
    if (!learned) break;
    const misfit = texts.length > 0 ? misfitOf(learned.css, texts) : undefined;
    if (misfit === undefined) return { learned };
    fit.misfit ??= misfit;
    refused.push(...texts.flatMap((known) => matchesOf(learned.css, known).slice(0, 1)));
  }
  return fit;
}
