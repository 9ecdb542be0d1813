// Collects the texts that may hold a page's date: from its markup, its marked elements and its lines.
import type { Element } from "domhandler";
import { visibleText } from "../../../html/blocks.ts";
import type { Page } from "../../../html/page.ts";
import { collapse } from "../../../html/tree.ts";
import { creditElements, DATE_CLASS } from "../credit-classes.ts";
import { mayHoldDate } from "../date-text/find-date.ts";
import { blockAt, bylineArea, placeOfElement } from "../landmarks.ts";
import { linkedTexts } from "../markup/json-ld.ts";
import { metaValues } from "../markup/meta-tags.ts";
import { elementValue, itemProperties } from "../markup/microdata.ts";
import { scriptValues } from "../markup/script-values.ts";
import { lineWith } from "../sentences.ts";
import type { DateSource } from "./sources.ts";
import { merelyMentionsDay, UPDATE_WORDS } from "./wording.ts";

export interface DateText {
  source: DateSource;
  text: string;
  /** Its index in `page.blocks`, if it is in the body. */
  at?: number | undefined;
}

const PUBLISHED_META = [
  "article:published_time",
  "og:published_time",
  "og:article:published_time",
  "datepublished",
  "publishdate",
  "publish_date",
  "publish-date",
  "published-date",
  "pubdate",
  "publication_date",
  "published_time",
  "citation_publication_date",
  "citation_date",
  "dc.date.issued",
  "dcterms.issued",
  "parsely-pub-date",
  "sailthru.date",
  "article.published",
];
const OTHER_META = [
  "dc.date",
  "dcterms.date",
  "dcterms.created",
  "dc.date.created",
  "date",
  "created",
  "ms.date",
  "og:pubdate",
  "cxenseparse:recs:publishtime",
];
const MODIFIED_META = [
  "article:modified_time",
  "og:updated_time",
  "last-modified",
  "dcterms.modified",
  "dc.date.modified",
];

/** A key such as `"publishedAt"` in a script, with its value as the group. */
const SCRIPT_KEY =
  /"(?:date_?published|(?:first_?)?publish(?:ed)?_?(?:date|at|time|on)|pub_?date|publication_?date)\\?"\s*:\s*\\?"([^"\\]{8,40})/gi;
const URL_DATE = /[/_-]((?:19|20)\d\d)[/_-]?([01]\d)[/_-]?([0-3]\d)(?!\d)/;

const MAX_PER_SOURCE = 10;
const MAX_FAR_LINES = 20;
const MAX_FAR_LINE_CHARS = 80;
/** An element with this many children, or this much text, is a box that holds more than a date. */
const BOX_CHILDREN = 8;
const BOX_CHARS = 100;

function dateInUrl(page: Page): string[] {
  const parts = URL_DATE.exec(page.url ?? "")?.slice(1);
  return parts ? [parts.join("-")] : [];
}

/** What the page tells machines, and does not show. */
function markupTexts(page: Page): DateText[] {
  const from = (source: DateSource, texts: string[]) =>
    texts.slice(0, MAX_PER_SOURCE).map((text) => ({ source, text }));
  const linked = [...linkedTexts(page, "datePublished"), ...linkedTexts(page, "dateCreated")];
  const modifiedItem = itemProperties(page, "dateModified").slice(0, 1).map(elementValue);
  return [
    ...from("linked", linked.slice(0, 1)),
    ...from("publishedMeta", metaValues(page, ...PUBLISHED_META)),
    ...from("otherMeta", metaValues(page, ...OTHER_META)),
    ...from("script", [...scriptValues(page, SCRIPT_KEY, "datePublished"), ...linkedTexts(page, "uploadDate")]),
    ...from("url", dateInUrl(page)),
    ...from("linkedModified", linkedTexts(page, "dateModified")),
    ...from("modifiedMeta", [...metaValues(page, ...MODIFIED_META), ...modifiedItem]),
  ];
}

const hasDateClass = ({ attribs, children }: Element) =>
  attribs.class !== undefined && children.length < BOX_CHILDREN && DATE_CLASS.test(attribs.class);

const isMarkedAsPublished = ({ attribs }: Element) =>
  attribs.pubdate !== undefined || /publish|entry-date|post-?date|posted/i.test(attribs.class ?? "");

const isMarkedAsUpdated = ({ attribs }: Element) =>
  /updated|modified/i.test(attribs.class ?? "") && !/publish/i.test(attribs.class ?? "");

/** An attribute comes first, since it has the whole date where the text may say "yesterday". */
function dateTextOf(element: Element): string {
  const { datetime, content, title } = element.attribs;
  const attribute = [datetime, content, title].find((value) => mayHoldDate(value ?? ""));
  return collapse(attribute ?? "") || visibleText(element);
}

/** A paragraph may have several lines. Only the line that shows the element is judged. */
function isInMereMention(page: Page, element: Element, at: number | undefined): boolean {
  const block = blockAt(page, at);
  if (block?.kind !== "paragraph") return false;
  const shown = visibleText(element);
  if (shown === "" || !block.text.includes(shown)) return false;
  return merelyMentionsDay(lineWith(block.text, shown));
}

function* elementTexts(page: Page, source: DateSource, elements: readonly Element[]): Generator<DateText> {
  for (const element of elements.slice(0, MAX_PER_SOURCE)) {
    const text = dateTextOf(element);
    if (text.length >= BOX_CHARS || !mayHoldDate(text)) continue;
    const at = placeOfElement(page, element);
    // Microdata says what its date is, whatever the class or the words around it.
    if (source === "item") {
      yield { source, text, at };
    } else if (isMarkedAsPublished(element) || !isInMereMention(page, element, at)) {
      yield { source: isMarkedAsUpdated(element) ? "updatedLine" : source, text, at };
    }
  }
}

/** "Published 1 May, updated 3 May" gives two texts, which part at the word "updated". */
function textsInBlock(blockText: string, source: DateSource, at: number): DateText[] {
  const text = blockText
    .split("\n")
    .filter((line) => !merelyMentionsDay(line))
    .join("\n");
  const updateStart = text.search(UPDATE_WORDS);
  if (updateStart < 0) return [{ source, text, at }];
  return [
    { source: "updatedLine", text: text.slice(updateStart), at },
    { source, text: text.slice(0, updateStart), at },
  ];
}

/** The lines where bylines stand, and the first few short lines elsewhere. */
function lineTexts(page: Page): DateText[] {
  const bylinePlaces = new Set(bylineArea(page).map(({ at }) => at));
  const texts: DateText[] = [];
  let farLines = 0;
  page.blocks.forEach(({ kind, text }, at) => {
    const isNear = bylinePlaces.has(at);
    const isWanted = isNear || (text.length <= MAX_FAR_LINE_CHARS && farLines < MAX_FAR_LINES);
    if (!isWanted || kind === "code" || !mayHoldDate(text)) return;
    texts.push(...textsInBlock(text, isNear ? "line" : "farLine", at));
    if (!isNear) farLines++;
  });
  return texts;
}

export function dateTexts(page: Page): DateText[] {
  return [
    ...markupTexts(page),
    ...elementTexts(page, "item", itemProperties(page, "datePublished")),
    ...elementTexts(page, "time", page.named("time")),
    ...elementTexts(page, "dateClass", creditElements(page).filter(hasDateClass)),
    ...lineTexts(page),
  ];
}
