// Turns a checkup into the figures and the advice that are printed and plotted.

import type { ScrapaiError } from "../../core/errors.ts";
import { fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import { type LostPages, leftOutOf, lossAdvice, NO_LOST_PAGES, withLostResult } from "../../core/left-out.ts";
import { type Advised, askingWhy, nextStep, nextStepSentence } from "../../core/next-steps.ts";
import type { Count, Outcome } from "../../core/outcomes.ts";
import { median } from "../../eval/statistics.ts";
import type { RunRecord } from "../../store/store.ts";
import type { Checkup, Diagnosis, HealthFinding, RowPageFigures } from "./checkup.ts";
import type { PastItem } from "./history.ts";
import { isFieldMark, partsOf } from "./marks.ts";
import { itemsOf, type PageVisit, rowItemsOf } from "./sample.ts";
import { allMarks } from "./usual-marks.ts";

export interface ItemFigures {
  items: number;
  /** The share of the items that has each field, from 0 to 1. */
  filled: Record<string, number>;
  /** The share of the items that came from each extractor. */
  sources: Record<string, number>;
  median_chars: number | null;
}

/** Stored pages by their `source`, and the `rejected` and the `failed` ones. */
type PageCounts = Record<string, number>;

export interface SpiderHealth {
  spider: string;
  diagnosis: Diagnosis;
  findings: HealthFinding[];
  advice: string | null;
  /** Among the sample's pages, or without a sample among the history's. Its `advice` is the fix. */
  lost_much: LostPages & { advice: string | null };
  sample: ItemFigures & { pages: number; counts: PageCounts };
  history: ItemFigures;
  /** The pages of callbacks with `rows` that were fetched, or without a sample the first of the stored ones. */
  row_pages: RowPageFigures[];
  /** Oldest first. */
  runs: { started_at: string; counts: PageCounts }[];
  /** The sampled history in equal parts, oldest first. */
  periods: (ItemFigures & { until: string })[];
}

const PERIODS = 12;
const MIN_PERIOD_ITEMS = 5;
const MIN_LOST_PAGES = 2;
const MIN_LOST_SHARE = 0.25;
const COUNTED_OUTCOMES: Outcome[] = ["stored", "rejected", "failed"];

function pageCounts(counts: Count[]): PageCounts {
  const totals = new Map<string, number>();
  for (const { outcome, detail, count } of counts.filter(({ outcome }) => COUNTED_OUTCOMES.includes(outcome))) {
    const name = outcome === "stored" ? detail : outcome;
    totals.set(name, (totals.get(name) ?? 0) + count);
  }
  return Object.fromEntries(totals);
}

function countOf({ result: { outcome, item, rowItems } }: PageVisit): Count {
  return { outcome, detail: (item ?? rowItems?.[0]?.item)?.source ?? outcome, count: 1 };
}

function figuresOf(items: ItemValues[], fields: string[]): ItemFigures {
  if (items.length === 0) return { items: 0, filled: {}, sources: {}, median_chars: null };
  const shareOf = (isCounted: (item: ItemValues) => boolean) =>
    Math.round((items.filter(isCounted).length / items.length) * 100) / 100;
  const sources = [...new Set(items.map(({ source }) => source))];
  return {
    items: items.length,
    filled: Object.fromEntries(fields.map((name) => [name, shareOf((item) => !isBlank(fieldsOf(item)[name]))])),
    sources: Object.fromEntries(sources.map((name) => [name, shareOf(({ source }) => source === name)])),
    median_chars: median(items.flatMap(({ content }) => content?.length ?? [])),
  };
}

const valuesOf = (items: PastItem[]) => items.map(({ values }) => values);

function periodsOf(history: PastItem[], fields: string[]): SpiderHealth["periods"] {
  const oldestFirst = history.toReversed();
  const size = Math.max(MIN_PERIOD_ITEMS, Math.ceil(history.length / PERIODS));
  const periods: SpiderHealth["periods"] = [];
  for (let start = 0; start < oldestFirst.length; start += size) {
    const items = oldestFirst.slice(start, start + size);
    periods.push({ until: items.at(-1)?.scrapedAt ?? "", ...figuresOf(valuesOf(items), fields) });
  }
  return periods;
}

function runsOf(runs: RunRecord[]): SpiderHealth["runs"] {
  return runs.toReversed().map(({ startedAt, counts }) => ({ started_at: startedAt, counts: pageCounts(counts) }));
}

function adviceFor(spider: Advised, { diagnosis, findings, rowPages }: Checkup): string | null {
  const newRules = spider.caller ? "make a new spider" : 'write new ones with "scrapai new"';
  switch (diagnosis) {
    case "outage":
      return "The site is down, or out of reach. Leave the spider as it is, and check again later.";
    case "block":
      return "The site keeps the crawler out. Crawl more slowly, renew the login, or ask its owner.";
    case "quiet":
      return `To look at the site, ${nextStep("health", spider)}.`;
    case "incomplete":
      return `${askingWhy(spider)} tells why a page is missing.`;
    case "redesign":
      return findings.some(({ check }) => check === "drift")
        ? nextStepSentence("repair", spider)
        : `The stored pages still read well, but the links to new ones have changed. Check the rules, or ${newRules}.`;
    default:
      return diagnosis === "broken" ? (rowPages.find(({ advice }) => advice)?.advice ?? null) : null;
  }
}

/** The odd page that lost much of its text is only named. When many did, that is a finding, unless there is a worse one. */
function lossIn({ diagnosis, visits, history }: Checkup): { lost: LostPages; finding: HealthFinding | undefined } {
  const storedToday = valuesOf(history.filter(({ isLatest }) => isLatest));
  const results =
    visits.length > 0
      ? visits.map(({ result }) => result)
      : storedToday.map((item) => ({ item, leftOut: leftOutOf(item) }));
  const measured = results.filter(({ leftOut }) => leftOut !== undefined);
  const lost = measured.reduce(withLostResult, NO_LOST_PAGES);
  const areMany = lost.count >= Math.max(MIN_LOST_PAGES, measured.length * MIN_LOST_SHARE);
  if (!areMany || diagnosis !== "healthy") return { lost, finding: undefined };
  const message = `${lost.count} of ${measured.length} articles lack much of their page's text`;
  return { lost, finding: { check: "loss", field: "content", message } };
}

export function summarize(spider: Advised, checkup: Checkup): SpiderHealth {
  const { diagnosis, findings, visits, history, runs, rowPages, storedRows } = checkup;
  const loss = lossIn(checkup);
  const fields = allMarks(history)
    .filter(isFieldMark)
    .map((mark) => partsOf(mark).name);
  const ofRows = storedRows.flatMap((row) => Object.entries(fieldsOf(row)).filter(([, value]) => !isBlank(value)));
  const allFields = [...new Set([...fields, ...ofRows.map(([name]) => name)])];
  const sampled = figuresOf([...itemsOf(visits), ...rowItemsOf(visits)], allFields);
  return {
    spider: spider.name,
    diagnosis: loss.finding ? "incomplete" : diagnosis,
    findings: loss.finding ? [...findings, loss.finding] : findings,
    advice: adviceFor(spider, checkup),
    lost_much: { ...loss.lost, advice: lossAdvice(spider, loss.lost) ?? null },
    sample: { pages: visits.length, counts: pageCounts(visits.map(countOf)), ...sampled },
    history: figuresOf([...valuesOf(history), ...storedRows], allFields),
    row_pages: rowPages,
    runs: runsOf(runs),
    periods: periodsOf(history, fields),
  };
}

/** The health of a spider whose check ended in that error. */
export function summarizeFailure(spider: string, { code, message }: ScrapaiError): SpiderHealth {
  const isLoggedOut = code === "session_expired";
  return summarize(
    { name: spider },
    {
      diagnosis: isLoggedOut ? "block" : "broken",
      findings: [{ check: isLoggedOut ? "access" : "crawling", message }],
      visits: [],
      history: [],
      rowPages: [],
      storedRows: [],
      runs: [],
    },
  );
}
