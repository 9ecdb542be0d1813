// Finds what on a page speaks of something else: readers' comments, teasers of other pages and consent banners.
import type { Element } from "domhandler";
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { findFirst } from "../../html/tree.ts";
import { roleOfHeading } from "../trafilatura/headed-sections.ts";
import { layoutOf, type Region, weightedLength } from "../trafilatura/regions.ts";
import { ELLIPSIS, UNSPACED_SCRIPT } from "../words.ts";
import { findDate } from "./dates.ts";
import { headlineOf } from "./headline.ts";
import { PERSON, PROFILE_PATH } from "./names.ts";
import { HOME_LINK } from "./site.ts";

const named = (words: string) => new RegExp(`(?:^|[\\s_-])(?:${words})(?:$|[\\s_-])`, "i");

const COMMENT_NAME = named("comentarios?|commentaires?|commenti|reacties?|komentarze?|replies|responses|guestbook");
const TEASER_NAME = named(
  String.raw`related\w*|recommended|recommendations|recirc\w*|trending|popular|teasers|most-?read|read-?next|post-navigation|` +
    "(?:recent|latest|more|similar|next|prev|previous)[_-]{0,2}(?:posts?|entries|articles?|stories|news)",
);
const CONSENT_NAME = /cookie|consent|gdpr|onetrust/i;
/** Classes that tell a subject or a state, such as `tag-cookies`. */
const DESCRIPTIVE_CLASS = /(?:^|\s)(?:tag|category|has|no|with|is)-\S*/g;
const AUTHOR_BOX = /author|byline|autor|auteur/i;

const MAX_CARD_BLOCKS = 8;
const MAX_CARD_CHARS = 800;
const MIN_TITLE_LINK_CHARS = 12;
const MIN_TITLE_WORDS = 3;
const MAX_BULLET_CHARS = 3;
const MAX_DATE_CHARS = 24;
/** With less text than this between the headline and them, comments are a thread, which is the page's content. */
const MIN_POST_CHARS = 100;

interface Landmarks {
  /** The headline's place among the blocks, or -1. */
  headline: number;
  /** A declared title has the headline's text too. */
  isHeadlineSure: boolean;
  /** Where the text under the headline has become long enough to be a post. */
  post: number;
  pageProse: number;
}

function landmarksIn(page: Page): Landmarks {
  const { title, heading } = headlineOf(page);
  const { regions, ofBlock } = layoutOf(page);
  const headline = heading ? page.blocks.indexOf(heading) : -1;
  let chars = 0;
  const post = page.blocks.findIndex((block, at) => {
    if (at > headline && !ofBlock[at]?.pruned) chars += weightedLength(block) * (1 - linkShare(block));
    return chars >= MIN_POST_CHARS;
  });
  return {
    headline,
    isHeadlineSure: heading?.text === title,
    post: post < 0 ? page.blocks.length : post,
    pageProse: regions.reduce((sum, { parent, prose }) => (parent ? sum : sum + prose), 0),
  };
}

function namesOf({ attribs }: Element): string {
  const names = `${attribs.class ?? ""} ${attribs.id ?? ""}`;
  return names.replace(DESCRIPTIVE_CLASS, "").replace(/([a-z])([A-Z])/g, "$1-$2");
}

const isSmall = ({ start, end, chars }: Region) => end - start <= MAX_CARD_BLOCKS && chars <= MAX_CARD_CHARS;

export const hasCutText = ({ blocks }: Page, { start, end }: Region) =>
  blocks.slice(start, end).some(({ text }) => ELLIPSIS.test(text.slice(-40)));

/** Whatever its name, a region is the page's own if it has the headline, or the start of the text and most of it. */
function isWrapper({ start, end, prose }: Region, { headline, isHeadlineSure, post, pageProse }: Landmarks): boolean {
  const holds = (at: number) => start <= at && at < end;
  const hasMostProse = prose * 2 > pageProse;
  return (holds(headline) && (isHeadlineSure || holds(post) || hasMostProse)) || (holds(post) && hasMostProse);
}

const opensPost = ({ start }: Region, { headline, post }: Landmarks) => start > headline && start <= post;

function isComments(region: Region, names: string, marks: Landmarks): boolean {
  const { attribs } = region.element;
  const isNamedSo = region.role === "comments" || COMMENT_NAME.test(names) || /Comments?$/.test(attribs.itemtype ?? "");
  const mayBeThread = opensPost(region, marks) && !/comments-area|comment-?list/.test(names);
  return isNamedSo && !mayBeThread;
}

function isConsentBanner(region: Region, names: string, page: Page): boolean {
  const { element, start, end } = region;
  if (CONSENT_NAME.test(names) || element.name === "dialog" || /dialog$/.test(element.attribs.role ?? "")) return true;
  return (
    end - start > 1 &&
    isSmall(region) &&
    page.blocks.slice(start, end).some(({ text }) => /\bcookies\b/i.test(text)) &&
    findFirst(element, ({ name }) => name === "button") !== undefined
  );
}

