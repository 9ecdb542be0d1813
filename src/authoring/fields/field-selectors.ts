// Learns the selector for one field of a site's articles: one that gives what the generic extractors give.
import type { Element } from "domhandler";
import type { Article } from "../../core/article.ts";
import { blocksOfMatch, textOf } from "../../extract/custom.ts";
import { isSiteName } from "../../extract/metadata/site.ts";
import { layoutOf } from "../../extract/trafilatura/regions.ts";
import { essence } from "../../extract/words.ts";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import { type LearnedSelector, learnSelector, type SelectorExample } from "../../selectors/choose.ts";
import { countOf, holdsForMost } from "../../selectors/counting.ts";
import { customExample, firstMatch, selectorOf, wordsFor } from "../../selectors/custom-fields.ts";
import { isLasting } from "../../selectors/steps.ts";
import type { PageProfile } from "../pages/profile.ts";
import { pagesOfMainTemplate } from "../pages/same-template.ts";
import { hasThreads } from "../pages/site-kind.ts";
import { learnBody } from "./body.ts";

export type SelectorField = "title" | "content" | "author" | "date";

const KEY_IN_ARTICLE = {
  title: "title",
  content: "content",
  author: "author",
  date: "published_date",
} as const satisfies Record<SelectorField, keyof Article>;

export const MIN_PAGES_FOR_SELECTORS = 6;
/** The share of pages on which a selector may find nothing. Such a page goes to the generic extractors. */
const MAY_MISS = 0.3;
/** The share of pages on which it may find something else, since the generic extractors err now and then too. */
const MAY_DIFFER = { title: 0.1, content: 0.2, author: 0.1, date: 0.1 };
/** A field gets a selector only if this share of the pages have a value for it. */
const MIN_FILLED_SHARE = 0.6;
/** A content selector is refused if it takes in furniture on this share of the pages. */
const FURNISHED_SHARE = 0.7;
/** A shorter line may be in the article's text by chance. */
const MIN_TELLING_LINE_CHARS = 30;
const NAMES_AUTHOR = /(?:author|byline)\S*$/i;

function isInComments(element: Element, page: Page): boolean {
  const { byElement } = layoutOf(page);
  const region = byElement.get(closest(element, (outer) => byElement.has(outer)) as Element);
  return region?.pruned === "comments" || region?.isHeaded === true;
}

/**
 * Whether a selector for the author or the date finds a heading or the site's name, or anything at all in comments.
 * What it finds there comes first on any page that has no byline.
 */
function misleads(css: string, page: Page): boolean {
  const matches = selectorOf(css).select(page.document) as Element[];
  const [first] = matches;
  if (!first) return false;
  const isHeading = /^h[1-6]$/.test(first.name) && !/author|byline|date|time/i.test(css);
  return isHeading || isSiteName(page, textOf(first) ?? "") || matches.some((match) => isInComments(match, page));
}

export function learnField(field: SelectorField, pages: readonly PageProfile[]): LearnedSelector | undefined {
  const filled = pages.flatMap(({ page, article }) => {
    const value = article?.[KEY_IN_ARTICLE[field]];
    return value ? { page, value } : [];
  });
  if (filled.length < pages.length * MIN_FILLED_SHARE) return undefined;
  // A title or a date that is the same on all pages is the site's own. But a site may well have one author.
  const varies = new Set(filled.map(({ value }) => value)).size > 1;
  if (!varies && field !== "author") return undefined;
  const isOfByline = field === "author" || field === "date";
  const learn = (examples: SelectorExample[]) =>
    learnSelector(examples, {
      words: wordsFor(field),
      mayMiss: MAY_MISS,
      mayDiffer: MAY_DIFFER[field],
      // A site's only author is named in many places, and only a byline will name the next one.
      accepts: (css) => isLasting(css) && (varies || NAMES_AUTHOR.test(css)),
      refuses: (css) => isOfByline && pages.some(({ page }) => misleads(css, page)),
    });
  // A thread's names and dates are part of its text, and no byline to leave out.
  const withoutByline = field === "content" && !hasThreads(pages) ? learnBody(pages, learn) : undefined;
  return (
    withoutByline ?? learn(filled.map(({ page, value }) => customExample(page, field, value, { keepsTime: true })))
  );
}

/** The element's lines before and after the article's text, other than its title: a byline, tags and the like. */
function linesAroundArticle(css: string, { page, article }: PageProfile): string[] {
  const match = firstMatch(css, page);
  const lines = (match === undefined ? [] : blocksOfMatch(match)).map(({ text }) => essence(text));
  const title = essence(article?.title ?? "");
  const content = essence(article?.content ?? "");
  const isOfText = (line: string) => line.length >= MIN_TELLING_LINE_CHARS && line !== title && content.includes(line);
  const before = lines.slice(0, Math.max(0, lines.findIndex(isOfText)));
  const after = lines.slice(lines.findLastIndex(isOfText) + 1);
  return [...before, ...after].filter((line) => line !== title && !content.includes(line));
}

function takesInFurniture(css: string, pages: readonly PageProfile[]): boolean {
  const linesByPage = pages.map((profile) => linesAroundArticle(css, profile));
  // What is the same on most pages is no fault of the selector, since it will go as boilerplate.
  const isRepeated = (line: string) => holdsForMost(linesByPage, (lines) => lines.includes(line));
  return countOf(linesByPage, (lines) => !lines.every(isRepeated)) >= pages.length * FURNISHED_SHARE;
}

export interface AgreeingContent {
  content: LearnedSelector;
  /** The pages that it holds for: all of them, or else those of the main template. */
  pages: readonly PageProfile[];
}

/** The selector for an element that holds just what the generic extractors take. */
export function agreeingContent(all: readonly PageProfile[]): AgreeingContent | undefined {
  const main = pagesOfMainTemplate(all);
  const isMainWorthTrying = main.length < all.length && main.length >= MIN_PAGES_FOR_SELECTORS;
  for (const pages of isMainWorthTrying ? [all, main] : [all]) {
    const content = learnField("content", pages);
    if (content && !takesInFurniture(content.css, pages)) return { content, pages };
  }
  return undefined;
}
