import { type CrawlSummary, OUTCOMES } from "../app/index.ts";
import type { Outcome } from "../core/outcomes.ts";
import { lostPageLines } from "./loss-lines.ts";
import { oneLine, plural, table } from "./terminal.ts";

const ENDINGS = {
  item_limit: "stopped at its item limit",
  page_limit: "stopped at its page limit",
  timeout: "stopped at its timeout",
  host_down: "is incomplete",
  signal: "was interrupted",
  error: "was interrupted",
};
const MAX_EXAMPLE_CHARS = 240;
const COUNT_COLUMN = 1;

function endingOf({ state, stop_reason }: CrawlSummary): string {
  if (state === "failed") return "failed";
  return stop_reason ? ENDINGS[stop_reason] : "finished";
}

/** The items, and under them the extractors that won, and the pages that lost some of their rows. */
function storedRows(summary: CrawlSummary): string[][] {
  const { items, changes, sources } = summary;
  const changed = Object.entries(changes).flatMap(([change, count]) => (count > 0 ? `${count} ${change}` : []));
  const bySource = Object.entries(sources).map(([source, count]) => [`  source: ${source}`, String(count)]);
  const [_heading, ...faults] = reasonRows("stored", summary);
  return [["stored", String(items), changed.join(", ")], ...bySource, ...faults];
}

export function reasonRow({ reason, count, url, message }: CrawlSummary["reasons"][number]): string[] {
  return [`  ${reason}`, String(count), oneLine(`${count > 1 ? "e.g. " : ""}${url}: ${message}`, MAX_EXAMPLE_CHARS)];
}

/** Each row has a name, a count and perhaps a remark. */
export const countTable = (rows: string[][]) =>
  table(rows, (column) => column === COUNT_COLUMN).map((line) => `  ${line}`);

/** The pages of another outcome, and under them each reason with an example. */
function reasonRows(outcome: Outcome, { outcomes, reasons }: CrawlSummary): string[][] {
  if (outcomes[outcome] <= 0) return [];
  const byReason = reasons.filter((entry) => entry.outcome === outcome).map(reasonRow);
  return [[outcome, String(outcomes[outcome])], ...byReason];
}

export function summaryLines(summary: CrawlSummary): string[] {
  const { spider, pages, items, queued, seconds, journal, lost_much } = summary;
  const rows = OUTCOMES.flatMap((outcome) =>
    outcome === "stored" ? storedRows(summary) : reasonRows(outcome, summary),
  );
  if (queued > 0) rows.push(["queued", String(queued), "left for the next crawl"]);
  return [
    `${spider} ${endingOf(summary)}: ${plural(items, "item")} from ${plural(pages, "page")} in ${seconds.toFixed(1)} s`,
    ...countTable(rows),
    ...(journal?.count ? [`Added ${plural(journal.count, "item")} to ${journal.path}`] : []),
    ...(journal?.uploaded ? [`Uploaded it to ${journal.uploaded}`] : []),
    ...lostPageLines(lost_much),
    ...summary.hints,
  ];
}
