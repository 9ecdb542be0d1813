import type { Element } from "domhandler";
import { inlinesOf } from "../../html/block.ts";
import { readBlocks } from "../../html/blocks.ts";
import type { Page } from "../../html/page.ts";
import { findFirst } from "../../html/tree.ts";
import { isRecord } from "../../spider/values.ts";
import type { Forest } from "../learned/forest.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { essence } from "../words.ts";
import { announcesNext, creditIn, isCredit } from "./credits.ts";
import { findDate } from "./dates.ts";
import { documentTitle, headlineOf } from "./headline.ts";
import { hasType, linkedTexts, linkedValues } from "./json-ld.ts";
import { hasRelation, metaValues } from "./meta-tags.ts";
import { itemProperties } from "./microdata.ts";
import { ANNOUNCEMENT, isNameLike, namesIn, PERSON, PROFILE_PATH } from "./names.ts";
import { ownPage } from "./own-page.ts";
import {
  bylineArea,
  type Candidate,
  type Choice,
  candidatesOf,
  landmarksOf,
  placeOfElement,
  ranked,
  type Sighting,
} from "./ranking.ts";
import { scriptValues } from "./script-values.ts";
import { isSentence, lineWith } from "./sentences.ts";
import { declaredSiteNames, isSiteName } from "./site.ts";

const SOURCES = {
  linked: "json-ld",
  citation: "meta",
  authorMeta: "meta",
  otherMeta: "meta",
  item: "microdata",
  relation: "page",
  profileLink: "page",
  nameClass: "page",
  bylineClass: "page",
  userClass: "page",
  announced: "page",
  announcedInLine: "page",
  lookalike: "page",
  script: "script",
} as const;

type Source = keyof typeof SOURCES;

const OTHER_META = [
  "article:author",
  "parsely-author",
  "sailthru.author",
  "dc.creator",
  "dcterms.creator",
  "byl",
  "cxenseparse:author",
];
const BYLINE_CLASS =
  /author(?!i[tsz])|byline|autor(?!e[flnp]|[ou]|i[sz])|autoren|auteur|writer|contributor|posted-?by/i;
const USER_CLASS = /user-?name|poster|creator|nickname/i;
const PAGE_WRAPPER = /^(?:html|body|main|article)$/;
/** Unlike `/users/faq.html` or `/team/jobs`, these are always about one person. */
const AUTHOR_PATH =
  /\/(?:authors?|autor(?:en|es)?|auteurs?|by|u)\/[^/]|\/@\w|\/(?:users?|members?|profiles?)\/[^/]*\d/i;
const SCRIPT_KEY =
  /"(?:author(?:_?name)?|article_author|byline)\\?"\s*:\s*(?:\[?\s*\{[^{}]{0,200}?"name\\?"\s*:\s*)?\\?"([^"\\]{3,80})/gi;
const ORGANISATION = /\b(?:inc|llc|ltd|gmbh|corp\w*|group|university|services|solutions|studios?|products)\b|[®™]/i;
const MAX_PER_SOURCE = 8;
const MIN_PROBABILITY = 0.2;

const isNamePart = ({ attribs }: Element) =>
  attribs.itemprop === "name" || /(?:^|[\s_-])(?:fn|name)(?:$|[\s_])/i.test(attribs.class ?? "");

function bylineOf(element: Element): string {
  const named = findFirst(element, isNamePart) ?? element;
  const lines =
    named.attribs.content ??
    readBlocks(named)
      .slice(0, 3)
      .map(({ text }) => text)
      .filter(Boolean)
      .join("\n");
  return lines.replace(/^(\S+(?: by)?:?)\n/i, (line, label: string) =>
    ANNOUNCEMENT.test(`${label} `) || /^auth?or/i.test(label) ? "" : line,
  );
}

/** A blog that is named after its writer has that person as its author; a newspaper is not its own. */
function isPublisher(page: Page, name: string): boolean {
  if (!isSiteName(page, name)) return false;
  const isDeclaredPerson = linkedValues(page, "author").some(
    (node) => isRecord(node) && hasType(node, /^Person$/) && node.name === name,
  );
  const isDeclaredSite = declaredSiteNames(page).some((site) => essence(site) === essence(name));
  return (
    !PERSON.test(name) ||
    (isDeclaredSite &&
      !(
        isDeclaredPerson &&
        page.blocks.some(({ text }) => text.length < 100 && text.toLowerCase().includes(`by ${name.toLowerCase()}`))
      ))
  );
}

