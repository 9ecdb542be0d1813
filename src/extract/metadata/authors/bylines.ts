// Collects the texts that may name a page's authors: from its markup, its marked elements and its lines.
import type { Element } from "domhandler";
import { type Block, inlinesOf } from "../../../html/block.ts";
import { readBlocks } from "../../../html/blocks.ts";
import type { Page } from "../../../html/page.ts";
import { findFirst } from "../../../html/tree.ts";
import { BYLINE_CLASS, creditElements, USER_CLASS } from "../credit-classes.ts";
import { findDate } from "../date-text/find-date.ts";
import { type BylineAreaLine, blockAt, bylineArea, isInAside, placeOfElement } from "../landmarks.ts";
import { linkedTexts } from "../markup/json-ld.ts";
import { hasRelation, metaValues } from "../markup/meta-tags.ts";
import { itemProperties } from "../markup/microdata.ts";
import { scriptValues } from "../markup/script-values.ts";
import { isSentence, lineWith } from "../sentences.ts";
import { isSiteName } from "../site.ts";
import { isBesideDate } from "./beside-date.ts";
import { announcesNext, creditIn, isCredit } from "./credits.ts";
import { ANNOUNCEMENT, isPerson, namesIn, PROFILE_PATH } from "./names.ts";
import type { AuthorSource } from "./sources.ts";

export interface Byline {
  source: AuthorSource;
  /** Together these name the authors, as one meta tag for each of them does. */
  texts: string[];
  /** Its index in `page.blocks`, if it is in the body. */
  at?: number | undefined;
}

/** An element that its markup suggests is a byline. */
interface MarkedByline {
  element: Element;
  text: string;
  at: number | undefined;
}

const OTHER_META = [
  "article:author",
  "parsely-author",
  "sailthru.author",
  "dc.creator",
  "dcterms.creator",
  "byl",
  "cxenseparse:author",
];
const PAGE_WRAPPER = /^(?:html|body|main|article)$/;
/** Paths that are always about one person, unlike `/users/faq.html` or `/team/jobs`. */
const AUTHOR_PATH =
  /\/(?:authors?|autor(?:en|es)?|auteurs?|by|u)\/[^/]|\/@\w|\/(?:users?|members?|profiles?)\/[^/]*\d/i;
/** A key such as `"authorName"` in a script, with the name as the group. */
const SCRIPT_KEY =
  /"(?:author(?:_?name)?|article_author|byline)\\?"\s*:\s*(?:\[?\s*\{[^{}]{0,200}?"name\\?"\s*:\s*)?\\?"([^"\\]{3,80})/gi;
/** A word such as "By" or "Author:" on a line of its own, before the names. */
const LABEL_LINE = /^(\S+(?: by)?:?)\n/i;
const BETWEEN_DETAILS = /\s*[|·•,\n]\s*|\s[-–—/]\s/;

const MAX_ELEMENTS_PER_SOURCE = 8;
const MAX_BYLINE_BLOCKS = 3;
/** A name is looked for only among the first few parts of a line. */
const LOOKALIKE = { details: 4, inlines: 6, shorterThan: 40 };

/** Scholarly tags write "Lee, Ann". */
const withSurnameLast = (name: string) => name.split(/,\s*/, 2).reverse().join(" ");

/** What the page tells machines, and does not show. */
function* markupBylines(page: Page): Generator<Byline> {
  yield { source: "linked", texts: linkedTexts(page, "author") };
  yield { source: "citation", texts: metaValues(page, "citation_author").map(withSurnameLast) };
  yield { source: "authorMeta", texts: metaValues(page, "author") };
  for (const name of OTHER_META) yield { source: "otherMeta", texts: metaValues(page, name) };
  const twitterLabel = metaValues(page, "twitter:label1")[0] ?? "";
  if (/by|von|par|por/i.test(twitterLabel)) yield { source: "otherMeta", texts: metaValues(page, "twitter:data1") };
}

const isNamePart = ({ attribs }: Element) =>
  attribs.itemprop === "name" || /(?:^|[\s_-])(?:fn|name)(?:$|[\s_])/i.test(attribs.class ?? "");

const isAuthorLabel = (label: string) => ANNOUNCEMENT.test(`${label} `) || /^auth?or/i.test(label);

function firstLinesOf(element: Element): string {
  const blocks = readBlocks(element).slice(0, MAX_BYLINE_BLOCKS);
  return blocks
    .map(({ text }) => text)
    .filter(Boolean)
    .join("\n");
}

function bylineTextOf(element: Element): string {
  const named = findFirst(element, isNamePart) ?? element;
  const text = named.attribs.content ?? firstLinesOf(named);
  return text.replace(LABEL_LINE, (line, label: string) => (isAuthorLabel(label) ? "" : line));
}

