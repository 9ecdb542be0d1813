import { PageError } from "../../../core/errors.ts";
import type { Log } from "../../../core/log.ts";
import { type LabelledPage, readHtml } from "../../../eval/corpus.ts";
import { markupHasDate } from "../../../eval/field-scores.ts";
import { type PageFacts, type ScoringOptions, scoredText, scorePage } from "../../../eval/score-page.ts";
import { labelledStructures } from "../../../eval/structure.ts";
import { diagnose, type Result, resultOf } from "../../../eval/summary.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import { Page } from "../../../html/page.ts";
import { BAD_F1, reportHtml, type ScoredPage } from "../../../reports/evaluation.ts";
import { type ContestantOptions, contestantsFor } from "./contestants.ts";
import { readLabelled } from "./labelled.ts";

export interface EvalOptions extends ContestantOptions, ScoringOptions {
  report?: string | undefined;
}

export interface Evaluation {
  folder: string;
  pages: number;
  /** Labels that nobody has marked as reviewed. */
  drafts: number;
  results: Result[];
}

const WARM_UP_PAGE = `<h1>Warming up</h1><time>5 May 2020</time><p>${"This is one of the sentences that load the code. ".repeat(8)}</p>`;

function factsOf({ label }: LabelledPage, html: string): PageFacts {
  const facts = { structures: [], markupHasDate: markupHasDate(html) };
  try {
    return label.main_content
      ? { ...facts, structures: labelledStructures(new Page(html).blocks, label.main_content) }
      : facts;
  } catch (error) {
    // The extractors will refuse such a page too, and are scored for that.
    if (error instanceof PageError) return facts;
    throw error;
  }
}

export async function evaluate(folder: string, options: EvalOptions, log: Log): Promise<Evaluation> {
  const pages = readLabelled(folder, log);
  const contestants = await contestantsFor(pages, options, log);
  const scored = contestants.map((): ScoredPage[] => []);
  for (const page of pages) {
    const html = readHtml(page);
    const facts = factsOf(page, html);
    // Whichever goes first pays for a cold cache, so they take turns.
    const turn = (scored[0]?.length ?? 0) % contestants.length;
    const entries = [...contestants.entries()];
    for (const [index, { predict }] of [...entries.slice(turn), ...entries.slice(0, turn)]) {
      // The first call loads code and models, which is no part of a page's time.
      if (page === pages[0]) await predict(page, WARM_UP_PAGE);
      const prediction = await predict(page, html);
      const score = scorePage(page, facts, prediction, options);
      const fault = options.report === undefined ? undefined : diagnose(score);
      const isShown = fault && (fault.f1 < BAD_F1 || fault.failure === "structure lost");
      scored[index]?.push({ score, output: isShown ? scoredText(prediction, options) : undefined });
    }
  }
  const scores = scored.map((list) => list.map(({ score }) => score));
  const results = contestants.map(({ name }, index) =>
    resultOf(name, scores[index] ?? [], index > 0 ? scores[0] : undefined),
  );
  if (options.report !== undefined) await writeWholeFile(options.report, [reportHtml(folder, results, scored)]);
  return { folder, pages: pages.length, drafts: pages.filter(({ isDraft }) => isDraft).length, results };
}
