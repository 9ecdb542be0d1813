// The change that would have a URL give an item.
import { nextStepSentence } from "../../core/next-steps.ts";
import type { OptionName } from "../../core/option-names.ts";
import type { Reason, ReasonCode } from "../../core/outcomes.ts";
import { adviceFor, restoreReason, ruleAdvice } from "../../crawl/advice.ts";
import { pageKey } from "../../spider/identity.ts";
import { type LinkVerdict, Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { KeptSnapshot } from "../../store/snapshot.ts";
import type { UrlRecord } from "../../store/store.ts";
import { provenRemedy } from "./proven-remedy.ts";

const REFUSALS_BY_RULES: ReasonCode[] = ["no_rule", "denied", "off_site"];

const UNLINKED =
  "No page that was crawled links to it. Add it, or a page that links to it, to start_urls, or name the site's sitemap in SITEMAP_URLS.";

/** What the spider's rules would do with the URL if a crawl met it now. */
export function routeToday(url: string, spider: Spider): LinkVerdict {
  const router = new Router(spider);
  const isStart = spider.startUrls.some((start) => pageKey(start, spider.settings) === pageKey(url, spider.settings));
  if (isStart) return { route: router.routeStart(url) };
  return spider.settings.USE_SITEMAP ? router.routeEntry(url) : router.routeLink(url, () => true);
}

export function adviceOnUnseen(url: string, spider: Spider, optionName: OptionName): string | undefined {
  const { route, refusal } = routeToday(url, spider);
  if (refusal) return adviceFor(refusal, url, spider, optionName);
  return route.callback ? UNLINKED : ruleAdvice(url);
}

/** Whether the URL's own text kept it out, rather than its place on a page or where it redirects to. */
const wasRefusedByItsText = ({ code, data }: Reason) =>
  REFUSALS_BY_RULES.includes(code) && !data?.redirectTo && !data?.isOutsideRegions;

interface RecordedEnd {
  url: string;
  record: UrlRecord;
  snapshot: KeptSnapshot | undefined;
  today: Spider;
  /** The version of the spider that met the URL. */
  past: Spider;
  optionName: OptionName;
}

export async function adviceOnRecord(end: RecordedEnd): Promise<string | undefined> {
  const { url, record, snapshot, today, optionName } = end;
  const crawlAgain = nextStepSentence("crawl", today);
  if (record.outcome === "stored") return undefined;
  if (record.outcome === "queued") return crawlAgain;
  const proven = snapshot && (await provenRemedy(record, snapshot, today));
  if (proven) return proven;
  // A page that was only followed has no reason.
  const reason = record.reason && restoreReason({ ...record, code: record.reason }, end.past);
  const wasUpToRules = !reason || wasRefusedByItsText(reason);
  if (wasUpToRules && routeToday(url, today).route?.callback)
    return `The spider as it is now would take it. ${crawlAgain}`;
  return reason ? adviceFor(reason, url, today, optionName) : ruleAdvice(url);
}
