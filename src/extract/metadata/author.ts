import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { closest, collapse, findFirst } from "../../html/tree.ts";
import { isAside } from "../trafilatura/furniture.ts";
import { essence } from "../words.ts";
import { bylineArea } from "./byline-area.ts";
import { linkedTexts } from "./json-ld.ts";
import { hasRelation, metaValues } from "./meta-tags.ts";
import { elementValue, itemProperties } from "./microdata.ts";
import { isSiteName } from "./site.ts";

const AUTHOR_META = [
  "citation_author",
  "author",
  "article:author",
  "parsely-author",
  "sailthru.author",
  "dc.creator",
  "dcterms.creator",
  "byl",
];
const BYLINE_CLASS = /author|byline|(?:^|[\s_-])autor(?:$|[\s_-])/i;
const BY =
  /^(?:(?:written|posted|published|story|words|text|reported)\s+)?(?:by|von|par|por|door|av|di)[\s:]+|^(?:authors?|autor(?:in)?|auteur|作者|记者)\s*[:：]\s*/i;
/** Where a byline goes on to a date, a job title or a place. */
const AFTER_NAME =
  /\s(?:on|am|le|in|at|for|[-–—/])\s|\s*[|·•(]|\s(?:updated|published|posted)\b|[\s,]+(?:\p{L}{3,9}\.? \d{1,2},|\d)/iu;
const BETWEEN_NAMES = /\s*(?:[,;、&]|\s(?:and|und|et)\s)\s*/;
const NOT_A_NAME = /https?:|www\.|@|\/|^(?:admin|administrator|author|unknown|by|null)$/i;
const MAX_NAME_WORDS = 6;
const MAX_NAME_CHARS = 60;
const MAX_CANDIDATES = 10;

function namesIn(byline: string): string[] {
  const names = collapse(byline.slice(0, 500)).replace(BY, "").split(AFTER_NAME, 1)[0] ?? "";
  return names
    .split(BETWEEN_NAMES)
    .filter(
      (name) =>
        /\p{L}.*\p{L}/u.test(name) &&
        name.length <= MAX_NAME_CHARS &&
        name.split(" ").length <= MAX_NAME_WORDS &&
        !NOT_A_NAME.test(name),
    );
}

const isNamePart = ({ attribs }: Element) =>
  attribs.itemprop === "name" || /(?:^|[\s_-])(?:fn|name)(?:$|\s)/i.test(attribs.class ?? "");
const bylineOf = (element: Element) => elementValue(findFirst(element, isNamePart) ?? element);

/** Each entry is one source's bylines, best source first. */
function* candidates(page: Page): Generator<string[]> {
  yield linkedTexts(page, "author");
  for (const name of AUTHOR_META) yield metaValues(page, name);
  const inArticle = (elements: readonly Element[]) =>
    elements.slice(0, MAX_CANDIDATES).filter((element) => !closest(element, isAside));
  for (const marked of [
    itemProperties(page, "author"),
    page.named("a").filter((link) => hasRelation(link, "author")),
  ]) {
    const elements = inArticle(marked);
    // Co-authors stand side by side; a name further off belongs to something else.
    yield elements.filter((element) => element.parent?.parent === elements[0]?.parent?.parent).map(bylineOf);
  }
  const named = page.elements.filter(
    ({ name, attribs }) => name !== "body" && name !== "article" && BYLINE_CLASS.test(attribs.class ?? ""),
  );
  for (const element of inArticle(named)) yield [bylineOf(element)];
  for (const { text } of bylineArea(page))
    if (BY.test(text) && /^[\p{Lu}\p{Lo}]/u.test(text.replace(BY, "")) && !/[.!?]$/.test(text)) yield [text];
}

export function authorOf(page: Page): string | null {
  for (const bylines of candidates(page)) {
    const names = bylines
      .filter((byline) => !isSiteName(page, byline))
      .flatMap(namesIn)
      .filter((name) => !isSiteName(page, name));
    if (names.length > 0) return [...new Map(names.map((name) => [essence(name), name])).values()].join(", ");
  }
  return null;
}
