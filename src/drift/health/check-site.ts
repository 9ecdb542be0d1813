// A health check: it fetches a fresh sample and some stored pages, and compares them with the spider's history.

import { describeProblem } from "../../core/errors.ts";
import type { ItemValues } from "../../core/item.ts";
import { replayWithHooks } from "../../crawl/pages/replay.ts";
import { pageKey } from "../../spider/identity.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { hashValues } from "../../store/item-values.ts";
import type { RunRecord, UrlRecord } from "../../store/store.ts";
import { examineListing } from "../rows/examine.ts";
import { type Listing, visitListings } from "../rows/listings.ts";
import { isWall, obstacleOf, type PrevailingObstacle, prevailingObstacle } from "./access.ts";
import type { Diagnosis, HealthFinding } from "./checkup.ts";
import { driftFindings, type RevisitedItem } from "./drift-findings.ts";
import { byKind, type PastItem, readHistory } from "./history.ts";
import { givesRows, hasOnlyRows, kindOf } from "./marks.ts";
import { withNotices, withOwnNotice } from "./notices.ts";
import type { PageSource } from "./page-source.ts";
import type { SpiderRecords } from "./records.ts";
import { figuresOfVisits, rowFindings } from "./row-findings.ts";
import { crawlSample, itemsOf, type PageVisit, type Revisit, revisit, routeOfItem, rowItemsOf } from "./sample.ts";
import { MIN_ITEMS, type SampleDemands, sampleFindings } from "./sample-findings.ts";
import { type SpiderHealth, summarize } from "./summary.ts";
import { itemsToRevisit } from "./usual-marks.ts";
import { yieldFindings } from "./yield-findings.ts";

/** A visit of the sample, with what earlier crawls made of its URL. */
interface RecordedVisit extends PageVisit {
  record: UrlRecord | undefined;
}

interface FetchedPages {
  sample: RecordedVisit[];
  revisits: Revisit[];
  listings: Listing[];
}

/** What every step of a check works with. */
interface SiteCheck {
  spider: Spider;
  pages: PageSource;
  records: SpiderRecords;
}

const recordOf = (url: string, { spider, records }: SiteCheck) => records.findUrl(pageKey(url, spider.settings));
const startsAmong = (visits: PageVisit[]) => visits.filter(({ isStart }) => isStart);

async function fetchSample(limit: number, check: SiteCheck): Promise<RecordedVisit[]> {
  const { spider, pages } = check;
  const { DEFAULT_CHARSET } = spider.settings;
  const visits = withNotices(await crawlSample(pages, spider, limit), DEFAULT_CHARSET);
  const gaveNothing = itemsOf(visits).length + rowItemsOf(visits).length === 0;
  if (visits[0] && gaveNothing) visits[0] = await withOwnNotice(visits[0], pages, DEFAULT_CHARSET);
  const recorded: RecordedVisit[] = [];
  for (const visit of visits) recorded.push({ ...visit, record: await recordOf(visit.url, check) });
  return recorded;
}

async function fetchPages(history: PastItem[], limit: number, check: SiteCheck): Promise<FetchedPages> {
  const { spider, pages } = check;
  await pages.start();
  const sample = await fetchSample(limit, check);
  if (prevailingObstacle(startsAmong(sample))) return { sample, revisits: [], listings: [] };
  const chosen = [...byKind(history).values()].flatMap((items) => itemsToRevisit(items, Math.max(MIN_ITEMS, limit)));
  const revisits = await revisit(pages, spider, chosen, sample);
  const listings = await visitListings(check, await check.records.pagesOfRows(), sample, limit);
  return { sample, revisits: withNotices(revisits, spider.settings.DEFAULT_CHARSET), listings };
}

/** A site that always had pages for members only has not begun to keep the crawler out. */
function isUsualBlock(visit: RecordedVisit, runs: RunRecord[]): boolean {
  if (visit.isStart || obstacleOf(visit) !== "block") return false;
  const reason = visit.result.reason?.code;
  if (visit.record) return visit.record.reason === reason;
  return isWall(reason) && runs.some(({ counts }) => counts.some(({ detail }) => isWall(detail)));
}

