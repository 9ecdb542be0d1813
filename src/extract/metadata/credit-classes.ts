// The elements whose classes suggest that they say who wrote a page, or when. One pass finds them for authors and dates.
import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { judgedOnce } from "../judged-once.ts";

export const BYLINE_CLASS =
  /author(?!i[tsz])|byline|autor(?!e[flnp]|[ou]|i[sz])|autoren|auteur|writer|contributor|posted-?by/i;
export const USER_CLASS = /user-?name|poster|creator|nickname/i;
export const DATE_CLASS = /date(?!d)|publish|posted|datum|time(?!l|r)|fecha/i;
/** Any mention of an author, which the ranker of dates takes for a sign of an article. */
export const AUTHOR_MARKUP = /author|byline/i;

const ANY_CLASS = new RegExp(
  [BYLINE_CLASS, USER_CLASS, DATE_CLASS, AUTHOR_MARKUP].map(({ source }) => source).join("|"),
  "i",
);

function readCreditElements(page: Page): Element[] {
  const isCredit = judgedOnce((names) => ANY_CLASS.test(names));
  return page.elements.filter(({ attribs }) => {
    const names = attribs.class ?? attribs.rel;
    return names !== undefined && isCredit(names);
  });
}

/** Those whose class matches any of this file's patterns. A link without a class is judged by its `rel`. */
export const creditElements = (page: Page) => page.derive(readCreditElements);