function* markedElements(page: Page): Generator<[Source, Element[]]> {
  const links = page.named("a");
  const classed = page.elements.filter(({ name, attribs }) => attribs.class !== undefined && !PAGE_WRAPPER.test(name));
  const bylines = classed.filter(({ attribs }) => BYLINE_CLASS.test(attribs.class as string));
  yield ["item", itemProperties(page, "author")];
  yield ["relation", links.filter((link) => link.attribs.rel !== undefined && hasRelation(link, "author"))];
  yield ["profileLink", links.filter(({ attribs }) => PROFILE_PATH.test(attribs.href ?? ""))];
  yield ["nameClass", bylines.filter(({ attribs }) => /name|link/i.test(attribs.class as string))];
  yield ["bylineClass", bylines];
  yield ["userClass", classed.filter(({ attribs }) => USER_CLASS.test(attribs.class as string))];
}

/** A link to a person's page is no byline in a sentence, nor in a menu. */
function isMereLink(page: Page, link: Element, text: string, at = -1): boolean {
  const block = page.blocks[at];
  if (!block) return false;
  if (isSentence(lineWith(block.text, text))) return true;
  const isInMenu = block.kind === "row" || layoutOf(page).ofBlock[at]?.pruned === "aside";
  // A list of links may lead to another site's writers.
  const host = URL.parse(link.attribs.href ?? "")?.hostname;
  const isOffSite = host !== undefined && host !== URL.parse(page.url ?? "")?.hostname;
  const looksLikePerson = PERSON.test(text) && !isInMenu && !isOffSite;
  return !looksLikePerson && !AUTHOR_PATH.test(link.attribs.href ?? "") && !isBesideDate(page, at);
}

function isBesideDate(page: Page, at: number): boolean {
  const near = page.blocks.slice(Math.max(0, at - 1), at + 2);
  return near.some(({ kind, text }) => kind !== "heading" && kind !== "code" && !isSentence(text) && findDate(text));
}

/** Each entry is one source's bylines, which together name the authors. */
function* bylines(page: Page): Generator<[Source, string[], number?]> {
  yield ["linked", linkedTexts(page, "author")];
  // Scholarly tags put the surname first.
  yield ["citation", metaValues(page, "citation_author").map((name) => name.split(/,\s*/, 2).reverse().join(" "))];
  yield ["authorMeta", metaValues(page, "author")];
  for (const name of OTHER_META) yield ["otherMeta", metaValues(page, name)];
  if (/by|von|par|por/i.test(metaValues(page, "twitter:label1")[0] ?? ""))
    yield ["otherMeta", metaValues(page, "twitter:data1")];
  for (const [source, elements] of markedElements(page)) {
    const found = elements
      .slice(0, MAX_PER_SOURCE)
      .map((element) => ({ element, text: bylineOf(element), at: placeOfElement(page, element) }))
      .filter(({ element, text, at }) => source !== "profileLink" || !isMereLink(page, element, text, at));
    for (const { text, at } of found) yield [source, [text], at];
    // Co-authors stand side by side.
    const first = found.find(({ text }) => text !== "");
    const together = found.filter(
      ({ element, at }) => at === first?.at || element.parent?.parent === first?.element.parent?.parent,
    );
    if (together.length > 1 && source !== "bylineClass") yield [source, together.map(({ text }) => text), first?.at];
  }
  for (const { block, at } of bylineArea(page)) {
    const credit = creditIn(block);
    if (credit) yield [credit.opensLine ? "announced" : "announcedInLine", [credit.names], at];
    if (announcesNext(page.blocks[at - 1]?.text ?? "") && isCredit(block.text)) yield ["announced", [block.text], at];
    const pieces = [
      ...(findDate(block.text) ? namesIn(block.text).slice(0, 1) : []),
      ...block.text.split(/\s*[|·•,\n]\s*|\s[-–—/]\s/, 4),
      ...inlinesOf(block)
        .slice(0, 6)
        .map((inline) => (inline.kind === "text" ? inline.text.trim() : "")),
    ];
    for (const piece of new Set(pieces))
      if (piece.length < 40 && PERSON.test(piece) && !isSiteName(page, piece)) yield ["lookalike", [piece], at];
  }
  for (const name of scriptValues(page, SCRIPT_KEY, "author")) yield ["script", [name]];
}