/** A link to a person's page may just as well stand in a sentence, in a menu, or in a list of other sites' writers. */
function mayLinkToAuthor(page: Page, { element, text, at }: MarkedByline): boolean {
  const block = blockAt(page, at);
  if (at === undefined || !block) return true;
  if (isSentence(lineWith(block.text, text))) return false;
  const href = element.attribs.href ?? "";
  const isInMenu = block.kind === "row" || isInAside(page, at);
  const host = URL.parse(href)?.hostname;
  const isOffSite = host !== undefined && host !== URL.parse(page.url ?? "")?.hostname;
  const looksLikePerson = isPerson(text) && !isInMenu && !isOffSite;
  return looksLikePerson || AUTHOR_PATH.test(href) || isBesideDate(page, at);
}

const grandparentOf = (element: Element | undefined) => element?.parent?.parent;

/** A byline for each element, and one more for those that stand beside the first, since they may be co-authors. */
function* bylinesOfElements(page: Page, source: AuthorSource, elements: Element[]): Generator<Byline> {
  const marked = elements
    .slice(0, MAX_ELEMENTS_PER_SOURCE)
    .map((element) => ({ element, text: bylineTextOf(element), at: placeOfElement(page, element) }))
    .filter((byline) => source !== "profileLink" || mayLinkToAuthor(page, byline));
  for (const { text, at } of marked) yield { source, texts: [text], at };
  // Elements with a byline's class lie inside each other, and are parts of one byline.
  if (source === "bylineClass") return;
  const first = marked.find(({ text }) => text !== "");
  const sideBySide = marked.filter(
    ({ element, at }) => at === first?.at || grandparentOf(element) === grandparentOf(first?.element),
  );
  if (sideBySide.length > 1) yield { source, texts: sideBySide.map(({ text }) => text), at: first?.at };
}

function* elementBylines(page: Page): Generator<Byline> {
  const withClass = (elements: Element[], pattern: RegExp) =>
    elements.filter(({ attribs }) => pattern.test(attribs.class ?? ""));
  const links = page.named("a");
  const authorLinks = links.filter((link) => hasRelation(link, "author"));
  const profileLinks = links.filter(({ attribs }) => PROFILE_PATH.test(attribs.href ?? ""));
  const classed = creditElements(page).filter(
    ({ name, attribs }) => attribs.class !== undefined && !PAGE_WRAPPER.test(name),
  );
  const bylineBoxes = withClass(classed, BYLINE_CLASS);
  yield* bylinesOfElements(page, "item", itemProperties(page, "author"));
  yield* bylinesOfElements(page, "relation", authorLinks);
  yield* bylinesOfElements(page, "profileLink", profileLinks);
  yield* bylinesOfElements(page, "nameClass", withClass(bylineBoxes, /name|link/i));
  yield* bylinesOfElements(page, "bylineClass", bylineBoxes);
  yield* bylinesOfElements(page, "userClass", withClass(classed, USER_CLASS));
}

/** The parts of a line that look like a person's name. */
function lookalikesIn(page: Page, block: Block): string[] {
  const nameBesideDate = findDate(block.text) ? namesIn(block.text).slice(0, 1) : [];
  const details = block.text.split(BETWEEN_DETAILS, LOOKALIKE.details);
  const inlines = inlinesOf(block)
    .slice(0, LOOKALIKE.inlines)
    .map((inline) => (inline.kind === "text" ? inline.text.trim() : ""));
  const parts = new Set([...nameBesideDate, ...details, ...inlines]);
  return [...parts].filter((part) => part.length < LOOKALIKE.shorterThan && isPerson(part) && !isSiteName(page, part));
}

function* bylinesInLine(page: Page, { block, at }: BylineAreaLine): Generator<Byline> {
  const credit = creditIn(block);
  if (credit) yield { source: credit.opensLine ? "announced" : "announcedInLine", texts: [credit.names], at };
  const lineAbove = page.blocks[at - 1]?.text ?? "";
  if (announcesNext(lineAbove) && isCredit(block.text)) yield { source: "announced", texts: [block.text], at };
  for (const name of lookalikesIn(page, block)) yield { source: "lookalike", texts: [name], at };
}

export function* bylinesOf(page: Page): Generator<Byline> {
  yield* markupBylines(page);
  yield* elementBylines(page);
  for (const line of bylineArea(page)) yield* bylinesInLine(page, line);
  for (const name of scriptValues(page, SCRIPT_KEY, "author")) yield { source: "script", texts: [name] };
}
