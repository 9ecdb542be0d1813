// Learns a site's selectors and boilerplate from what the generic extractors make of its articles.

import type { Element } from "domhandler";
import type { Article } from "../../core/article.ts";
import { articleBlocks } from "../../extract/chain.ts";
import { blocksOfMatch, textOf } from "../../extract/custom.ts";
import { isSiteName } from "../../extract/metadata/site.ts";
import type { Boilerplate } from "../../extract/site-boilerplate.ts";
import { layoutOf } from "../../extract/trafilatura/regions.ts";
import { essence } from "../../extract/words.ts";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import { type Example, type Learned, learnSelector } from "../../selectors/choose.ts";
import { customExample, selectorOf, wordsFor } from "../../selectors/custom-fields.ts";
import { isLasting } from "../../selectors/steps.ts";
import { confirmedBoilerplate } from "../../selectors/template/boilerplate.ts";
import type { Settings } from "../../spider/settings.ts";
import { learnBody } from "./body.ts";
import { byTemplate, type PageFacts } from "./page-facts.ts";
import { isEditorial } from "./site-kind.ts";
import type { Sample } from "./verdicts.ts";

export type TemplateField = "title" | "content" | "author" | "date";

const VALUES: Record<TemplateField, (article: Article) => string | null> = {
  title: ({ title }) => title,
  content: ({ content }) => content,
  author: ({ author }) => author,
  date: ({ published_date }) => published_date,
};

/** A page that a selector misses goes to the generic extractors, and these err now and then too. */
const MAY_MISS = 0.3;
const MAY_DIFFER = { title: 0.1, content: 0.2, author: 0.1, date: 0.1 };
const MIN_FILLED_SHARE = 0.6;
const FURNISHED_SHARE = 0.7;
const NAMES_AUTHOR = /(?:author|byline)\S*$/i;
const MIN_OWN_CHARS = 30;
export const MIN_PAGES_FOR_SELECTORS = 6;

/**
 * Whether a selector for the author or the date finds a heading or the site's name, or anything at all in comments.
 * What it finds there comes first on any page that has no byline.
 */
function misleads(css: string, page: Page): boolean {
  const { byElement } = layoutOf(page);
  const matches = selectorOf(css).select(page.document) as Element[];
  const isInComments = (element: Element) => {
    const region = byElement.get(closest(element, (outer) => byElement.has(outer)) as Element);
    return region?.pruned === "comments" || region?.isHeaded === true;
  };
  const [first] = matches;
  if (!first) return false;
  const isHeading = /^h[1-6]$/.test(first.name) && !/author|byline|date|time/i.test(css);
  return isHeading || isSiteName(page, textOf(first) ?? "") || matches.some(isInComments);
}

export function learnField(field: TemplateField, pages: readonly PageFacts[]): Learned | undefined {
  const known = pages.flatMap(({ page, article }) => {
    const value = article && VALUES[field](article);
    return value ? { page, value } : [];
  });
  const varies = new Set(known.map(({ value }) => value)).size > 1;
  if (known.length < pages.length * MIN_FILLED_SHARE || (!varies && field !== "author")) return undefined;
  const words = wordsFor(field);
  const examples = known.map(({ page, value }) => customExample(page, field, value, { keepsTime: true }));
  // A site's only author is named in many places, and only a byline will name the next one.
  const learn = (from: Example[]) =>
    learnSelector(from, {
      words,
      mayMiss: MAY_MISS,
      mayDiffer: MAY_DIFFER[field],
      accepts: (css) => isLasting(css) && (varies || NAMES_AUTHOR.test(css)),
      refuses: (css) => (field === "author" || field === "date") && pages.some(({ page }) => misleads(css, page)),
    });
  // A thread's names and dates are part of its text.
  const isBody = field === "content" && !pages.some(({ isThread }) => isThread);
  return (isBody ? learnBody(pages, learn) : undefined) ?? learn(examples);
}

/** Whether the element also holds a byline, tags or the like, around the text that the generic extractors found. */
function takesInFurniture(css: string, pages: readonly PageFacts[]): boolean {
  const strays = pages.map(({ page, article }) => {
    const [match] = selectorOf(css).select(page.document, 1);
    const texts = (match === undefined ? [] : blocksOfMatch(match)).map(({ text }) => essence(text));
    const [title = "", content = ""] = [article?.title, article?.content].map((text) => essence(text ?? ""));
    const isOwn = texts.map((text) => text.length >= MIN_OWN_CHARS && text !== title && content.includes(text));
    return [...texts.slice(0, Math.max(0, isOwn.indexOf(true))), ...texts.slice(isOwn.lastIndexOf(true) + 1)].filter(
      (text) => text !== title && !content.includes(text),
    );
  });
  // What is the same on many pages goes as boilerplate.
  const isRepeated = (text: string) => strays.filter((own) => own.includes(text)).length * 2 > pages.length;
  return strays.filter((own) => !own.every(isRepeated)).length >= pages.length * FURNISHED_SHARE;
}

/** The element that holds just what the generic extractors take: on all the pages, or on those of the main template. */
export function agreeingContent(
  pages: readonly PageFacts[],
): { content: Learned; pages: readonly PageFacts[] } | undefined {
  const [main = []] = byTemplate(pages);
  const tried = main.length < pages.length && main.length >= MIN_PAGES_FOR_SELECTORS ? [pages, main] : [pages];
  for (const some of tried) {
    const content = learnField("content", some);
    if (content && !takesInFurniture(content.css, some)) return { content, pages: some };
  }
  return undefined;
}

/** `settings` have the selectors, since what they take in is what must be cleaned. */
export function learnSiteBoilerplate(pages: readonly PageFacts[], settings: Settings): Boilerplate {
  return confirmedBoilerplate(
    pages.map(({ page }) => articleBlocks(page, settings) ?? []),
    { isManual: !isEditorial(pages) },
  );
}

/** One that every rendered page has, and that none has before its scripts have run. */
export function waitSelectorFor(samples: readonly Sample[], selectors: readonly string[]): string | undefined {
  const has = (css: string, page: Page | undefined) =>
    page !== undefined && selectorOf(css).select(page.document, 1).length > 0;
  // A container is often there before its text.
  const candidates = [
    ...selectors.flatMap((css) => [`${css} p`, `${css} h1`]),
    ...selectors,
    "article p",
    "main p",
    "h1",
  ];
  return candidates.find(
    (css) => !css.startsWith("meta") && samples.every(({ facts, shell }) => has(css, facts?.page) && !has(css, shell)),
  );
}
