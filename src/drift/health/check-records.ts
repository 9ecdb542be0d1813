// A health check that makes no request: what a spider's own records say of it.
import { DAY_MS, HOUR_MS, now } from "../../core/clock.ts";
import { sum } from "../../eval/statistics.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RunRecord } from "../../store/store.ts";
import type { Diagnosis, HealthFinding } from "./checkup.ts";
import { type PastItem, readHistory } from "./history.ts";
import type { SpiderRecords } from "./records.ts";
import { figuresOfRecords, unreadListings } from "./row-findings.ts";
import { type SpiderHealth, summarize } from "./summary.ts";

const RECENT_ITEMS = 200;
/** With fewer gaps between its items, a site's pace is unknown. */
const MIN_GAPS = 3;
/** If items come at random, a silence of this many mean gaps happens once in 200. */
const MAX_MEAN_GAPS = Math.log(200);
/** A site that rests at weekends has gaps that its mean does not explain, so the longest one counts too. */
const MAX_LONGEST_GAPS = 1.5;
const MIN_SILENCE_MS = 2 * DAY_MS;

const MIN_LISTED_PAGES = 5;
const MIN_STORED_SHARE = 0.8;
/** A spider leaves pages out for these reasons on purpose. */
const INTENDED_REASONS = ["too_old", "denied", "file_type", "off_site", "listing", "nothing_new"];

const days = (ms: number) => `${(ms / DAY_MS).toFixed(1)} days`;

/** Gaps under an hour are left out, since the items of one crawl arrive together. */
function gapsBetween(dates: (string | null)[]): number[] {
  const times = dates
    .map((date) => Date.parse(date ?? ""))
    .filter((time) => time <= now())
    .sort((a, b) => a - b);
  return times
    .slice(1)
    .map((time, previous) => time - (times[previous] as number))
    .filter((gap) => gap >= HOUR_MS);
}

/** A young spider has had few crawls, but its items' own dates show the site's pace. */
function gapsBetweenItems(items: PastItem[]): number[] {
  const betweenCrawls = gapsBetween(items.map(({ scrapedAt }) => scrapedAt));
  if (betweenCrawls.length >= MIN_GAPS) return betweenCrawls;
  return gapsBetween(items.map(({ values }) => values.published_date));
}

function describeLastRun({ startedAt, state }: RunRecord): string {
  const ending = state === "interrupted" ? "was interrupted" : state;
  return `its last crawl was ${days(now() - Date.parse(startedAt))} ago, and ${ending}`;
}

function* longSilence(history: PastItem[], lastRun: RunRecord | undefined): Generator<HealthFinding> {
  const gaps = gapsBetweenItems(history.slice(0, RECENT_ITEMS));
  if (gaps.length < MIN_GAPS) return;
  const meanGap = sum(gaps) / gaps.length;
  const longestGap = Math.max(...gaps);
  const silence = now() - Date.parse(history[0]?.scrapedAt ?? "");
  if (silence <= Math.max(meanGap * MAX_MEAN_GAPS, longestGap * MAX_LONGEST_GAPS, MIN_SILENCE_MS)) return;
  const message = `nothing new for ${days(silence)}, where the usual gap is ${days(meanGap)} and the longest ${days(longestGap)}`;
  yield { check: "quiet", message: lastRun ? `${message}; ${describeLastRun(lastRun)}` : message };
}

type SitemapCounts = Awaited<ReturnType<SpiderRecords["sitemapCounts"]>>;

function* missingListedPages(counts: SitemapCounts): Generator<HealthFinding> {
  const wanted = counts.filter(
    ({ outcome, reason }) => outcome !== "followed" && !INTENDED_REASONS.includes(reason ?? ""),
  );
  const listed = sum(wanted.map(({ count }) => count));
  // A page that gives rows has no item of its own.
  const missing = wanted.filter(({ hasItem, outcome }) => !hasItem && outcome !== "stored");
  const stored = listed - sum(missing.map(({ count }) => count));
  const [commonest] = missing.sort((a, b) => b.count - a.count);
  if (!commonest || listed < MIN_LISTED_PAGES || stored >= listed * MIN_STORED_SHARE) return;
  const fate = commonest.reason ? `${commonest.outcome} (${commonest.reason})` : commonest.outcome;
  yield {
    check: "coverage",
    message: `${stored} of the ${listed} pages in its sitemaps and feeds are stored; ${commonest.count} are ${fate}, e.g. ${commonest.url}`,
  };
}

function diagnose([first]: HealthFinding[]): Diagnosis {
  if (!first) return "healthy";
  if (first.check === "quiet") return "quiet";
  return first.check === "coverage" ? "incomplete" : "broken";
}

export async function checkRecords({ spider }: { spider: Spider }, records: SpiderRecords): Promise<SpiderHealth> {
  const history = await readHistory(spider, records);
  const runs = await records.latestRuns();
  const pagesOfRows = await records.pagesOfRows();
  const findings = [
    ...unreadListings(pagesOfRows),
    ...longSilence(history, runs[0]),
    ...missingListedPages(await records.sitemapCounts()),
  ];
  if (runs.length > 0 && history.length === 0 && pagesOfRows.length === 0)
    findings.push({ check: "crawling", message: "its crawls have stored nothing" });
  const rows = { rowPages: figuresOfRecords(spider, pagesOfRows), storedRows: [] };
  return summarize(spider, { diagnosis: diagnose(findings), findings, visits: [], history, runs, ...rows });
}
