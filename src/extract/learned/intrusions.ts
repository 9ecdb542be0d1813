// What stands among an article's paragraphs and looks like them, but is never the article.
import type { Element } from "domhandler";
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest, parentElement } from "../../html/tree.ts";
import { isCaption } from "../content-kinds.ts";
import { textLength } from "../extractor.ts";
import { landmarksOf } from "../metadata/landmarks.ts";
import { hasRelation } from "../metadata/markup/meta-tags.ts";
import { layoutOf, proseChars } from "../trafilatura/regions.ts";
import { essence } from "../words.ts";
import type { PageType } from "./lexical-features.ts";
import { BYLINE, isDateLine } from "./traits.ts";

const POINTER =
  /^(?:read (?:more|also|next)|also read|related(?: \w+)?|more|don't miss|lesen sie auch|mehr zum thema|auch interessant|[àa] lire aussi|lire aussi|lee también|leia também|leggi anche|lees ook|читайте также)\s*[:»>|–—-]/i;
/** Shorter lines repeat by right, as a refrain or a label does. */
const MIN_COPY_CHARS = 80;
const MIN_COPIED_SHARE = 0.3;
const MIN_PULL_QUOTE_CHARS = 30;
/** How many blocks away a pull quote's source is looked for. */
const PULL_QUOTE_REACH = 12;

function readSponsoredHolders(page: Page): Set<Element> {
  const holders = new Set<Element>();
  for (const link of page.named("a")) {
    if (link.attribs.rel === undefined || !hasRelation(link, "sponsored")) continue;
    for (let outer = parentElement(link); outer && !holders.has(outer); outer = parentElement(outer))
      holders.add(outer);
  }
  return holders;
}

const holdsSponsoredLink = (page: Page, { element }: Block) => page.derive(readSponsoredHolders).has(element);

export function pointsElsewhere(page: Page, block: Block): boolean {
  if (block.kind === "row" || linkShare(block) < 0.5) return false;
  const isJump =
    /^(?:jump|skip|back) to /i.test(block.text) &&
    inlinesOf(block).some((inline) => inline.kind === "text" && inline.marks.href?.startsWith("#"));
  return (
    POINTER.test(block.text) ||
    isJump ||
    (block.nesting?.kind !== "item" &&
      block.kind === "paragraph" &&
      holdsSponsoredLink(page, block) &&
      !closest(block.element, ({ name }) => name === "p"))
  );
}

/** A body that is there twice, for phones and for desks. A manual may repeat a note here and there, and keeps it. */
function copiesIn(blocks: readonly Block[]): Block[] {
  const seen = new Set<string>();
  const copies = blocks.filter(
    ({ kind, text }) => kind === "paragraph" && text.length >= MIN_COPY_CHARS && seen.size === seen.add(text).size,
  );
  return textLength(copies) >= textLength(blocks) * MIN_COPIED_SHARE ? copies : [];
}

/** A pull quote is a box that says again what one of the paragraphs around it says. */
function pullQuotesIn(page: Page, blocks: readonly Block[]): Block[] {
  const { byElement } = layoutOf(page);
  const isInset = ({ element }: Block) => byElement.get(element)?.inset !== undefined;
  return blocks.filter((block, at) => {
    if (!isInset(block) || block.kind !== "paragraph" || block.text.length < MIN_PULL_QUOTE_CHARS) return false;
    const around = blocks.slice(Math.max(0, at - PULL_QUOTE_REACH), at + PULL_QUOTE_REACH);
    const quote = essence(block.text);
    return around.some((other) => !isInset(other) && essence(other.text).includes(quote));
  });
}

/** Shops and indexes call their items' texts captions. */
const hasCaptions = (type: PageType) => type !== "collection" && type !== "listing" && type !== "product";

/** On a forum, posts quote each other, and the same words twice are no copy. */
export function withoutIntrusions(page: Page, blocks: readonly Block[], type: PageType): Block[] {
  const { byElement } = layoutOf(page);
  const copies = type === "forum" ? [] : copiesIn(blocks);
  const pullQuotes = type === "article" ? pullQuotesIn(page, blocks) : [];
  const repeats = new Set([...copies, ...pullQuotes]);
  const { headline } = landmarksOf(page);
  const firstProse = blocks.findIndex((block) => proseChars(block) > 0);
  const own = blocks.filter((block, at) => {
    const region = byElement.get(block.element);
    const isAboveHeadline = region !== undefined && region.end <= headline;
    const isControl = linkShare(block) > 0.9 && (region?.pruned === "trimming" || isAboveHeadline);
    const isByline = at < firstProse && region?.pruned === "trimming" && (isDateLine(block) || BYLINE.test(block.text));
    const isPictureText = hasCaptions(type) && isCaption(region);
    return !(isControl || isByline || isPictureText || pointsElsewhere(page, block) || repeats.has(block));
  });
  // A gallery has no text but its captions.
  return own.length > 0 ? own : [...blocks];
}
