// What a spider's own records say of it, with no request.
import { DAY_MS, HOUR_MS, now } from "../../../core/clock.ts";
import type { Finding } from "../../../drift/health/findings.ts";
import { type PastItem, readHistory } from "../../../drift/health/history.ts";
import type { Checkup } from "../../../drift/health/summary.ts";
import type { RunRecord, Store, StoredSpider } from "../../../store/store.ts";
import type { KnownSpider } from "../../spiders/known-spider.ts";

const RUNS_READ = 60;
const RECENT_ITEMS = 200;
const MIN_GAPS = 3;
/** If items come at random, a gap of this many mean gaps happens once in 200. */
const MEAN_GAPS = Math.log(200);
/** A site that rests at weekends has gaps that its mean does not explain. */
const LONGEST_GAPS = 1.5;
const MIN_LISTED_PAGES = 5;
const MIN_STORED_SHARE = 0.8;
/** The spider leaves these out on purpose. */
const INTENDED = ["too_old", "denied", "file_type", "off_site", "listing", "nothing_new"];

const days = (ms: number) => `${(ms / DAY_MS).toFixed(1)} days`;

function gapsBetween(times: number[]): number[] {
  const sorted = times.filter((time) => time <= now()).sort((a, b) => a - b);
  // The items of one crawl arrive together.
  return sorted
    .slice(1)
    .map((time, index) => time - (sorted[index] as number))
    .filter((gap) => gap >= HOUR_MS);
}

function* quietFindings(history: PastItem[], [lastRun]: RunRecord[]): Generator<Finding> {
  const recent = history.slice(0, RECENT_ITEMS);
  const stored = gapsBetween(recent.map(({ scrapedAt }) => Date.parse(scrapedAt)));
  // A young spider has had few crawls, but its items' own dates show the site's pace.
  const gaps =
    stored.length >= MIN_GAPS
      ? stored
      : gapsBetween(recent.map(({ values }) => Date.parse(values.published_date ?? "")));
  if (gaps.length < MIN_GAPS) return;
  const [mean, longest] = [gaps.reduce((sum, gap) => sum + gap) / gaps.length, Math.max(...gaps)];
  const quiet = now() - Date.parse(recent[0]?.scrapedAt ?? "");
  if (quiet <= Math.max(mean * MEAN_GAPS, longest * LONGEST_GAPS, 2 * DAY_MS)) return;
  const crawled = lastRun
    ? `; its last crawl was ${days(now() - Date.parse(lastRun.startedAt))} ago, and ${lastRun.state === "interrupted" ? "was interrupted" : lastRun.state}`
    : "";
  yield {
    check: "quiet",
    message: `nothing new for ${days(quiet)}, where the usual gap is ${days(mean)} and the longest ${days(longest)}${crawled}`,
  };
}

async function* coverageFindings(stored: StoredSpider, store: Store): AsyncGenerator<Finding> {
  const counts = (await store.sitemapCounts(stored)).filter(
    ({ outcome, reason }) => outcome !== "followed" && !INTENDED.includes(reason ?? ""),
  );
  const sum = (some: typeof counts) => some.reduce((total, { count }) => total + count, 0);
  const missing = counts.filter(({ hasItem }) => !hasItem).sort((a, b) => b.count - a.count);
  const [all, [most]] = [sum(counts), missing];
  if (!most || all < MIN_LISTED_PAGES || all - sum(missing) >= all * MIN_STORED_SHARE) return;
  yield {
    check: "coverage",
    message: `${all - sum(missing)} of the ${all} pages in its sitemaps and feeds are stored; ${most.count} are ${most.outcome}${most.reason ? ` (${most.reason})` : ""}, e.g. ${most.url}`,
  };
}

export async function checkOffline({ spider, stored }: KnownSpider, store: Store): Promise<Checkup> {
  const [history, runs] = stored
    ? [await readHistory(stored, spider, store), await store.latestRuns(stored, RUNS_READ)]
    : [[], []];
  const findings = [...quietFindings(history, runs)];
  if (stored) for await (const finding of coverageFindings(stored, store)) findings.push(finding);
  if (runs.length > 0 && history.length === 0)
    findings.push({ check: "crawling", message: "its crawls have stored nothing" });
  const diagnosis =
    findings.length === 0
      ? "healthy"
      : (({ quiet: "quiet", coverage: "incomplete" } as const)[findings[0]?.check as "quiet" | "coverage"] ?? "broken");
  return { diagnosis, findings, visits: [], history, runs };
}
