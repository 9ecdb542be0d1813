// Learns the element of an article's text alone, where the generic extractors take its byline along.
import type { Article } from "../../core/article.ts";
import { findDate } from "../../extract/metadata/dates.ts";
import type { Example, Learned } from "../../selectors/choose.ts";
import { customExample, selectorOf } from "../../selectors/custom-fields.ts";
import { cutsText, type KnownText, learnFitting } from "../../selectors/fit.ts";
import type { PageFacts } from "./page-facts.ts";

const MAX_LINE_CHARS = 100;
const MAX_BYLINE_WORDS = 6;
const BYLINED_SHARE = 0.7;
const SENTENCE_END = /[.!?。！？…]["”’»」)]?$/;

const isProse = (line: string) =>
  line.length > MAX_LINE_CHARS ||
  (SENTENCE_END.test(line) && (line.split(" ").length > MAX_BYLINE_WORDS || /[。！？]/.test(line)));

const isByline = (line: string, { author, published_date }: Article) =>
  !isProse(line) &&
  ((author !== null && line.includes(author)) || (published_date !== null && findDate(line) !== undefined));

const linesOf = ({ content }: Article) => content.split(/\n+/);

/** Without the short lines at its start up to the last that is a byline or a date, and likewise at its end. */
function bodyOf(article: Article): string {
  const lines = linesOf(article);
  const [first, last] = [lines.findIndex(isProse), lines.findLastIndex(isProse)];
  const start = lines.findLastIndex((line, index) => index < first && isByline(line, article)) + 1;
  const end = lines.findIndex((line, index) => index > last && isByline(line, article));
  return first < 0 ? article.content : lines.slice(start, end < 0 ? undefined : end).join("\n\n");
}

export const haveBylines = (articles: readonly Article[]) =>
  articles.filter((article) => linesOf(article).some((line) => isByline(line, article))).length >=
  articles.length * BYLINED_SHARE;

/** Nothing unless most articles begin or end with a byline, and some element has all the rest and no more. */
export function learnBody(
  pages: readonly PageFacts[],
  learn: (examples: Example[]) => Learned | undefined,
): Learned | undefined {
  const bodies = pages.flatMap(({ page, article }) => (article ? { page, article, wanted: bodyOf(article) } : []));
  const trimmed = bodies.filter(({ article, wanted }) => wanted.split(/\n+/).length < linesOf(article).length);
  if (trimmed.length < bodies.length * BYLINED_SHARE) return undefined;
  const texts = bodies.map(
    ({ page, article, wanted }): KnownText => ({
      example: customExample(page, "content", wanted),
      wanted,
      leftOut: [article.title],
    }),
  );
  const { learned } = learnFitting(
    texts.map(({ example }) => example),
    texts,
    learn,
  );
  if (!learned) return undefined;
  // Where a picture splits the text in two, it is better to match nothing and leave the page to the generic extractors.
  const { css } = learned;
  const matched = (tried: string) =>
    texts.filter(({ example }) => selectorOf(tried).select(example.root, 1).length > 0).length;
  const whole = [css, `${css}:only-of-type`, `${css}:not(:has(~ ${css})):not(${css} ~ *)`].find(
    (tried) => !texts.some((known) => cutsText(tried, known)) && matched(tried) * 2 > texts.length,
  );
  return whole === undefined ? undefined : { ...learned, css: whole };
}