/** Capitalised words may be any heading or link, unless they are plain text in a line with a date, or next to one. */
function isDatedName(page: Page, { value, at = -1 }: Sighting<Source>): boolean {
  const block = page.blocks[at];
  if (block?.kind !== "paragraph" || at <= landmarksOf(page).headline || isSentence(block.text)) return false;
  if (layoutOf(page).ofBlock[at]?.pruned === "aside" || documentTitle(page).includes(value)) return false;
  // Two links side by side, such as "Source" and "Edit", read like a name too.
  const overlaps = (text: string) => text !== "" && (text.includes(value) || value.includes(text));
  const isMarkedUp = inlinesOf(block).some(
    (inline) => inline.kind === "text" && (inline.marks.href ?? inline.marks.code) && overlaps(inline.text.trim()),
  );
  return !isMarkedUp && (block.text === value ? isBesideDate(page, at) : findDate(block.text) !== undefined);
}

export function authorCandidates(whole: Page): Candidate[] {
  const page = ownPage(whole);
  const sightings = Array.from(bylines(page), ([source, texts, at]): Sighting<Source> => {
    const names = texts
      .filter((text) => text !== "" && !isPublisher(page, text))
      .flatMap(namesIn)
      .filter((name) => !isPublisher(page, name));
    const distinct = new Map(names.map((name) => [essence(name), name]));
    return { source, value: [...distinct.values()].join(", "), key: [...distinct.keys()].join(" "), at };
  });
  const keys = [
    ...new Set(sightings.filter(({ source, key }) => source !== "lookalike" && key !== "").map(({ key }) => key)),
  ];
  const title = essence(headlineOf(page).title);
  const isArticle = metaValues(page, "og:type")[0] === "article";
  const vouched = new Set(
    sightings
      .filter((sighting) => sighting.source !== "lookalike" || isDatedName(page, sighting))
      .map(({ key }) => key),
  );
  const candidates = candidatesOf(page, SOURCES, sightings, ({ value, key }, same) => {
    const names = value.split(", ");
    const line = page.blocks[same.find(({ at }) => at !== undefined)?.at ?? -1]?.text ?? "";
    return [
      names.length,
      value.split(" ").length / names.length,
      names.filter((name) => PERSON.test(name)).length / names.length,
      Number(/\d/.test(value)),
      Number(/(?:^| )\p{Ll}/u.test(value)),
      Number(title.includes(key)),
      Number(isSiteName(page, value)),
      keys.filter((other) => other !== key && other.includes(key)).length,
      keys.filter((other) => other !== key && key.includes(other)).length,
      Number(/\b(?:19|20)\d\d\b/.test(line)),
      Number(
        /review|edited|photo|foto|image|bild|check|powered|design/i.test(
          line.slice(0, Math.max(0, line.indexOf(names[0] ?? ""))),
        ),
      ),
      Number(isArticle),
      same.length,
      Number(names.every(isNameLike)),
      Number(same.some((sighting) => isDatedName(page, sighting))),
      Number(same.some(({ at }) => page.blocks[at ?? -1]?.kind === "heading")),
      Number(isSentence(line)),
      Number(names.some((name) => ORGANISATION.test(name))),
      linkedValues(page, "datePublished").length + metaValues(page, "article:published_time").length,
      (URL.parse(page.url ?? "")?.pathname ?? "").length,
    ];
  });
  return candidates.filter(({ value }) => vouched.has(value.split(", ").map(essence).join(" ")));
}

/**
 * Where no person is named, a page may credit its publisher. A meta tag, or JSON-LD without a date, is only the
 * template's default.
 */
export function creditedPublisher(page: Page): Choice | undefined {
  const shown = bylineArea(page).flatMap(({ block }) => (creditIn(block)?.opensLine ? namesIn(block.text) : []));
  const isDated = linkedValues(page, "datePublished").length > 0;
  const credits: Choice[] = [
    ...shown.map((value) => ({ value, origin: "page" as const })),
    ...(isDated ? linkedTexts(page, "author") : []).map((value) => ({ value, origin: "json-ld" as const })),
  ];
  return credits.find(({ value }) => isSiteName(page, value));
}

export function authorOf(page: Page, ranker: Forest): Choice | undefined {
  const authors = ranked(authorCandidates(page), ranker);
  return (
    authors.find(({ probability, origin }) => probability >= MIN_PROBABILITY || origin === "json-ld") ??
    creditedPublisher(ownPage(page))
  );
}
