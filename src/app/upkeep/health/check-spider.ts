import { describeProblem } from "../../../core/errors.ts";
import { callbackOf, type ItemValues, isBlank } from "../../../core/item.ts";
import type { Log } from "../../../core/log.ts";
import { replay } from "../../../crawl/replay.ts";
import { obstacleOf, prevailingObstacle } from "../../../drift/health/access.ts";
import { isMost } from "../../../drift/health/alteration.ts";
import { driftFindings, type Finding, isTooFew, type Pair } from "../../../drift/health/findings.ts";
import { byKind, readHistory, witnesses } from "../../../drift/health/history.ts";
import { kindOf, watchedFields } from "../../../drift/health/marks.ts";
import { withNotices, withOwnNotice } from "../../../drift/health/notices.ts";
import { crawlSample, revisit, routeOfItem, type Visit } from "../../../drift/health/sample.ts";
import type { Checkup } from "../../../drift/health/summary.ts";
import { UNSPACED_SCRIPT } from "../../../extract/words.ts";
import { pageKey } from "../../../spider/identity.ts";
import { Router } from "../../../spider/routing.ts";
import type { Spider } from "../../../spider/spider.ts";
import { hashValues } from "../../../store/item-values.ts";
import type { RunRecord, Store, UrlRecord } from "../../../store/store.ts";
import { withProber } from "../../runtime/probing.ts";
import type { InProject } from "../../runtime/workspace.ts";
import type { KnownSpider } from "../../spiders/known-spider.ts";

export interface CheckOptions extends InProject {
  limit: number;
  minContentLength: number;
}

type Seen = Visit & { record: UrlRecord | undefined };

const MIN_ITEMS = 3;
const RUNS_READ = 60;
const LETTERS_PER_SIGN = 3;

const itemsOf = (visits: readonly Visit[]) => visits.flatMap(({ result }) => result.item ?? []);
const inWords = ({ url, result }: Visit) => `${url}: ${result.reason?.message ?? "none of its links leads to an item"}`;

/** A Chinese or Japanese sign says as much as a few letters. */
const weightOf = (text: string) => text.length * (UNSPACED_SCRIPT.test(text) ? LETTERS_PER_SIGN : 1);

function* basicFindings(
  sample: Visit[],
  spider: Spider,
  { limit, minContentLength }: CheckOptions,
): Generator<Finding> {
  const items = itemsOf(sample);
  if (items.length < Math.min(MIN_ITEMS, limit)) {
    const example =
      sample.find(({ wantsItem, result }) => wantsItem && !result.item) ?? sample.find(({ result }) => !result.item);
    yield {
      check: "crawling",
      message: `a fresh crawl gave ${items.length} of ${Math.min(MIN_ITEMS, limit)} items from ${sample.length} pages${example ? `, e.g. ${inWords(example)}` : ""}`,
    };
  }
  // An item is judged by the fields that its spider asks for: a product need have no content.
  const isThin = (item: ItemValues) => {
    const fields = watchedFields(item, spider);
    const hasText = "content" in fields && (callbackOf(item) !== undefined || item.content !== null);
    return hasText ? weightOf(item.content ?? "") < minContentLength : Object.values(fields).every(isBlank);
  };
  const thin = items.filter(isThin);
  if (thin.length * 2 > items.length)
    yield {
      check: "extraction",
      field: "content",
      message: `${thin.length} of ${items.length} fresh items have under ${minContentLength} characters of content, e.g. ${thin[0]?.url}`,
    };
}

/** Pages that were stored and are now rejected, and new pages that give fewer items than the runs before did. */
function* yieldFindings(revisits: Visit[], unknown: Visit[], runs: RunRecord[]): Generator<Finding> {
  const answered = (visits: Visit[]) =>
    visits.filter(
      (visit) =>
        visit.wantsItem &&
        visit.result.outcome !== "failed" &&
        visit.result.reason?.code !== "soft_404" &&
        !obstacleOf(visit),
    );
  const lost = answered(revisits).filter(({ result }) => !result.item);
  if (isMost(lost.length, answered(revisits).length)) {
    yield {
      check: "drift",
      field: "yield",
      message: `${lost.length} of ${answered(revisits).length} stored pages now give no item, e.g. ${inWords(lost[0] as Visit)}`,
    };
    return;
  }
  const total = (wanted: string) =>
    runs.flatMap(({ counts }) => counts).reduce((sum, { outcome, count }) => sum + (outcome === wanted ? count : 0), 0);
  const [tried, stored] = [answered(unknown), total("stored")];
  const empty = tried.filter(({ result }) => !result.item);
  if (isTooFew(tried.length - empty.length, tried.length, stored, stored + total("rejected")))
    yield {
      check: "drift",
      field: "yield",
      message: `${empty.length} of ${tried.length} new pages give no item, e.g. ${inWords(empty[0] as Visit)}`,
    };
}

/** The kinds that still work would hide one that has broken. Kinds with few pages can only tell together. */
function yieldByCallback(revisits: Visit[], unknown: Visit[], runs: RunRecord[]): Finding[] {
  const callbacks = new Set(revisits.map(({ callback }) => callback));
  const each = [...(callbacks.size > 1 ? callbacks : [])].flatMap((name) => {
    const own = (visits: Visit[]) => visits.filter(({ callback }) => callback === name);
    return [...yieldFindings(own(revisits), own(unknown), runs)].map((finding) => ({
      ...finding,
      message: `${name}: ${finding.message}`,
    }));
  });
  return each.length > 0 ? each : [...yieldFindings(revisits, unknown, runs)];
}

