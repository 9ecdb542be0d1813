// A check's figures, for printing and plotting.
import { fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import { type LostPages, leftOutOf, lossAdvice, NO_LOST_PAGES, withLostResult } from "../../core/left-out.ts";
import { median } from "../../eval/statistics.ts";
import type { RunRecord } from "../../store/store.ts";
import type { Obstacle } from "./access.ts";
import type { Finding } from "./findings.ts";
import type { PastItem } from "./history.ts";
import type { Visit } from "./sample.ts";

export interface Checkup {
  /** `broken` fails with no history to say that it ever worked, or for a fault of its own file. */
  diagnosis: "healthy" | "redesign" | "broken" | "quiet" | "incomplete" | Obstacle;
  findings: Finding[];
  visits: Visit[];
  history: PastItem[];
  runs: RunRecord[];
}

export interface Figures {
  items: number;
  /** Shares of the items, from 0 to 1. */
  filled: Record<string, number>;
  sources: Record<string, number>;
  median_chars: number | null;
}

export interface SpiderHealth {
  spider: string;
  diagnosis: Checkup["diagnosis"];
  findings: Finding[];
  advice: string | null;
  /** Among the sample's pages; with no sample, among the history's. `advice` is the fix. */
  lost_much: LostPages & { advice: string | null };
  sample: Figures & { pages: number; counts: Record<string, number> };
  history: Figures;
  /** Oldest first. Each run's stored pages by `source`, and its `rejected` and `failed` ones. */
  runs: { started_at: string; counts: Record<string, number> }[];
  /** The sampled history in equal parts, oldest first. */
  periods: (Figures & { until: string })[];
}

const PERIODS = 12;
const MIN_PERIOD_ITEMS = 5;
const MIN_LOST_PAGES = 2;
const MIN_LOST_SHARE = 0.25;

function tally(entries: [name: string, count: number][]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const [name, count] of entries) counts.set(name, (counts.get(name) ?? 0) + count);
  return Object.fromEntries(counts);
}

function figuresOf(items: ItemValues[], fields: string[]): Figures {
  const share = (count: number) => Math.round((count / items.length) * 100) / 100;
  const filled = fields.map((name) => [name, share(items.filter((item) => !isBlank(fieldsOf(item)[name])).length)]);
  const sources = Object.entries(tally(items.map(({ source }) => [source, 1]))).map(([source, count]) => [
    source,
    share(count),
  ]);
  return {
    items: items.length,
    filled: items.length > 0 ? Object.fromEntries(filled) : {},
    sources: Object.fromEntries(sources),
    median_chars: median(items.flatMap(({ content }) => content?.length ?? [])),
  };
}

function adviceFor(spider: string, { diagnosis, findings }: Checkup): string | null {
  if (diagnosis === "outage")
    return "The site is down, or out of reach. Leave the spider as it is, and check again later.";
  if (diagnosis === "block")
    return "The site keeps the crawler out. Crawl more slowly, renew the login, or ask its owner.";
  if (diagnosis === "quiet") return `Run "scrapai health ${spider}" to look at the site.`;
  if (diagnosis === "incomplete") return `"scrapai why ${spider} URL" tells why a page is missing.`;
  if (diagnosis !== "redesign") return null;
  return findings.some(({ check }) => check === "drift")
    ? `Run "scrapai repair ${spider}".`
    : 'The stored pages still read well, but the links to new ones have changed. Check the rules, or write new ones with "scrapai new".';
}

/** The odd page that lost much is only named. When many did, a spider with no other fault has this one. */
function lossIn({ diagnosis, visits, history }: Checkup): { lost: LostPages; findings: Finding[] } {
  const results =
    visits.length > 0
      ? visits.map(({ result }) => result)
      : history.flatMap(({ values, isLatest }) => (isLatest ? { item: values, leftOut: leftOutOf(values) } : []));
  const measured = results.filter(({ leftOut }) => leftOut !== undefined);
  const lost = measured.reduce(withLostResult, NO_LOST_PAGES);
  const message = `${lost.count} of ${measured.length} articles lack much of their page's text`;
  const isFault = diagnosis === "healthy" && lost.count >= Math.max(MIN_LOST_PAGES, measured.length * MIN_LOST_SHARE);
  return { lost, findings: isFault ? [{ check: "loss", field: "content", message }] : [] };
}

export function summarize(spider: string, checkup: Checkup): SpiderHealth {
  const { diagnosis, findings, visits, history, runs } = checkup;
  const loss = lossIn(checkup);
  const fields = [...new Set(history.flatMap(({ marks }) => [...marks]))].flatMap(
    (mark) => /^field:(.*)/s.exec(mark)?.[1] ?? [],
  );
  const oldestFirst = [...history].reverse();
  const size = Math.max(MIN_PERIOD_ITEMS, Math.ceil(history.length / PERIODS));
  const periods = oldestFirst.flatMap((_, start) =>
    start % size === 0 ? [oldestFirst.slice(start, start + size)] : [],
  );
  const isCounted = (outcome: string) => outcome === "stored" || outcome === "rejected" || outcome === "failed";
  const counts = tally(
    visits
      .filter(({ result }) => isCounted(result.outcome))
      .map(({ result }) => [result.item?.source ?? result.outcome, 1]),
  );
  return {
    spider,
    diagnosis: loss.findings.length > 0 ? "incomplete" : diagnosis,
    findings: [...findings, ...loss.findings],
    advice: adviceFor(spider, checkup),
    lost_much: { ...loss.lost, advice: lossAdvice(spider, loss.lost) ?? null },
    sample: {
      pages: visits.length,
      counts,
      ...figuresOf(
        visits.flatMap(({ result }) => result.item ?? []),
        fields,
      ),
    },
    history: figuresOf(
      history.map(({ values }) => values),
      fields,
    ),
    runs: [...runs].reverse().map((run) => ({
      started_at: run.startedAt,
      counts: tally(
        run.counts
          .filter(({ outcome }) => isCounted(outcome))
          .map(({ outcome, detail, count }) => [outcome === "stored" ? detail : outcome, count]),
      ),
    })),
    periods: periods.map((items) => ({
      until: items.at(-1)?.scrapedAt ?? "",
      ...figuresOf(
        items.map(({ values }) => values),
        fields,
      ),
    })),
  };
}

/** Rows of a table: the measure, in the history, and in the sample. */
export function comparisonOf({ history, sample }: SpiderHealth): string[][] {
  const percent = (figures: Figures, share: number | undefined) =>
    figures.items === 0 ? "" : `${Math.round((share ?? 0) * 100)}%`;
  const shares = (key: "filled" | "sources", label: string) =>
    Object.keys({ ...history[key], ...sample[key] }).map((name) => [
      `${label} ${name}`,
      percent(history, history[key][name]),
      percent(sample, sample[key][name]),
    ]);
  return [
    ["", "history", "sample"],
    ["items", String(history.items), String(sample.items)],
    ...shares("sources", "from"),
    ...shares("filled", "with"),
    ["median characters", String(history.median_chars ?? ""), String(sample.median_chars ?? "")],
  ];
}
