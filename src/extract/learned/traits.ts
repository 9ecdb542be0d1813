// Yes-or-no facts about each row, which other features count over groups of rows.
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import { ELLIPSIS, PRICE } from "../words.ts";
import { newColumn } from "./columns.ts";
import type { Families } from "./families.ts";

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

/** A column for each trait. */
export type Traits = Record<Trait, Float64Array>;

const FULL_STOP = /[.!?。！？।؟]["”’'»)\]]?$/;
export const BYLINE = /^(?:[Bb]y|[Vv]on|[Pp][ao]r|[Dd]i|[Dd]oor)\s+\p{Lu}/u;
const DATE = /\b(?:19|20)\d\d\b|\d:\d\d|\d[./-]\d\d?[./-]\d|\bago\b|^(?:vor|il y a|hace) \d|\d ?[年天]|[时钟]前/;
const PROFILE_ADDRESS = /(?:user|member|profile|author|people|space-uid|\buid=|\/u\/|\/@)/i;
/** How a text ends is told from this many characters. */
export const TAIL_CHARS = 40;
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

function noteTraits(traits: Traits, row: number, block: Block, href: string | undefined): void {
  const { text, kind } = block;
  const tail = text.slice(-TAIL_CHARS);
  if (FULL_STOP.test(tail)) traits.sentence[row] = 1;
  if (ELLIPSIS.test(tail)) traits.cut[row] = 1;
  if (kind === "heading") traits.heading[row] = 1;
  if (isShortLine(block)) {
    if (DATE.test(text)) traits.dated[row] = 1;
    if (PRICE.test(text)) traits.price[row] = 1;
    if (href !== undefined && PROFILE_ADDRESS.test(href)) traits.profile[row] = 1;
  }
  const isTitleSized = kind === "heading" || text.length >= MIN_TITLE_CHARS;
  const leadsAway = href !== undefined && !href.includes("#");
  if (isTitleSized && leadsAway && linkShare(block) > MIN_TITLE_LINK_SHARE) traits.linkedTitle[row] = 1;
}

/** 1 for each row that has a trait. `hrefs` are the rows' first links, and `copies` the rows with the same text. */
export function traitsOf(
  blocks: readonly Block[],
  hrefs: readonly (string | undefined)[],
  copies: Families,
  followsImage: Float64Array,
): Traits {
  const traits = Object.fromEntries(TRAITS.map((trait) => [trait, newColumn(blocks.length)])) as Traits;
  traits.afterImage.set(followsImage);
  for (let row = 0; row < blocks.length; row++) {
    noteTraits(traits, row, blocks[row] as Block, hrefs[row]);
    if (copies.firsts[copies.ofMember[row] as number] !== row) traits.copy[row] = 1;
  }
  return traits;
}