/** Whether the block opens with what may be the title of another page, as a link to it. */
function opensWithTitleLink(block: Block, page: Page): boolean {
  if (block.linkChars < MIN_TITLE_LINK_CHARS && block.kind !== "heading") return false;
  const link = inlinesOf(block).find((inline) => inline.kind === "text" && inline.marks.href !== undefined);
  if (link?.kind !== "text") return false;
  const { href = "" } = link.marks;
  const title = link.text.trim();
  if (href.includes("#") || HOME_LINK.test(href) || PROFILE_PATH.test(href)) return false;
  if (block.kind === "heading") return linkShare(block) > 0.8 && page.resolve(href) !== page.url && !findDate(title);
  const isLong = title.split(" ").length >= MIN_TITLE_WORDS || UNSPACED_SCRIPT.test(title);
  if (!isLong || PERSON.test(title) || findDate(title)) return false;
  const before = block.text.slice(0, block.text.indexOf(title));
  // An archive's line may have the date first.
  return before.length <= MAX_BULLET_CHARS || (before.length <= MAX_DATE_CHARS && findDate(before) !== undefined);
}

/** Small boxes that lead to another page: an `<article>` or a cut text under a linked heading, or several alike. */
function readTeaserCards(page: Page): Set<Region> {
  const { ofBlock } = layoutOf(page);
  const marks = page.derive(landmarksIn);
  const cards = new Set<Region>();
  const alike = new Map<Region | undefined, Map<string, Set<Region>>>();
  for (const [at, block] of page.blocks.entries()) {
    if (!opensWithTitleLink(block, page) || AUTHOR_BOX.test(block.element.attribs.class ?? "")) continue;
    for (let box = ofBlock[at]; box && isSmall(box) && !isWrapper(box, marks); box = box.parent) {
      const { name, attribs } = box.element;
      // Between the headline and the text, a lone box is the author's.
      const isCard = name === "article" || (box.start === at && hasCutText(page, box));
      if (isCard && block.kind === "heading" && !opensPost(box, marks)) cards.add(box);
      if (name === "p" || AUTHOR_BOX.test(attribs.class ?? "")) continue;
      const kinds = alike.get(box.parent) ?? new Map<string, Set<Region>>();
      const kind = `${name} ${(attribs.class?.split(" ", 1)[0] ?? attribs.id)?.replace(/\d+/g, "")}`;
      alike.set(box.parent, kinds.set(kind, (kinds.get(kind) ?? new Set()).add(box)));
    }
  }
  const repeated = [...alike.values()].flatMap((kinds) => [...kinds.values()].filter(({ size }) => size > 1));
  for (const box of repeated.flatMap((boxes) => [...boxes])) cards.add(box);
  return cards;
}

export const teaserCards = (page: Page) => page.derive(readTeaserCards);

/** Comments go on to the next heading of their own rank. Teasers are one box, since they may interrupt the text. */
function endOfSection(page: Page, at: number, role: "comments" | "aside"): number {
  const { ofBlock } = layoutOf(page);
  const heading = page.blocks[at] as Block & { kind: "heading" };
  let section = ofBlock[at] as Region;
  while (section.parent && section.end === at + 1) section = section.parent;
  if (section.start === at) return section.end;
  if (role === "aside") {
    let box = ofBlock[at + 1];
    while (box?.parent && box.parent.start > at) box = box.parent;
    return box && box.start > at && box.linkChars > 0 && box.element.name !== "p" ? box.end : at + 1;
  }
  const isPeer = (block: Block | undefined) => block?.kind === "heading" && block.level <= heading.level;
  let end = at + 1;
  while (end < section.end && !isPeer(page.blocks[end])) end++;
  return end;
}

/** For each of the page's blocks, whether it is foreign. */
export function foreignBlocks(page: Page): boolean[] {
  const { blocks } = page;
  const marks = page.derive(landmarksIn);
  const cards = teaserCards(page);
  const isForeign = blocks.map(() => false);
  const foreignRegions = new Set<Region | undefined>();
  for (const region of layoutOf(page).regions) {
    if (foreignRegions.has(region.parent)) {
      foreignRegions.add(region);
      continue;
    }
    if (/^(?:html|body|main)$/.test(region.element.name) || isWrapper(region, marks)) continue;
    const names = namesOf(region.element);
    const isTeaser = cards.has(region) || TEASER_NAME.test(names);
    if (!isTeaser && !isComments(region, names, marks) && !isConsentBanner(region, names, page)) continue;
    foreignRegions.add(region);
    isForeign.fill(true, region.start, region.end);
    const before = blocks[region.start - 1];
    const isHeaded = before?.kind === "heading" && before.level > 1 && region.start - 1 !== marks.headline;
    if (isTeaser && isHeaded) isForeign[region.start - 1] = true;
  }
  for (let at = marks.post + 1; at < blocks.length; at++) {
    const role = roleOfHeading(blocks[at]);
    if (role !== "comments" && role !== "aside") continue;
    const end = endOfSection(page, at, role);
    isForeign.fill(true, at, end);
    at = end - 1;
  }
  return isForeign;
}
