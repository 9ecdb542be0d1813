// Finds teasers by their shape: small boxes that open with a link to another page.
import { appendTo } from "../../../core/lists.ts";
import { type Block, inlinesOf, linkShare } from "../../../html/block.ts";
import type { Page } from "../../../html/page.ts";
import { layoutOf, type Region } from "../../trafilatura/regions.ts";
import { ELLIPSIS, UNSPACED_SCRIPT } from "../../words.ts";
import { isPerson, PROFILE_PATH } from "../authors/names.ts";
import { findDate } from "../date-text/find-date.ts";
import { HOME_LINK } from "../site.ts";
import { isSmallBox, ownTextOf, startsBeforePost, wrapsOwnText } from "./own-text.ts";

const AUTHOR_BOX = /author|byline|autor|auteur/i;

const MIN_TITLE_LINK_CHARS = 12;
const THREE_WORDS = / [^ ]* /;
const MIN_HEADING_LINK_SHARE = 0.8;
const MAX_BULLET_CHARS = 3;
const MAX_DATE_CHARS = 24;
/** An ellipsis, and the "read more" that may follow it, are within this many characters of a text's end. */
const ENDING_CHARS = 40;

export const hasCutText = ({ blocks }: Page, { start, end }: Region) =>
  blocks.slice(start, end).some(({ text }) => ELLIPSIS.test(text.slice(-ENDING_CHARS)));

const isAuthorBox = ({ element }: Block | Region) => AUTHOR_BOX.test(element.attribs.class ?? "");

/** Before its title, a line in a list may have a bullet, and a line in an archive may have a date. */
function isBulletOrDate(text: string): boolean {
  return text.length <= MAX_BULLET_CHARS || (text.length <= MAX_DATE_CHARS && findDate(text) !== undefined);
}

const isLongEnoughForTitle = (text: string) => THREE_WORDS.test(text) || UNSPACED_SCRIPT.test(text);

/** Whether the block opens with what may be the title of another page, as a link to it. */
function opensWithTitleLink(page: Page, block: Block): boolean {
  if (block.linkChars < MIN_TITLE_LINK_CHARS && block.kind !== "heading") return false;
  const link = inlinesOf(block).find((inline) => inline.kind === "text" && inline.marks.href !== undefined);
  if (link?.kind !== "text") return false;
  const { href = "" } = link.marks;
  const title = link.text.trim();
  // Most links are the short entries of menus.
  if (block.kind !== "heading" && !isLongEnoughForTitle(title)) return false;
  const mayLeadToStory = !href.includes("#") && !HOME_LINK.test(href) && !PROFILE_PATH.test(href);
  if (!mayLeadToStory) return false;
  if (block.kind === "heading") {
    return linkShare(block) > MIN_HEADING_LINK_SHARE && page.resolve(href) !== page.url && !findDate(title);
  }
  return isBulletOrDate(block.text.slice(0, block.text.indexOf(title))) && !isPerson(title) && !findDate(title);
}

/** The small regions around the block at this index, from the innermost outwards. */
function boxesAround(page: Page, at: number): Region[] {
  const own = ownTextOf(page);
  const boxes: Region[] = [];
  for (let box = layoutOf(page).ofBlock[at]; box && isSmallBox(box) && !wrapsOwnText(box, own); box = box.parent) {
    boxes.push(box);
  }
  return boxes;
}

/** A box with a linked heading is a teaser even alone, if it is an `<article>` or has a text that was cut short. */
function isLoneCard(page: Page, box: Region, headingAt: number): boolean {
  const looksLikeCard = box.element.name === "article" || (box.start === headingAt && hasCutText(page, box));
  // Between the headline and the text, such a box is about the author.
  return looksLikeCard && !startsBeforePost(box, ownTextOf(page));
}

/** Boxes are alike if they have the same parent, tag, and first class or id, apart from numbers in it. */
function likenessOf({ parent, element }: Region): string {
  const name = element.attribs.class?.split(" ", 1)[0] ?? element.attribs.id;
  return `${parent?.index} ${element.name} ${name?.replace(/\d+/g, "")}`;
}

function repeatedBoxes(boxes: Region[]): Region[] {
  const byLikeness = new Map<string, Region[]>();
  for (const box of new Set(boxes)) {
    if (box.element.name !== "p" && !isAuthorBox(box)) appendTo(byLikeness, likenessOf(box), box);
  }
  const repeated: Region[] = [];
  for (const alike of byLikeness.values()) if (alike.length > 1) for (const box of alike) repeated.push(box);
  return repeated;
}

function readTeaserCards(page: Page): Set<Region> {
  const loneCards: Region[] = [];
  const linkedBoxes: Region[] = [];
  page.blocks.forEach((block, at) => {
    if (!opensWithTitleLink(page, block) || isAuthorBox(block)) return;
    const boxes = boxesAround(page, at);
    linkedBoxes.push(...boxes);
    if (block.kind === "heading") loneCards.push(...boxes.filter((box) => isLoneCard(page, box, at)));
  });
  return new Set([...loneCards, ...repeatedBoxes(linkedBoxes)]);
}

/** The small boxes that lead to another page: those that are plainly cards, and those of which there are several alike. */
export const teaserCards = (page: Page) => page.derive(readTeaserCards);
