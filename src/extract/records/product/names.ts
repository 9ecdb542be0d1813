// Whether a name is that of the page's own product, to judge by the page's titles.
import type { Page } from "../../../html/page.ts";
import { shortText } from "../../../html/tree.ts";
import { metaValues } from "../../metadata/markup/meta-tags.ts";
import { piecesOf } from "../../words.ts";

export const MAX_NAME_CHARS = 300;
const MAX_HEADLINES = 3;

const nameWords = (name: string) => new Set(piecesOf(name.slice(0, MAX_NAME_CHARS)));

/** The share of `words` that `others` has too. */
function shareIn(words: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return [...words].filter((word) => others.has(word)).length / (words.size || 1);
}

function readTitleWords(page: Page): Set<string>[] {
  const titles = page.named("title").slice(0, 1);
  const texts = [...titles.map((title) => shortText(title, MAX_NAME_CHARS) ?? ""), ...metaValues(page, "og:title")];
  return texts.slice(0, MAX_HEADLINES).map(nameWords);
}

function readHeadlineWords(page: Page): Set<string>[] {
  const headlines = page.named("h1").slice(0, MAX_HEADLINES);
  return headlines.map((headline) => nameWords(shortText(headline, MAX_NAME_CHARS) ?? ""));
}

/** From 0 to 1. A title often adds the shop's name, so words that the name lacks count less than those that it adds. */
function likeness(words: ReadonlySet<string>, title: ReadonlySet<string>): number {
  return Math.sqrt(shareIn(words, title) * Math.min(1, 2 * shareIn(title, words)));
}

/** How like the `<title>` or the Open Graph title a name is, from 0 to 1. */
export function likenessToTitle(page: Page, name: string): number {
  const words = nameWords(name);
  return Math.max(0, ...page.derive(readTitleWords).map((title) => likeness(words, title)));
}

/** The same, but an `<h1>` counts as a title too. */
export function likenessToPage(page: Page, name: string): number {
  const words = nameWords(name);
  const toHeadlines = page.derive(readHeadlineWords).map((headline) => likeness(words, headline));
  return Math.max(likenessToTitle(page, name), ...toHeadlines);
}
