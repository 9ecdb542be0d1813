import { setImmediate as breathe } from "node:timers/promises";
import { PageError, ScrapaiError } from "../../../core/errors.ts";
import { type LabelledPage, readHtml } from "../../../eval/corpus.ts";
import { markupHasDate } from "../../../eval/field-scores.ts";
import { type ScoringFacts, scoredText, scorePage } from "../../../eval/score-page.ts";
import { labelledStructures } from "../../../eval/structure.ts";
import { diagnose, resultOf } from "../../../eval/summary.ts";
import { Page } from "../../../html/page.ts";
import { BAD_F1, reportHtml, type ScoredPage } from "../../../reports/evaluation.ts";
import { useCase } from "../../runtime/use-case.ts";
import { type Contestant, contestantsOf } from "./contestants.ts";
import { type EvalInput, evalInput, evalOutput } from "./eval-schemas.ts";
import { readLabelled } from "./read-labelled.ts";

const WARM_UP_PAGE = `<h1>Warming up</h1><time>5 May 2020</time><p>${"This is one of the sentences that load the code. ".repeat(8)}</p>`;

function factsOf({ label, url }: LabelledPage, html: string): ScoringFacts {
  const facts = { parsed: new Page(html, url), structures: [], markupHasDate: markupHasDate(html) };
  try {
    return label.main_content
      ? { ...facts, structures: labelledStructures(facts.parsed.blocks, label.main_content) }
      : facts;
  } catch (error) {
    // The extractors will refuse such a page too, and are scored for that.
    if (error instanceof PageError) return facts;
    throw error;
  }
}

/** Whichever goes first pays for a cold cache, so they take turns at that. */
function inTurn<T>(entrants: T[], round: number): T[] {
  const first = round % entrants.length;
  return [...entrants.slice(first), ...entrants.slice(0, first)];
}

function isShownInReport(score: ScoredPage["score"]): boolean {
  const fault = diagnose(score);
  return fault !== undefined && (fault.f1 < BAD_F1 || fault.failure === "structure lost");
}

/** Gives each contestant's scores, in the order of the pages. */
async function scoreAll(
  pages: LabelledPage[],
  contestants: Contestant[],
  input: EvalInput,
  signal: AbortSignal,
): Promise<ScoredPage[][]> {
  const entrants = contestants.map(({ predict }) => ({ predict, scored: [] as ScoredPage[] }));
  for (const [round, page] of pages.entries()) {
    await breathe();
    if (signal.aborted) throw new ScrapaiError("interrupted", "the evaluation was interrupted.");
    const html = readHtml(page);
    const facts = factsOf(page, html);
    for (const { predict, scored } of inTurn(entrants, round)) {
      // The first call loads code and models, which is no part of a page's time.
      if (round === 0) await predict(page, WARM_UP_PAGE);
      const prediction = await predict(page, html);
      const score = scorePage(page, facts, prediction, input);
      const isShown = input.report && isShownInReport(score);
      scored.push({ score, output: isShown ? scoredText(prediction, input) : undefined });
    }
  }
  return entrants.map(({ scored }) => scored);
}

/** Scores chains, spiders and other tools' output on a folder of labelled pages. */
export const evaluate = useCase({ input: evalInput, output: evalOutput }, async (runtime, input, context) => {
  const folder = runtime.path(input.folder);
  const pages = readLabelled(folder, context.log);
  const contestants = await contestantsOf({ ...context, runtime, pages, input });
  const scored = await scoreAll(pages, contestants, input, context.signal);
  const scores = scored.map((list) => list.map(({ score }) => score));
  const results = contestants.map(({ name }, index) =>
    resultOf(name, scores[index] ?? [], index > 0 ? scores[0] : undefined),
  );
  const drafts = pages.filter(({ isDraft }) => isDraft).length;
  const report = input.report ? { report_html: reportHtml(folder, results, scored) } : {};
  return { folder, pages: pages.length, drafts, results, ...report };
});
