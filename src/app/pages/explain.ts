// The file of `extract --explain`.
import { realpath } from "node:fs/promises";
import { describeAttempts } from "../../core/article.ts";
import { ConfigError } from "../../core/errors.ts";
import { describeLeftOut, leftOutOf } from "../../core/left-out.ts";
import { writeWholeFile } from "../../export/write-file.ts";
import { writeMarkedPage } from "../../extract/marked-page.ts";
import type { Extraction } from "./extract.ts";

/** For an extraction that was made with `explain`. `source` names the page. */
export function explanationPage(source: string, { article, attempts, marked = [] }: Extraction): string {
  if (!article) return writeMarkedPage(source, [`No article was found. ${describeAttempts(attempts)}.`], marked);
  const leftOut = leftOutOf(article);
  const notes = [`Page: ${source}. Extractor: ${article.source}.`, ...(leftOut ? [describeLeftOut(leftOut)] : [])];
  return writeMarkedPage(article.title, notes, marked);
}

/** @throws ConfigError if `file` is the page itself */
export async function saveExplanation(file: string, source: string, extraction: Extraction): Promise<void> {
  const [target, read] = await Promise.all([file, source].map((path) => realpath(path).catch(() => undefined)));
  if (target !== undefined && target === read)
    throw new ConfigError({ key: "--explain", problem: `${file} is the page that is read`, fix: "Name another file." });
  await writeWholeFile(file, [explanationPage(source, extraction)]);
}
