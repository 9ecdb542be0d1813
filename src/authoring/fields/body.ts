// Learns the element of an article's text alone, where the generic extractors take its byline along.
import type { Article } from "../../core/article.ts";
import { findDate } from "../../extract/metadata/date-text/find-date.ts";
import type { LearnedSelector, SelectorExample } from "../../selectors/choose.ts";
import { countOf, holdsForMost } from "../../selectors/counting.ts";
import { customExample, selectorOf } from "../../selectors/custom-fields.ts";
import { cutsText, type KnownText, learnFitting } from "../../selectors/fit.ts";
import type { PageProfile } from "../pages/profile.ts";

const MAX_BYLINE_CHARS = 100;
const MAX_BYLINE_WORDS = 6;
/** A site's articles count as having bylines if this share of them do. */
const BYLINED_SHARE = 0.7;
const SENTENCE_END = /[.!?。！？…]["”’»」)]?$/;
/** These scripts have no spaces by which to count words. */
const UNSPACED_STOP = /[。！？]/;

const linesOf = (text: string) => text.split(/\n+/);

function isProse(line: string): boolean {
  const isLongEnough = line.split(" ").length > MAX_BYLINE_WORDS || UNSPACED_STOP.test(line);
  return line.length > MAX_BYLINE_CHARS || (isLongEnough && SENTENCE_END.test(line));
}

/** A short line with the article's author, or with a date. */
function isByline(line: string, { author, published_date }: Article): boolean {
  if (isProse(line)) return false;
  const namesAuthor = author !== null && line.includes(author);
  return namesAuthor || (published_date !== null && findDate(line) !== undefined);
}

/** The article's text from after the last byline that precedes its prose, up to the first that follows it. */
function bodyOf(article: Article): string {
  const lines = linesOf(article.content);
  const firstProse = lines.findIndex(isProse);
  const lastProse = lines.findLastIndex(isProse);
  if (firstProse < 0) return article.content;
  const start = lines.findLastIndex((line, index) => index < firstProse && isByline(line, article)) + 1;
  const end = lines.findIndex((line, index) => index > lastProse && isByline(line, article));
  return lines.slice(start, end < 0 ? undefined : end).join("\n\n");
}

export function haveBylines(articles: readonly Article[]): boolean {
  const hasByline = (article: Article) => linesOf(article.content).some((line) => isByline(line, article));
  return countOf(articles, hasByline) >= articles.length * BYLINED_SHARE;
}

/**
 * Where a picture splits a text into two such elements, it is better to match nothing and leave the page to the generic
 * extractors. So this gives the selector, or a form of it that matches only an element which has no twin.
 */
function neverCutting(css: string, texts: KnownText[]): string | undefined {
  const forms = [css, `${css}:only-of-type`, `${css}:not(:has(~ ${css})):not(${css} ~ *)`];
  const matchesMost = (form: string) =>
    holdsForMost(texts, ({ example }) => selectorOf(form).select(example.root, 1).length > 0);
  return forms.find((form) => !texts.some((known) => cutsText(form, known)) && matchesMost(form));
}

/** Undefined unless most articles begin or end with a byline, and some element has all the rest and no more. */
export function learnBody(
  pages: readonly PageProfile[],
  learn: (examples: SelectorExample[]) => LearnedSelector | undefined,
): LearnedSelector | undefined {
  const bodies = pages.flatMap(({ page, article }) => (article ? { page, article, body: bodyOf(article) } : []));
  const trimmed = countOf(bodies, ({ article, body }) => linesOf(body).length < linesOf(article.content).length);
  if (trimmed < bodies.length * BYLINED_SHARE) return undefined;
  const texts = bodies.map(({ page, article, body }) => ({
    example: customExample(page, "content", body),
    wanted: body,
    leftOut: [article.title],
  }));
  const examples = texts.map(({ example }) => example);
  const { learned } = learnFitting(examples, texts, learn);
  const css = learned && neverCutting(learned.css, texts);
  return learned && css ? { ...learned, css } : undefined;
}
