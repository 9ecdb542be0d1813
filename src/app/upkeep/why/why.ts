import type { Attempt } from "../../../core/article.ts";
import { isGarbledItem } from "../../../core/garbled.ts";
import { describeLeftOut, type LeftOut, lostMuch } from "../../../core/left-out.ts";
import type { Outcome, ReasonCode } from "../../../core/outcomes.ts";
import { adviceFor, ruleAdvice } from "../../../crawl/advice.ts";
import { pageAddress, pageKey } from "../../../spider/identity.ts";
import { Router, type Verdict } from "../../../spider/routing.ts";
import { buildSpider, type Spider } from "../../../spider/spider.ts";
import { httpUrl } from "../../../spider/values.ts";
import type { KeptSnapshot } from "../../../store/snapshot.ts";
import type { Store, StoredSpider, UrlRecord } from "../../../store/store.ts";
import { checked } from "../../runtime/check.ts";
import { type InProject, inOwnWorkspace } from "../../runtime/workspace.ts";
import { findKnownSpider } from "../../spiders/known-spider.ts";
import { charsetRemedy, GARBLED_STORY } from "./charset.ts";
import { leftOutOfItem, lossRemedy } from "./loss.ts";
import { provenRemedy } from "./remedies.ts";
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
  /** Where each of the item's fields came from. */
  provenance: Record<string, string>;
  /** What the stored article lacks of its page. */
  left_out: LeftOut | null;
  lost_much: boolean;
  story: string[];
  /** The change that would alter the outcome. */
  advice: string | null;
}

const ruleKey = (index: number | null | undefined, { rules }: Spider) =>
  rules.find((rule) => rule.index === index && index !== null)?.key ?? null;

function routeToday(url: string, spider: Spider): Verdict {
  const router = new Router(spider);
  const isStart = spider.startUrls.some((start) => pageKey(start, spider.settings) === pageKey(url, spider.settings));
  if (isStart) return { route: router.routeStart(url) };
  return spider.settings.USE_SITEMAP ? router.routeEntry(url) : router.routeLink(url, () => true);
}

function unseen(url: string, spider: Spider, twin: UrlRecord | undefined): Explanation {
  const verdict = routeToday(url, spider);
  const { route, refusal } = verdict;
  const unlinked =
    "No page that was crawled links to it. Add it, or a page that links to it, to start_urls, or name the site's sitemap in SITEMAP_URLS.";
  return {
    ...{
      url,
      outcome: "unseen",
      reason: refusal?.code ?? null,
      message: refusal?.message ?? null,
      found_on: null,
      rule: ruleKey(route?.rule, spider),
      status: null,
    },
    ...{ redirects: [], attempts: [], item_id: null, provenance: {}, left_out: null, lost_much: false },
    story: [
      "No crawl has met it.",
      ...(twin ? [`One has met ${twin.url}, which is ${twin.outcome}.`] : []),
      forecast(verdict, spider),
    ],
    advice: (refusal ? adviceFor(refusal, url, spider) : route.callback ? unlinked : ruleAdvice(url)) ?? null,
  };
}

/** The same address with or without its final slash, `www.` or TLS, which people mistake for one another. */
function twinsOf(url: string): string[] {
  return [
    url.endsWith("/") ? url.slice(0, -1) : `${url}/`,
    url.includes("://www.") ? url.replace("://www.", "://") : url.replace("://", "://www."),
    url.replace(/^https?/, (scheme) => (scheme === "http" ? "https" : "http")),
  ];
}

async function withRedirects(
  hops: UrlRecord[],
  find: (url: string) => Promise<UrlRecord | undefined>,
): Promise<UrlRecord[]> {
  const target = hops.at(-1)?.redirectTo;
  const next = target ? await find(target) : undefined;
  return next?.fetchedAt && !hops.some(({ id }) => id === next.id) ? withRedirects([...hops, next], find) : hops;
}

/** Rules are numbered as they were then. */
async function spiderThen({ version }: UrlRecord, stored: StoredSpider, today: Spider, store: Store): Promise<Spider> {
  const definition = (await store.spiderVersions(stored)).find((earlier) => earlier.version === version)?.definition;
  try {
    return definition ? buildSpider(definition, { plugins: today.plugins }) : today;
  } catch {
    return today;
  }
}

/** The page as the URL's latest fetch gave it, if that was kept. */
async function snapshotOf({ outcome, snapshotId }: UrlRecord, store: Store): Promise<KeptSnapshot | undefined> {
  return snapshotId === null || outcome === "failed" || outcome === "skipped"
    ? undefined
    : store.keptSnapshot(snapshotId);
}

function adviceOn(
  record: UrlRecord,
  url: string,
  spider: Spider,
  snapshot: KeptSnapshot | undefined,
): string | undefined {
  const { outcome, reason, message } = record;
  if (outcome === "stored") return undefined;
  if (outcome === "queued") return `Run "scrapai crawl ${spider.name}".`;
  const proven = snapshot && provenRemedy(record, snapshot, spider);
  if (proven) return proven;
  const wasRefused =
    reason === null ||
    (["no_rule", "denied", "off_site"].includes(reason) && !/^it (?:redirects|is outside)/.test(message ?? ""));
  if (wasRefused && routeToday(url, spider).route?.callback)
    return `The spider as it is now would take it. Run "scrapai crawl ${spider.name}".`;
  return reason === null ? ruleAdvice(url) : adviceFor({ code: reason, message: message ?? "" }, url, spider);
}

/** Tells a URL's story from the database alone. */
export function why(reference: string, address: string, options: InProject): Promise<Explanation> {
  const typed = checked(httpUrl, address, "URL");
  return inOwnWorkspace(options, async (workspace) => {
    const { store } = workspace;
    const { spider, stored } = await findKnownSpider(reference, workspace);
    const url = pageAddress(typed, spider.settings);
    const find = async (wanted: string) => stored && store.findUrl(stored, pageKey(wanted, spider.settings));
    const first = await find(url);
    if (!first || !stored) return unseen(url, spider, (await Promise.all(twinsOf(url).map(find))).find(Boolean));
    const hops = await withRedirects([first], find);
    const last = hops.at(-1) as UrlRecord;
    // A redirect to a page that the crawl had taken already shares that page's end.
    const end = first.reason === "duplicate" || first.outcome === last.outcome ? last : first;
    const then = await spiderThen(first, stored, spider, store);
    const item = end.itemId === null ? undefined : (await store.readItems(stored, { id: end.itemId }).next()).value;
    const provenance = item ? originsOf(item, then) : {};
    const snapshot = await snapshotOf(end, store);
    const isStored = end.outcome === "stored";
    const leftOut = item && leftOutOfItem(item, isStored ? snapshot : undefined, spider);
    const hasLostMuch = leftOut !== undefined && lostMuch(leftOut);
    const isGarbled = item !== undefined && isGarbledItem(item);
    const remedies = [
      isStored && hasLostMuch ? lossRemedy(item, snapshot, spider) : adviceOn(end, url, spider, snapshot),
      isGarbled && charsetRemedy(item, isStored ? snapshot : undefined, spider),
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
      provenance,
      left_out: leftOut ?? null,
      lost_much: hasLostMuch,
      story: [
        ...discoveryOf(first, then),
        ...hops.flatMap((hop) => [...fetchOf(hop, hop === first, then)]),
        ...endOf(end, item, provenance),
        ...(leftOut ? [describeLeftOut(leftOut)] : []),
        ...(isGarbled ? [GARBLED_STORY] : []),
      ],
      advice: remedies.filter(Boolean).join(" ") || null,
    };
  });
}
