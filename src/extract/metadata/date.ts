import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import { isAside } from "../trafilatura/furniture.ts";
import { bylineArea } from "./byline-area.ts";
import { findDate } from "./dates.ts";
import { linkedTexts } from "./json-ld.ts";
import { declaredLanguage, metaValues } from "./meta-tags.ts";
import { elementValue, itemProperties } from "./microdata.ts";

const PUBLISHED_META =
  `article:published_time og:published_time og:article:published_time datepublished publishdate publish_date
  publish-date pubdate publication_date published_time citation_publication_date citation_date dc.date.issued dcterms.issued
  parsely-pub-date sailthru.date article.published dc.date dcterms.date dcterms.created date`.split(/\s+/);

const DATE_CLASS = /(?:^|[\s_-])(?:date|pubdate|published|posted|dateline|datum|timestamp)(?:$|[\s_-])/i;
const MAX_CANDIDATES = 10;
/** A sentence that merely mentions a date ends in a full stop, and is longer than a dateline. */
const SENTENCE = /^.{50,}[.!?]$/s;

function* candidates(page: Page): Generator<string> {
  yield* linkedTexts(page, "datePublished");
  yield* metaValues(page, ...PUBLISHED_META);
  const inArticle = (elements: readonly Element[]) =>
    elements
      .slice(0, MAX_CANDIDATES)
      .filter((element) => !closest(element, isAside))
      .map(elementValue);
  yield* inArticle(itemProperties(page, "datePublished"));
  yield* inArticle(page.named("time"));
  yield* bylineArea(page).flatMap(({ text }) => (SENTENCE.test(text) ? [] : text));
  yield* inArticle(
    page.elements.filter(
      ({ name, attribs }) => name !== "body" && attribs.class !== undefined && DATE_CLASS.test(attribs.class),
    ),
  ).filter((text) => text.length < 100);
  yield /\/((?:19|20)\d\d[/-]\d\d[/-]\d\d)(?:[/-]|$)/.exec(page.url ?? "")?.[1] ?? "";
}

export function publishedDateOf(page: Page): string | null {
  const language = declaredLanguage(page);
  for (const candidate of candidates(page)) {
    const date = findDate(candidate, language);
    // The first day of Unix time is what software writes for "unknown".
    if (date && !date.startsWith("1970-01-01")) return date;
  }
  return null;
}
