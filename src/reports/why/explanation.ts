// What happened to one URL, told from the database alone, and the change to the spider that would alter it.
import type { Attempt } from "../../core/article.ts";
import { ConfigError } from "../../core/errors.ts";
import { isGarbledItem } from "../../core/garbled.ts";
import { callbackOf, type Item } from "../../core/item.ts";
import { describeLeftOut, type LeftOut, lostMuch } from "../../core/left-out.ts";
import type { OptionName } from "../../core/option-names.ts";
import type { Outcome, ReasonCode } from "../../core/outcomes.ts";
import { pageAddress, pageKey } from "../../spider/identity.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import type { PageOfRows } from "../../store/kept-rows.ts";
import type { KeptSnapshot } from "../../store/snapshot.ts";
import type { UrlRecord } from "../../store/store.ts";
import { adviceOnRecord, adviceOnUnseen, routeToday } from "./advice.ts";
import { charsetRemedy, GARBLED_STORY } from "./charset-remedy.ts";
import { leftOutOfItem, lossRemedy } from "./loss-remedy.ts";
import { rowRemedy, storyOfRows } from "./rows.ts";
import { discoveryOf, endOf, fetchOf, forecast, originsOf } from "./story.ts";

export interface Explanation {
  url: string;
  outcome: Outcome | "queued" | "unseen";
  /** For an unseen URL, why the spider would refuse it. */
  reason: ReasonCode | null;
  message: string | null;
  found_on: string | null;
  /** The rule that took it, or would: `rules[0]`. */
  rule: string | null;
  status: number | null;
  redirects: string[];
  attempts: Attempt[];
  item_id: number | null;
  /** How many of the stored rows the page gave when it was last read. Null if it never gave any. */
  rows: number | null;
  /** Where each of the item's fields came from. */
  provenance: Record<string, string>;
  /** What the stored article lacks of its page. */
  left_out: LeftOut | null;
  lost_much: boolean;
  story: string[];
  /** The change that would alter the outcome. */
  advice: string | null;
}

/** What is read of one spider's records. For a spider that has never been imported, there are none. */
export interface StoredRecords {
  findUrl(key: string): Promise<UrlRecord | undefined>;
  definitionOf(version: number | null): Promise<Record<string, unknown> | undefined>;
  item(id: number): Promise<Item | undefined>;
  /** An item that has this `url`, whichever page gave it. */
  itemAt(url: string): Promise<Item | undefined>;
  pageOfRows(urlId: number): Promise<PageOfRows | undefined>;
  keptPage(snapshotId: number): Promise<KeptSnapshot | undefined>;
}

interface Sources {
  /** As it is today. */
  spider: Spider;
  records: StoredRecords;
  optionName: OptionName;
}

const ruleKey = (index: number | null | undefined, { rules }: Spider) =>
  rules.find((rule) => rule.index === index && index !== null)?.key ?? null;

async function recordOf(url: string, { spider, records }: Sources): Promise<UrlRecord | undefined> {
  return records.findUrl(pageKey(url, spider.settings));
}

/** The same address with or without its final slash, `www.` or TLS, which people mistake for one another. */
function twinsOf(url: string): string[] {
  return [
    url.endsWith("/") ? url.slice(0, -1) : `${url}/`,
    url.includes("://www.") ? url.replace("://www.", "://") : url.replace("://", "://www."),
    url.replace(/^https?/, (scheme) => (scheme === "http" ? "https" : "http")),
  ];
}

async function explainUnseen(url: string, sources: Sources): Promise<Explanation> {
  const { spider, optionName } = sources;
  const twin = (await Promise.all(twinsOf(url).map((other) => recordOf(other, sources)))).find(Boolean);
  const routing = routeToday(url, spider);
  return {
    url,
    outcome: "unseen",
    reason: routing.refusal?.code ?? null,
    message: routing.refusal?.message ?? null,
    found_on: null,
    rule: ruleKey(routing.route?.rule, spider),
    status: null,
    redirects: [],
    attempts: [],
    item_id: null,
    rows: null,
    provenance: {},
    left_out: null,
    lost_much: false,
    story: [
      "No crawl has met it.",
      ...(twin ? [`One has met ${twin.url}, which is ${twin.outcome}.`] : []),
      forecast(routing, spider),
    ],
    advice: adviceOnUnseen(url, spider, optionName) ?? null,
  };
}

/** The URL's own record, and then that of each fetched URL that it redirected to. */
async function hopsFrom(first: UrlRecord, sources: Sources): Promise<UrlRecord[]> {
  const hops = [first];
  for (let target = first.redirectTo; target; ) {
    const next = await recordOf(target, sources);
    if (!next?.fetchedAt || hops.some(({ id }) => id === next.id)) break;
    hops.push(next);
    target = next.redirectTo;
  }
  return hops;
}

