// From the ledger of a crawl that has ended to its job's result, and to whether that is a plain success.
import { z } from "zod";
import type { OptionName } from "../../../core/option-names.ts";
import { hintsFor, whyIncomplete } from "../../../crawl/hints.ts";
import type { RunResult } from "../../../crawl/runner.ts";
import type { Spider } from "../../../spider/spider.ts";
import type { JobError } from "../../../store/jobs.ts";
import type { Ledger, MissedPages } from "../../../store/ledger.ts";
import { Tally } from "../../../store/tally.ts";
import { whyNothingFetched } from "../../crawls/crawl-error.ts";
import { crawlSummaryOutput } from "../../crawls/crawl-summary.ts";
import { reasonCodeSchema } from "../../runtime/page-schemas.ts";
import type { JobOutcome } from "../queue/kind.ts";
import { countOf } from "./terms.ts";

const missedOutput = z.object({ count: z.int(), url: z.string(), reason: reasonCodeSchema, message: z.string() });

export const crawlResult = crawlSummaryOutput.omit({ journal: true }).extend({
  resumed: z.boolean().describe("Whether the job took up a run that an earlier crawl had left."),
  lost: missedOutput
    .nullable()
    .describe("The pages that failed, were rejected or were read only in part, with one of them. Not dead links."),
  put_off: missedOutput.nullable().describe("The pages whose host was down or asked for a pause, with one of them."),
});

type CrawlResult = z.output<typeof crawlResult>;

export interface EndedJobCrawl {
  ledger: Ledger & Required<Pick<Ledger, "end">>;
  spider: Spider;
  project: string;
  seconds: number;
  /** Whether the job's own input set the limit on items. */
  hasOwnLimit: boolean;
  /** What ended the crawl in a worker, or failed after it. */
  failure?: JobError | undefined;
  optionName: OptionName;
}

const SPARED_REQUESTS = ["known", "not_modified", "nothing_new"];

const withExample = ({ count, url, message }: MissedPages, what: string) =>
  `${countOf(count, "page")} ${what}. ${count > 1 ? "The first is " : ""}${url}: ${message}`;

function whyStopped(result: CrawlResult, { ledger, hasOwnLimit }: EndedJobCrawl): JobError | undefined {
  const { reason } = ledger.end;
  if (reason === null) return undefined;
  if (reason === "host_down") return { code: reason, message: whyIncomplete(result) };
  const isAsAsked = reason === "item_limit" && hasOwnLimit;
  if (isAsAsked) return undefined;
  const causes = {
    item_limit: "at CLOSESPIDER_ITEMCOUNT",
    page_limit: "at CLOSESPIDER_PAGECOUNT",
    timeout: "at its timeout",
    cancelled: 'by "scrapai cancel"',
    signal: "before its end",
    error: "by an error",
  };
  const message = `The crawl was stopped ${causes[reason]}, and left ${countOf(result.queued, "request")} for the next.`;
  return { code: reason, message };
}

function whyPagesLack({ lost, put_off, unconfirmed_rows, items, reasons, hints }: CrawlResult): JobError | undefined {
  if (put_off) return { code: put_off.reason, message: withExample(put_off, "had to be left for the next crawl") };
  if (lost) return { code: "pages_lost", message: withExample(lost, "could not be fetched, or not read whole") };
  if (unconfirmed_rows)
    return {
      code: "pages_lost",
      message: `A listing was not read to its end. ${unconfirmed_rows.url}: ${unconfirmed_rows.message}`,
    };
  const foundNothing = items === 0 && !reasons.some(({ reason }) => SPARED_REQUESTS.includes(reason));
  return foundNothing ? { code: "no_items", message: hints[0] ?? "Nothing was stored." } : undefined;
}

export function crawlOutcome(ended: EndedJobCrawl): JobOutcome<CrawlResult> {
  const { ledger, spider, project, failure, optionName } = ended;
  const { state, reason } = ledger.end;
  const tally = Tally.from(ledger.tally);
  const seconds = Math.round(ended.seconds * 1000) / 1000;
  const run: RunResult = { state, stop_reason: reason === "cancelled" ? "signal" : reason, ...tally.counts, seconds };
  const result: CrawlResult = {
    spider: spider.name,
    project,
    run: ledger.runId,
    resumed: ledger.resumed,
    ...run,
    lost: ledger.lost ?? null,
    put_off: ledger.putOff ?? null,
    hints: hintsFor(spider, run, {
      optionName,
      blankFields: tally.blankFields.keysIn(spider),
      dataOf: (cause) => tally.dataOf(cause),
    }),
  };
  if (reason === "error") return { result, shortfall: failure ?? whyStopped(result, ended), hasFailed: true };
  if (state === "failed")
    return { result, shortfall: { code: "nothing_fetched", message: whyNothingFetched(result) }, hasFailed: true };
  return { result, shortfall: whyStopped(result, ended) ?? failure ?? whyPagesLack(result) };
}
