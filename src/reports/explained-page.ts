// The page that `extract --explain` writes.
import { type Article, type Attempt, describeAttempts } from "../core/article.ts";
import { describeLeftOut, leftOutOf } from "../core/left-out.ts";
import { type MarkedRun, writeMarkedPage } from "../extract/marked-page.ts";

interface MarkedExtraction {
  article: Article | null;
  attempts: Attempt[];
  marked?: MarkedRun[] | undefined;
}

/** For an extraction that was made with `explain`. `source` names the page. */
export function explanationPage(source: string, { article, attempts, marked = [] }: MarkedExtraction): string {
  if (!article) return writeMarkedPage(source, [`No article was found. ${describeAttempts(attempts)}.`], marked);
  const leftOut = leftOutOf(article);
  const notes = [`Page: ${source}. Extractor: ${article.source}.`, ...(leftOut ? [describeLeftOut(leftOut)] : [])];
  return writeMarkedPage(article.title, notes, marked);
}
