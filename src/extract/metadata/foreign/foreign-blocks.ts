// Finds what on a page speaks of something else: readers' comments, teasers of other pages and consent banners.
import type { Element } from "domhandler";
import type { Block } from "../../../html/block.ts";
import type { Page } from "../../../html/page.ts";
import { findFirst } from "../../../html/tree.ts";
import { roleOfHeading } from "../../trafilatura/headed-sections.ts";
import { layoutOf, type Region } from "../../trafilatura/regions.ts";
import { isSmallBox, ownTextOf, startsBeforePost, wrapsOwnText } from "./own-text.ts";
import { teaserCards } from "./teaser-cards.ts";

const named = (words: string) => new RegExp(`(?:^|[\\s_-])(?:${words})(?:$|[\\s_-])`, "i");

const COMMENT_NAME = named("comentarios?|commentaires?|commenti|reacties?|komentarze?|replies|responses|guestbook");
const TEASER_NAME = named(
  String.raw`related\w*|recommended|recommendations|recirc\w*|trending|popular|teasers|most-?read|read-?next|post-navigation|` +
    "(?:recent|latest|more|similar|next|prev|previous)[_-]{0,2}(?:posts?|entries|articles?|stories|news)",
);
const CONSENT_NAME = /cookie|consent|gdpr|onetrust/i;
/** Classes that tell a subject or a state, such as `tag-cookies`. */
const DESCRIPTIVE_CLASS = /(?:^|\s)(?:tag|category|has|no|with|is)-\S*/g;
const PAGE_WRAPPER = /^(?:html|body|main)$/;
/** Blog software gives these names to comments, and forum software never gives them to a thread. */
const BLOG_COMMENTS_NAME = /comments-area|comment-?list/;

/** An element's classes and id, with `relatedPosts` written as `related-Posts`. */
function namesOf({ attribs }: Element): string {
  const names = `${attribs.class ?? ""} ${attribs.id ?? ""}`;
  return names.replace(DESCRIPTIVE_CLASS, "").replace(/([a-z])([A-Z])/g, "$1-$2");
}

function isComments(page: Page, region: Region, names: string): boolean {
  const itemType = region.element.attribs.itemtype ?? "";
  const isNamedSo = region.role === "comments" || COMMENT_NAME.test(names) || /Comments?$/.test(itemType);
  const mayBeThread = startsBeforePost(region, ownTextOf(page)) && !BLOG_COMMENTS_NAME.test(names);
  return isNamedSo && !mayBeThread;
}

function isConsentBanner(page: Page, region: Region, names: string): boolean {
  const { element, start, end } = region;
  const isDialog = element.name === "dialog" || /dialog$/.test(element.attribs.role ?? "");
  if (isDialog || CONSENT_NAME.test(names)) return true;
  if (end - start <= 1 || !isSmallBox(region)) return false;
  const speaksOfCookies = page.blocks.slice(start, end).some(({ text }) => /\bcookies\b/i.test(text));
  return speaksOfCookies && findFirst(element, ({ name }) => name === "button") !== undefined;
}

/** A subheading right above a teaser, such as "More news", belongs to it. */
function startOfTeaser(page: Page, { start }: Region): number {
  const above = page.blocks[start - 1];
  const hasSubheading = above?.kind === "heading" && above.level > 1 && start - 1 !== ownTextOf(page).headline;
  return hasSubheading ? start - 1 : start;
}

/** The index at which a foreign region's blocks start. Undefined if the region is not foreign. */
function foreignStart(page: Page, region: Region): number | undefined {
  if (PAGE_WRAPPER.test(region.element.name) || wrapsOwnText(region, ownTextOf(page))) return undefined;
  const names = namesOf(region.element);
  if (teaserCards(page).has(region) || TEASER_NAME.test(names)) return startOfTeaser(page, region);
  return isComments(page, region, names) || isConsentBanner(page, region, names) ? region.start : undefined;
}

/** Marks the regions that their names or their shape give away. */
function markForeignRegions(page: Page, isForeign: boolean[]): void {
  const foreignRegions = new Set<Region>();
  for (const region of layoutOf(page).regions) {
    if (region.parent && foreignRegions.has(region.parent)) {
      foreignRegions.add(region);
      continue;
    }
    const start = foreignStart(page, region);
    if (start === undefined) continue;
    foreignRegions.add(region);
    isForeign.fill(true, start, region.end);
  }
}

/** Teasers may interrupt the text, so only the one box of links right after their heading is theirs. */
function endOfTeasers(page: Page, headingAt: number): number {
  let box = layoutOf(page).ofBlock[headingAt + 1];
  while (box?.parent && box.parent.start > headingAt) box = box.parent;
  if (!box || box.start <= headingAt) return headingAt + 1;
  const isBoxOfLinks = box.linkChars > 0 && box.element.name !== "p";
  return isBoxOfLinks ? box.end : headingAt + 1;
}

/** Comments go on to the next heading of their own rank, or to the end of the region that they are in. */
function endOfComments(page: Page, headingAt: number, around: Region): number {
  const { level } = page.blocks[headingAt] as Block & { kind: "heading" };
  const isPeer = (block: Block | undefined) => block?.kind === "heading" && block.level <= level;
  let end = headingAt + 1;
  while (end < around.end && !isPeer(page.blocks[end])) end++;
  return end;
}

function endOfSection(page: Page, headingAt: number, role: "comments" | "aside"): number {
  let around = layoutOf(page).ofBlock[headingAt] as Region;
  while (around.parent && around.end === headingAt + 1) around = around.parent;
  const opensOwnRegion = around.start === headingAt;
  if (opensOwnRegion) return around.end;
  return role === "aside" ? endOfTeasers(page, headingAt) : endOfComments(page, headingAt, around);
}

/** Marks the sections that only a heading such as "3 comments" or "Read next" gives away. */
function markForeignSections(page: Page, isForeign: boolean[]): void {
  let at = ownTextOf(page).post + 1;
  while (at < page.blocks.length) {
    const role = roleOfHeading(page.blocks[at]);
    if (role === "comments" || role === "aside") {
      const end = endOfSection(page, at, role);
      isForeign.fill(true, at, end);
      at = end;
    } else {
      at++;
    }
  }
}

/** For each of the page's blocks, whether it is foreign. */
export function foreignBlocks(page: Page): boolean[] {
  const isForeign = page.blocks.map(() => false);
  markForeignRegions(page, isForeign);
  markForeignSections(page, isForeign);
  return isForeign;
}
