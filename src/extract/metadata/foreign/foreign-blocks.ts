// Finds what on a page speaks of something else: readers' comments, teasers of other pages and consent banners.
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
const WORD_JOINT = /(?<=[a-z])(?=[A-Z])/g;
const NEEDS_TIDYING = new RegExp(`${DESCRIPTIVE_CLASS.source}|[a-z][A-Z]`);
const PAGE_WRAPPERS = new Set(["html", "body", "main"]);
/** Blog software gives these names to comments, and forum software never gives them to a thread. */
const BLOG_COMMENTS_NAME = /comments-area|comment-?list/;

/** What an element's classes and id call it. */
interface Naming {
  isTeaser: boolean;
  isComments: boolean;
  isBlogComments: boolean;
  isConsent: boolean;
}

function readNaming(written: string): Naming {
  // `relatedPosts` becomes `related-Posts`.
  const names = NEEDS_TIDYING.test(written) ? written.replace(DESCRIPTIVE_CLASS, "").replace(WORD_JOINT, "-") : written;
  return {
    isTeaser: TEASER_NAME.test(names),
    isComments: COMMENT_NAME.test(names),
    isBlogComments: BLOG_COMMENTS_NAME.test(names),
    isConsent: CONSENT_NAME.test(names),
  };
}

const either = (one: Naming, other: Naming): Naming => ({
  isTeaser: one.isTeaser || other.isTeaser,
  isComments: one.isComments || other.isComments,
  isBlogComments: one.isBlogComments || other.isBlogComments,
  isConsent: one.isConsent || other.isConsent,
});

function isComments({ element, role }: Region, naming: Naming): boolean {
  const { itemtype } = element.attribs;
  return role === "comments" || naming.isComments || (itemtype !== undefined && /Comments?$/.test(itemtype));
}

function isConsentBanner(page: Page, region: Region, naming: Naming): boolean {
  const { element, start, end } = region;
  if (naming.isConsent || element.name === "dialog" || element.attribs.role?.endsWith("dialog")) return true;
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

/** Marks the regions that their names or their shape give away. */
function markForeignRegions(page: Page, isForeign: boolean[]): void {
  const own = ownTextOf(page);
  const cards = teaserCards(page);
  const { regions, classLists } = layoutOf(page);
  const classNamings = classLists.map(({ text }) => readNaming(text));
  /** The index at which a foreign region's blocks start. Undefined if the region is not foreign. */
  const foreignStart = (region: Region): number | undefined => {
    if (PAGE_WRAPPERS.has(region.element.name) || wrapsOwnText(region, own)) return undefined;
    const { id } = region.element.attribs;
    const ofClasses = classNamings[region.classes.index] as Naming;
    const naming = id === undefined ? ofClasses : either(ofClasses, readNaming(id));
    if (naming.isTeaser || cards.has(region)) return startOfTeaser(page, region);
    const mayBeThread = startsBeforePost(region, own) && !naming.isBlogComments;
    return (isComments(region, naming) && !mayBeThread) || isConsentBanner(page, region, naming)
      ? region.start
      : undefined;
  };
  const isForeignRegion = new Uint8Array(regions.length);
  for (const region of regions) {
    if (region.parent && isForeignRegion[region.parent.index]) {
      isForeignRegion[region.index] = 1;
      continue;
    }
    const start = foreignStart(region);
    if (start === undefined) continue;
    isForeignRegion[region.index] = 1;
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
  const { blocks } = page;
  let at = ownTextOf(page).post + 1;
  while (at < blocks.length) {
    const role = roleOfHeading(blocks[at]);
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
