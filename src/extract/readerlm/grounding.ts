// Checks that a language model's text was copied from the page, and is neither invented nor a loop.
import type { Reason } from "../../core/outcomes.ts";
import type { Page } from "../../html/page.ts";
import { documentTitle } from "../metadata/headline.ts";
import { piecesOf } from "../words.ts";

/** Texts are compared in runs of this many words. */
const RUN_PIECES = 4;
/** Joining and skipping blocks makes a few runs that the page lacks. A sentence of its own makes many in a row. */
const MAX_NEW_RUNS_IN_A_ROW = 6;
const MAX_SURPLUS_RUNS = 20;
const MAX_QUOTED_CHARS = 40;

export const refusal = (message: string): Reason => ({ code: "model_output", message });

function runsOf(pieces: string[]): string[] {
  return Array.from({ length: Math.max(0, pieces.length - RUN_PIECES + 1) }, (_, at) =>
    pieces.slice(at, at + RUN_PIECES).join(" "),
  );
}

/** The page's words, and how often the answer may still use each of its runs. */
class PageStock {
  readonly #words: Set<string>;
  readonly #runsLeft = new Map<string, number>();
  readonly #usedRuns = new Set<string>();
  #surplus = 0;

  constructor(page: Page) {
    const pieces = piecesOf([documentTitle(page), ...page.blocks.map(({ text }) => text)].join("\n"));
    this.#words = new Set(pieces);
    for (const run of runsOf(pieces)) this.#runsLeft.set(run, (this.#runsLeft.get(run) ?? 0) + 1);
  }

  /** Takes one of the answer's texts from the stock, or says why it cannot have come from the page. */
  take(text: string, shortTextsMayRepeat: boolean): Reason | undefined {
    const pieces = piecesOf(text);
    const invented = pieces.find((piece) => !this.#words.has(piece))?.slice(0, MAX_QUOTED_CHARS);
    if (invented !== undefined) return refusal(`the answer has "${invented}", which is not on the page`);
    if (pieces.length < RUN_PIECES) return this.#takeRuns([pieces.join(" ")], shortTextsMayRepeat);
    return this.#takeRuns(runsOf(pieces), false);
  }

  #takeRuns(runs: string[], mayRepeat: boolean): Reason | undefined {
    let newInARow = 0;
    for (const run of runs) {
      const left = this.#runsLeft.get(run);
      newInARow = left === undefined ? newInARow + 1 : 0;
      if (newInARow > MAX_NEW_RUNS_IN_A_ROW) {
        return refusal(`the answer has "${run}", in a passage that is not on the page`);
      }
      if (left) this.#runsLeft.set(run, left - 1);
      else if (!mayRepeat && this.#usedRuns.has(run)) this.#surplus++;
      if (this.#surplus > MAX_SURPLUS_RUNS) return refusal(`the answer loops on "${run}"`);
      this.#usedRuns.add(run);
    }
    return undefined;
  }
}

export function whyNotFromPage(page: Page, texts: string[]): Reason | undefined {
  const stock = new PageStock(page);
  // A page may repeat a short label many times. That is a loop only if the answer has more blocks than the page.
  const shortTextsMayRepeat = texts.length <= page.blocks.length;
  for (const text of texts) {
    const reason = stock.take(text, shortTextsMayRepeat);
    if (reason) return reason;
  }
  return undefined;
}
