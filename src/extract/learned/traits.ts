// Yes-or-no facts about each row, which other features count over groups of rows.
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import { ELLIPSIS, PRICE } from "../words.ts";

export const TRAITS = [
  "sentence",
  "cut",
  "dated",
  "profile",
  "linkedTitle",
  "price",
  "afterImage",
  "heading",
  "copy",
] as const;
export type Trait = (typeof TRAITS)[number];

/** For each trait, `sums[n]` is how many of the first `n` rows have it. */
export type TraitSums = Record<Trait, Int32Array>;

export const FULL_STOP = /[.!?。！？।؟]["”’'»)\]]?$/;
export const BYLINE = /^(?:[Bb]y|[Vv]on|[Pp][ao]r|[Dd]i|[Dd]oor)\s+\p{Lu}/u;
const DATE = /\b(?:19|20)\d\d\b|\d:\d\d|\d[./-]\d\d?[./-]\d|\bago\b|^(?:vor|il y a|hace) \d|\d ?[年天]|[时钟]前/;
const PROFILE_ADDRESS = /(?:user|member|profile|author|people|space-uid|\buid=|\/u\/|\/@)/i;
const MAX_LINE_CHARS = 160;
const MIN_TITLE_CHARS = 20;
const MIN_TITLE_LINK_SHARE = 0.6;

const isShortLine = ({ text, kind }: Block) => text.length <= MAX_LINE_CHARS && kind !== "code";

export const isDateLine = (block: Block) => isShortLine(block) && DATE.test(block.text);

export function firstHref(block: Block): string | undefined {
  if (block.linkChars === 0) return undefined;
  for (const inline of inlinesOf(block)) if (inline.kind === "text" && inline.marks.href) return inline.marks.href;
  return undefined;
}

/** `isSeen` tells whether an earlier row has the same text. */
function traitsOf(block: Block, followsImage: boolean, isSeen: boolean): Record<Trait, boolean> {
  const { text, kind } = block;
  const tail = text.slice(-40);
  const href = firstHref(block) ?? "#";
  const isShort = isShortLine(block);
  const isTitleSized = kind === "heading" || text.length >= MIN_TITLE_CHARS;
  return {
    sentence: FULL_STOP.test(tail),
    cut: ELLIPSIS.test(tail),
    dated: isDateLine(block),
    profile: isShort && PROFILE_ADDRESS.test(href),
    linkedTitle: isTitleSized && linkShare(block) > MIN_TITLE_LINK_SHARE && !href.includes("#"),
    price: isShort && PRICE.test(text),
    afterImage: followsImage,
    heading: kind === "heading",
    copy: isSeen,
  };
}

export function traitSumsOf(blocks: readonly Block[], followsImage: readonly boolean[]): TraitSums {
  const sums = Object.fromEntries(TRAITS.map((trait) => [trait, new Int32Array(blocks.length + 1)])) as TraitSums;
  const seen = new Set<string>();
  for (const [row, block] of blocks.entries()) {
    const traits = traitsOf(block, followsImage[row] === true, seen.has(block.text));
    seen.add(block.text);
    for (const trait of TRAITS) sums[trait][row + 1] = (sums[trait][row] as number) + Number(traits[trait]);
  }
  return sums;
}

export const countBetween = (sums: Int32Array, start: number, end: number) =>
  (sums[end] as number) - (sums[start] as number);
