// Finds the text that a site repeats in the same place in its articles, for `SITE_BOILERPLATE`.
import type { Element } from "domhandler";
import { type Boilerplate, EDGE_BLOCKS, placesOf, withoutBoilerplate } from "../../extract/site-boilerplate.ts";
import { essence, wordsOf } from "../../extract/words.ts";
import type { Block } from "../../html/block.ts";
import { classesOf, collapse, parentElement } from "../../html/tree.ts";
import { countOf, holdsForMost, shareOf, splitInHalves, sumOf, tally } from "../counting.ts";

export const MIN_BOILERPLATE_PAGES = 5;
const MIN_PAGES_WITH_TEXT = 4;
/** The share of the pages that must have a text. Less will do in markup that holds nothing but repeated text. */
const MIN_PAGE_SHARE = { inOwnMarkup: 0.2, inPlainParagraph: 0.4, inManual: 0.7 };
/** What is true of this share of a text's occurrences is true of the text. */
const USUAL_SHARE = 0.8;
/** Shorter texts are mostly labels, which belong to what follows them. */
const MIN_WORDS = 5;
/** What leaves less than this of the usual article is its content, however often it is repeated. */
const MIN_KEPT_SHARE = 0.4;

type ArticleBlocks = readonly Block[];
type BoilerplatePlace = Boilerplate[number]["at"];

export interface BoilerplateOptions {
  /** A manual repeats notes, labels and closing sections on purpose, so only what frames nearly every page counts. */
  isManual?: boolean;
}

/** A repeated text in one article. */
interface TextOccurrence {
  block: Block;
  isNearStart: boolean;
  isNearEnd: boolean;
  /** How many blocks of the page's own come before it. */
  ownBlocksBefore: number;
  /** Nothing of the page's own follows it. */
  isLast: boolean;
  /** It is a heading, or stands right under one. */
  isHeaded: boolean;
}

interface RepeatedText {
  /** There is at least one. */
  occurrences: TextOccurrence[];
  /** The share of the articles that have it. */
  pageShare: number;
  /** Its markup is used for no article's own text. */
  hasOwnMarkup: boolean;
}

const keyOf = ({ text }: Block) => essence(text);

/** The tags and classes of the block's element and of its parent, such as `div.box p.plea`. */
function markupOf({ element }: Block): string {
  const describe = (own: Element | undefined) =>
    own ? [own.name, ...classesOf(own).filter((name) => !/\d/.test(name))].join(".") : "";
  return `${describe(parentElement(element))} ${describe(element)}`;
}

function occurrencesIn(blocks: ArticleBlocks, isRepeated: (block: Block) => boolean): TextOccurrence[] {
  const areRepeated = blocks.map(isRepeated);
  const places = placesOf(areRepeated);
  const lastOwn = areRepeated.lastIndexOf(false);
  const occurrences: TextOccurrence[] = [];
  for (const [index, block] of blocks.entries()) {
    if (!areRepeated[index]) continue;
    occurrences.push({
      block,
      isNearStart: places[index]?.start === true,
      isNearEnd: places[index]?.end === true,
      ownBlocksBefore: index - occurrences.length,
      isLast: index > lastOwn,
      isHeaded: block.kind === "heading" || blocks[index - 1]?.kind === "heading",
    });
  }
  return occurrences;
}

const usually = (occurrences: TextOccurrence[], test: (occurrence: TextOccurrence) => boolean) =>
  shareOf(occurrences, test) >= USUAL_SHARE;

function repeatedTextsIn(articles: ArticleBlocks[]): RepeatedText[] {
  const pagesWith = tally(articles.flatMap((blocks) => [...new Set(blocks.map(keyOf))]));
  const enoughPages = Math.max(MIN_PAGES_WITH_TEXT, articles.length * MIN_PAGE_SHARE.inOwnMarkup);
  const isRepeated = (block: Block) => (pagesWith.get(keyOf(block)) ?? 0) >= enoughPages;
  const ownBlocks = articles.flat().filter((block) => !isRepeated(block));
  const markupOfOwnText = new Set(ownBlocks.map(markupOf));
  const byKey = new Map<string, TextOccurrence[]>();
  for (const occurrence of articles.flatMap((blocks) => occurrencesIn(blocks, isRepeated))) {
    const key = keyOf(occurrence.block);
    const occurrences = byKey.get(key) ?? [];
    occurrences.push(occurrence);
    byKey.set(key, occurrences);
  }
  return [...byKey].map(([key, occurrences]) => {
    const isInListOrQuote = Boolean(occurrences[0]?.block.nesting);
    const hasOwnMarkup = !isInListOrQuote && usually(occurrences, ({ block }) => !markupOfOwnText.has(markupOf(block)));
    return { occurrences, pageShare: (pagesWith.get(key) ?? 0) / articles.length, hasOwnMarkup };
  });
}