/** The version that met the URL, whose rules the record refers to by number. Today's stands in for one that is invalid. */
async function spiderThen({ version }: UrlRecord, { spider, records }: Sources): Promise<Spider> {
  const earlier = await records.definitionOf(version);
  try {
    return earlier ? buildSpider(earlier, { plugins: spider.plugins, root: spider.root }) : spider;
  } catch (error) {
    if (error instanceof ConfigError) return spider;
    throw error;
  }
}

/** The page as the URL's latest fetch gave it, if that was kept. */
async function snapshotOf(
  { outcome, snapshotId }: UrlRecord,
  records: StoredRecords,
): Promise<KeptSnapshot | undefined> {
  if (snapshotId === null || outcome === "failed" || outcome === "skipped") return undefined;
  return records.keptPage(snapshotId);
}

/** What is wrong with an item that the URL gave, now or earlier. `page` is the kept page that it came from. */
function flawsOf(item: Item | undefined, page: KeptSnapshot | undefined, spider: Spider) {
  const leftOut = item && leftOutOfItem(item, page, spider);
  return {
    leftOut,
    hasLostMuch: leftOut !== undefined && lostMuch(leftOut),
    isGarbled: item !== undefined && isGarbledItem(item),
  };
}

async function explainRecord(url: string, first: UrlRecord, sources: Sources): Promise<Explanation> {
  const { spider, records, optionName } = sources;
  const hops = await hopsFrom(first, sources);
  const last = hops.at(-1) ?? first;
  // A redirect to a page that the crawl had taken already shares that page's end.
  const end = first.reason === "duplicate" || first.outcome === last.outcome ? last : first;
  const then = await spiderThen(first, sources);
  const item = end.itemId === null ? undefined : await records.item(end.itemId);
  const provenance = item ? originsOf(item, then) : {};
  const snapshot = await snapshotOf(end, records);
  const ofRows = await records.pageOfRows(end.id);
  const isStored = end.outcome === "stored";
  const itemPage = isStored ? snapshot : undefined;
  const { leftOut, hasLostMuch, isGarbled } = flawsOf(item, itemPage, spider);
  const remedies = [
    item && isStored && hasLostMuch && (await lossRemedy(item, snapshot, spider)),
    (await rowRemedy(end, ofRows, snapshot, spider)) ??
      (await adviceOnRecord({ url, record: end, snapshot, today: spider, past: then, optionName })),
    item && isGarbled && (await charsetRemedy(item, itemPage, spider, optionName)),
  ];
  return {
    url,
    outcome: first.outcome,
    reason: first.reason,
    message: first.message,
    found_on: first.foundOn,
    rule: ruleKey(first.rule, then),
    status: last.status,
    redirects: hops.flatMap(({ redirectTo }) => redirectTo ?? []),
    attempts: end.extraction,
    item_id: item?.id ?? null,
    rows: ofRows?.liveRows ?? null,
    provenance,
    left_out: leftOut ?? null,
    lost_much: hasLostMuch,
    story: [
      ...discoveryOf(first, then),
      ...hops.flatMap((hop) => [...fetchOf(hop, hop === first, then)]),
      ...endOf(end, item, provenance),
      ...storyOfRows(end, ofRows),
      ...(leftOut ? [describeLeftOut(leftOut)] : []),
      ...(isGarbled ? [GARBLED_STORY] : []),
    ],
    advice: remedies.filter(Boolean).join(" ") || null,
  };
}

async function rowLinkingTo(url: string, { spider, records }: Sources): Promise<Item | undefined> {
  const givesRows = (callback = "") => spider.callbacks[callback]?.rows !== undefined;
  const item = Object.keys(spider.callbacks).some(givesRows) ? await records.itemAt(url) : undefined;
  return item && givesRows(callbackOf(item)) ? item : undefined;
}

/** Whoever asks about a row's own URL asks about the row, which needs no fetch of that URL. */
function withRow(explanation: Explanation, row: Item): Explanation {
  const { story, advice } = explanation;
  const state = row.removed_at ? "has left its listing" : "is stored";
  return {
    ...explanation,
    item_id: row.id,
    story: [
      `It is the url of item ${row.id}, a row of ${callbackOf(row)} that ${state}. As for the page itself:`,
      ...story,
    ],
    advice: advice && `Only to crawl that page too: ${advice}`,
  };
}

interface Question {
  url: string;
  spider: Spider;
  /** How the front end spells the inputs that advice names. */
  optionNames: Record<string, string>;
}

export async function explain(question: Question, records: StoredRecords): Promise<Explanation> {
  const { spider } = question;
  const sources: Sources = { spider, records, optionName: (input) => question.optionNames[input] ?? input };
  const url = pageAddress(question.url, spider.settings);
  const record = await recordOf(url, sources);
  const explanation = await (record ? explainRecord(url, record, sources) : explainUnseen(url, sources));
  const row = record?.fetchedAt ? undefined : await rowLinkingTo(question.url, sources);
  return row ? withRow(explanation, row) : explanation;
}
