import type { CrawlSummary } from "../app/crawls/crawl.ts";
import { OUTCOMES } from "../core/outcomes.ts";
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

export function summaryLines(summary: CrawlSummary): string[] {
  const { spider, pages, items, queued, seconds, outcomes, changes, stop_reason, journal, lost_much } = summary;
  const ending = summary.state === "failed" ? "failed" : stop_reason ? ENDINGS[stop_reason] : "finished";
  const changed = Object.entries(changes).flatMap(([change, count]) => (count > 0 ? `${count} ${change}` : []));
  const rows = OUTCOMES.flatMap((outcome) => {
    if (outcome === "stored") {
      const sources = Object.entries(summary.sources).map(([source, count]) => [`  source: ${source}`, String(count)]);
      return [[outcome, String(outcomes.stored), changed.join(", ")], ...sources];
    }
    const reasons = summary.reasons
      .filter((entry) => entry.outcome === outcome)
      .map(({ reason, count, url, message }) => [
        `  ${reason}`,
        String(count),
        oneLine(`${count > 1 ? "e.g. " : ""}${url}: ${message}`, MAX_EXAMPLE_CHARS),
      ]);
    return outcomes[outcome] > 0 ? [[outcome, String(outcomes[outcome])], ...reasons] : [];
  });
  if (queued > 0) rows.push(["queued", String(queued), "left for the next crawl"]);
  return [
    `${spider} ${ending}: ${plural(items, "item")} from ${plural(pages, "page")} in ${seconds.toFixed(1)} s`,
    ...table(rows, (column) => column === 1).map((line) => `  ${line}`),
    ...(journal?.count ? [`Added ${plural(journal.count, "item")} to ${journal.path}`] : []),
    ...(journal?.uploaded ? [`Uploaded it to ${journal.uploaded}`] : []),
    ...lostPageLines(lost_much),
    ...summary.hints,
  ];
}