const isLabel = ({ kind, text }: Block) => kind === "heading" || wordsOf(text).length < MIN_WORDS || text.endsWith(":");

/** Where the text is to be left out of a post. Undefined if it is to stay. */
function placeInPost({ occurrences, pageShare, hasOwnMarkup }: RepeatedText): BoilerplatePlace | undefined {
  const first = occurrences[0] as TextOccurrence;
  const neededShare = hasOwnMarkup ? MIN_PAGE_SHARE.inOwnMarkup : MIN_PAGE_SHARE.inPlainParagraph;
  if (pageShare < neededShare || first.block.kind === "row" || first.block.kind === "code") return undefined;
  if (isLabel(first.block)) return usually(occurrences, ({ isLast }) => isLast) ? "end" : undefined;
  if (usually(occurrences, ({ isNearEnd }) => isNearEnd)) return "end";
  if (usually(occurrences, ({ isNearStart }) => isNearStart)) return "start";
  // Such as an advert that always follows the fifth paragraph.
  const hasFixedSlot =
    first.ownBlocksBefore > EDGE_BLOCKS &&
    usually(occurrences, ({ ownBlocksBefore }) => ownBlocksBefore === first.ownBlocksBefore);
  return hasOwnMarkup || hasFixedSlot ? "anywhere" : undefined;
}

/** The same for a manual's page. */
function placeInManual({ occurrences, pageShare }: RepeatedText): BoilerplatePlace | undefined {
  const isContent = ({ block, isHeaded }: TextOccurrence) =>
    isHeaded || block.kind === "code" || block.text.endsWith(":");
  if (pageShare < MIN_PAGE_SHARE.inManual || holdsForMost(occurrences, isContent)) return undefined;
  if (usually(occurrences, ({ isLast }) => isLast)) return "end";
  const isOpeningLink = ({ ownBlocksBefore, block }: TextOccurrence) => ownBlocksBefore === 0 && block.linkChars > 0;
  return usually(occurrences, isOpeningLink) ? "start" : undefined;
}

/** Each article once and in a fixed order, without the blocks that have no words. */
function distinctArticles(articles: readonly ArticleBlocks[]): ArticleBlocks[] {
  const byText = new Map(articles.map((blocks) => [blocks.map(({ text }) => text).join("\n"), blocks]));
  return [...byText.keys()].sort().map((text) => (byText.get(text) ?? []).filter((block) => keyOf(block) !== ""));
}

function leavesEnough(boilerplate: Boilerplate, articles: ArticleBlocks[]): boolean {
  const charsOf = (blocks: ArticleBlocks) => sumOf(blocks, ({ text }) => text.length);
  const keepsEnough = (blocks: ArticleBlocks) =>
    charsOf(withoutBoilerplate(blocks, boilerplate)) >= charsOf(blocks) * MIN_KEPT_SHARE;
  return countOf(articles, keepsEnough) * 2 >= articles.length;
}

/** Each article is its blocks, as extracted. The articles' order makes no difference. */
export function learnBoilerplate(given: readonly ArticleBlocks[], { isManual }: BoilerplateOptions = {}): Boilerplate {
  const articles = distinctArticles(given);
  if (articles.length < MIN_BOILERPLATE_PAGES) return [];
  const found = repeatedTextsIn(articles).flatMap((repeated) => {
    const { block } = repeated.occurrences[0] as TextOccurrence;
    const at = isManual ? placeInManual(repeated) : placeInPost(repeated);
    return at ? { text: collapse(block.text), at } : [];
  });
  return leavesEnough(found, articles) ? found.sort((a, b) => (a.text < b.text ? -1 : 1)) : [];
}

/** For each entry, on how many of the articles it takes something out. */
export function boilerplateHits(articles: readonly ArticleBlocks[], boilerplate: Boilerplate): number[] {
  const droppedByArticle = articles.map((blocks) => {
    const kept = new Set(withoutBoilerplate(blocks, boilerplate));
    return new Set(blocks.filter((block) => !kept.has(block)).map(keyOf));
  });
  return boilerplate.map(({ text }) => countOf(droppedByArticle, (dropped) => dropped.has(essence(text))));
}

/** What both halves of the articles bear out, so that it is no accident of the sample. */
export function confirmedBoilerplate(articles: readonly ArticleBlocks[], options?: BoilerplateOptions): Boilerplate {
  const found = learnBoilerplate(articles, options);
  const hitsByHalf = Object.values(splitInHalves(articles)).map((half) => boilerplateHits(half, found));
  return found.filter((_, index) => hitsByHalf.every((hits) => (hits[index] ?? 0) > 0));
}