function findObstacle({ sample, revisits }: FetchedPages, runs: RunRecord[]): PrevailingObstacle | undefined {
  const telling = sample.filter((visit) => !isUsualBlock(visit, runs));
  return prevailingObstacle(startsAmong(sample)) ?? prevailingObstacle(revisits) ?? prevailingObstacle(telling);
}

/** An item differs for an edit of the spider, and not of the site, if the kept page gives the new values too. */
async function differsByEdit({ past, now }: RevisitedItem, check: SiteCheck): Promise<boolean> {
  const { spider, records } = check;
  if (hashValues(now) === hashValues(past.values)) return false;
  const record = await recordOf(past.values.url, check);
  // A crawl since the redesign has kept the new page, which then proves nothing.
  const keptPageGaveItem = record?.outcome === "stored" && past.isLatest;
  if (!keptPageGaveItem || record.snapshotId === null) return false;
  const snapshot = await records.keptSnapshot(record.snapshotId);
  if (!snapshot) return false;
  const callback = routeOfItem(past, spider)?.callback ?? "";
  const { item } = await replayWithHooks(snapshot, callback, spider, new Router(spider));
  return item !== undefined && hashValues(item) === hashValues(now);
}

async function findDrift(
  { sample, revisits }: FetchedPages,
  history: PastItem[],
  runs: RunRecord[],
  check: SiteCheck,
): Promise<HealthFinding[]> {
  const newPages = sample.filter(
    ({ record, callback }) => !record?.fetchedAt && record?.itemId == null && !givesRows(callback, check.spider),
  );
  const findings = yieldFindings(revisits, newPages, runs);
  for (const [kind, items] of byKind(history)) {
    const revisited = revisits.flatMap(({ past, result }) =>
      result.item && items.includes(past) ? { past, now: result.item } : [],
    );
    const comparable: RevisitedItem[] = [];
    for (const item of revisited) if (!(await differsByEdit(item, check))) comparable.push(item);
    const fresh = itemsOf(newPages).filter((item) => kindOf(item) === kind);
    findings.push(...driftFindings({ history: items, revisited, comparable, fresh }, check.spider));
  }
  return findings;
}

function diagnose(findings: HealthFinding[], usedToWork: boolean): Diagnosis {
  const hasFinding = (wanted: HealthFinding["check"]) => findings.some(({ check }) => check === wanted);
  if (hasFinding("drift") || (hasFinding("crawling") && usedToWork)) return "redesign";
  return findings.length > 0 ? "broken" : "healthy";
}

export async function checkSite(
  { spider, ...demands }: SampleDemands & { spider: Spider },
  { pages, records }: Omit<SiteCheck, "spider">,
): Promise<SpiderHealth> {
  const check = { spider, pages, records };
  const history = await readHistory(spider, records);
  const runs = await records.latestRuns();
  const fetched = await fetchPages(history, demands.limit, check);
  const { sample, revisits, listings } = fetched;
  const visits = [...sample, ...revisits, ...listings.flatMap((listing) => listing.visits)];
  const visitByUrl = new Map(visits.map((visit) => [`${visit.url} ${visit.form ?? ""}`, visit]));
  const rowPages = figuresOfVisits(spider, listings);
  const storedRows: ItemValues[] = [];
  const examined = { visits: [...visitByUrl.values()], history, runs, rowPages, storedRows };

  const findings: HealthFinding[] = [
    ...spider.uncovered.map((problem) => ({ check: "schema_coverage" as const, message: describeProblem(problem) })),
    ...sampleFindings(sample, spider, demands, history.length > 0 && !hasOnlyRows(spider)),
  ];
  const hindrance = findObstacle(fetched, runs);
  if (hindrance) {
    findings.unshift({ check: "access", message: hindrance.message });
    return summarize(spider, { diagnosis: hindrance.obstacle, findings, ...examined });
  }
  findings.push(...(await findDrift(fetched, history, runs, check)));
  for (const listing of listings) {
    const compared = await examineListing(listing, check);
    findings.push(...rowFindings(compared));
    storedRows.push(...compared.standard.map(({ item }) => item));
  }
  const usedToWork = history.length >= MIN_ITEMS || listings.some(({ storedPages }) => storedPages.length > 0);
  return summarize(spider, { diagnosis: diagnose(findings, usedToWork), findings, ...examined });
}