/** Whether today's spider reads the kept page as it reads the fresh one. A difference is then its editor's doing. */
async function differsBySpider(
  { now }: Pair,
  record: UrlRecord | undefined,
  callback: string,
  spider: Spider,
  store: Store,
): Promise<boolean> {
  const snapshot = record?.snapshotId == null ? undefined : await store.keptSnapshot(record.snapshotId);
  const again = snapshot && replay(snapshot, callback, spider, new Router(spider)).item;
  return again !== undefined && hashValues(again) === hashValues(now);
}

function obstacleIn(sample: Seen[], revisits: Visit[], runs: RunRecord[]) {
  // A site that always had members' pages is not blocking anew.
  const wasWalled = runs.some(({ counts }) => counts.some(({ detail }) => /wall$/.test(detail)));
  const telling = sample.filter(
    (visit) =>
      visit.isStart ||
      !(
        obstacleOf(visit) === "block" &&
        (visit.record
          ? visit.record.reason === visit.result.reason?.code
          : wasWalled && /wall$/.test(visit.result.reason?.code ?? ""))
      ),
  );
  return [telling.filter(({ isStart }) => isStart), revisits, telling].map(prevailingObstacle).find(Boolean);
}

export async function checkSpider(
  { spider: given, stored }: KnownSpider,
  store: Store,
  options: CheckOptions,
  log: Log,
): Promise<Checkup> {
  const spider = { ...given, settings: { ...given.settings, KEEP_HTML: true, INCLUDE_HTML_IN_OUTPUT: false } };
  const [history, runs] = stored
    ? [await readHistory(stored, spider, store), await store.latestRuns(stored, RUNS_READ)]
    : [[], []];
  const kinds = byKind(history);
  const recordOf = async (url: string) => stored && store.findUrl(stored, pageKey(url, spider.settings));
  const { DEFAULT_CHARSET } = spider.settings;
  const { sample, revisits } = await withProber(
    options.runtime,
    spider,
    { log, signal: new AbortController().signal },
    async (prober) => {
      await prober.start();
      const crawled = await crawlSample(prober, spider, options.limit);
      const [first, ...others] = withNotices(crawled, DEFAULT_CHARSET);
      const visits = first
        ? [itemsOf(crawled).length === 0 ? await withOwnNotice(first, prober, DEFAULT_CHARSET) : first, ...others]
        : [];
      const isDown = prevailingObstacle(visits.filter(({ isStart }) => isStart)) !== undefined;
      const chosen = isDown
        ? []
        : [...kinds.values()].flatMap((items) => witnesses(items, Math.max(MIN_ITEMS, options.limit)));
      return {
        sample: await Promise.all(visits.map(async (visit) => ({ ...visit, record: await recordOf(visit.url) }))),
        revisits: withNotices(await revisit(prober, spider, chosen, visits), DEFAULT_CHARSET),
      };
    },
  );
  const visits = [...new Map([...sample, ...revisits].map((visit) => [visit.url, visit])).values()];
  const coverage = spider.uncovered.map(
    (problem): Finding => ({ check: "schema_coverage", message: describeProblem(problem) }),
  );
  const basic = [...basicFindings(sample, spider, options)];
  const barred = obstacleIn(sample, revisits, runs);
  if (barred)
    return {
      diagnosis: barred.obstacle,
      findings: [{ check: "access", message: barred.message }, ...coverage, ...basic],
      visits,
      history,
      runs,
    };

  const unknown = sample.filter(({ record }) => !record?.fetchedAt && record?.itemId == null);
  const drift = yieldByCallback(revisits, unknown, runs);
  for (const [kind, items] of kinds) {
    const pairs = revisits.flatMap(({ past, result }) =>
      result.item && items.includes(past) ? { past, now: result.item } : [],
    );
    const comparable: Pair[] = [];
    for (const pair of pairs) {
      const record = await recordOf(pair.past.values.url);
      // A crawl since the redesign has kept the new page, which then proves nothing.
      const isAsStored = record?.outcome === "stored" && pair.past.isLatest;
      const isSame = hashValues(pair.now) === hashValues(pair.past.values);
      if (
        isSame ||
        !isAsStored ||
        !(await differsBySpider(pair, record, routeOfItem(pair.past, spider)?.callback ?? "", spider, store))
      )
        comparable.push(pair);
    }
    drift.push(
      ...driftFindings(
        items,
        pairs,
        comparable,
        itemsOf(unknown).filter((item) => kindOf(item) === kind),
        spider,
      ),
    );
  }
  const findings = [...coverage, ...basic, ...drift];
  const hasChanged =
    drift.length > 0 || (basic.some(({ check }) => check === "crawling") && history.length >= MIN_ITEMS);
  return {
    diagnosis: hasChanged ? "redesign" : findings.length > 0 ? "broken" : "healthy",
    findings,
    visits,
    history,
    runs,
  };
}
