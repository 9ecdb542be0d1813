// Tries the finished spider on the sample, as a crawl would run it, and notes in the draft how it did.
import { CHARSET_FIX, isGarbledItem } from "../../core/garbled.ts";
import type { ItemValues } from "../../core/item.ts";
import { describeLoss, type LostPages, lossFix, NO_LOST_PAGES, withLostPage } from "../../core/left-out.ts";
import { processPage } from "../../crawl/pages/process-page.ts";
import type { Page } from "../../html/page.ts";
import { countOf } from "../../selectors/counting.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { SpiderBrief } from "../brief.ts";
import { contentPagesOf, isContent, sampledAs } from "../judge/kinds.ts";
import type { SiteSurvey } from "../sample/survey.ts";
import { largestFirst } from "../urls/groups.ts";
import { confidenceAfter, MAX_CONFIDENCE_WITH_LOSS, type SpiderDraft } from "./draft.ts";

/** Adds the choice of which pages to store, by putting each sampled URL of a known kind to the rules. */
function weighRules(draft: SpiderDraft, { groups, samples }: SiteSurvey, spider: Spider, router: Router): void {
  const isStored = (url: string) => {
    const isSkippedAsListing = spider.settings.SKIP_LISTINGS && samples.get(url)?.profile?.isMostlyLinks;
    return router.routeLink(url, () => true).route?.callback && !isSkippedAsListing;
  };
  const content = groups.filter(isContent).flatMap((group) => sampledAs(group, "content"));
  const unjudged = groups.flatMap((group) => sampledAs(group, undefined, "gone"));
  const others = groups
    .flatMap(({ sampledKinds }) => [...sampledKinds.keys()])
    .filter((url) => !content.includes(url) && !unjudged.includes(url));
  const storedContent = countOf(content, isStored);
  const storedOthers = countOf(others, isStored);
  draft.addChoice(
    "which pages to store",
    { agreed: storedContent + others.length - storedOthers, checked: content.length + others.length },
    `the rules store ${storedContent} of ${content.length} sampled content pages, and ${storedOthers} of ${others.length} others`,
  );
}

function warnOfUnsampled(draft: SpiderDraft, { groups }: SiteSurvey, { optionNames }: SpiderBrief): void {
  const unsampled = groups.filter(({ kind, sampledKinds }) => kind === undefined && sampledKinds.size === 0);
  if (unsampled.length === 0) return;
  const counted = `${unsampled.length} of ${groups.length} kinds of URL were not sampled, such as ${unsampled[0]?.urls[0]}`;
  draft.warnings.push(`${counted}. More ${optionNames.requests} would look at them.`);
}

function itemOf({ url, html }: Page, spider: Spider, router: Router): ItemValues | undefined {
  const route = url ? router.routeLink(url, () => true).route : undefined;
  if (!url || !route) return undefined;
  // With its rendering and its later pages given, the page asks for nothing more to be fetched.
  const fetched = { url, body: Buffer.from(html), charset: "utf-8", rendering: { html }, laterPages: [] };
  const result = processPage({ ...fetched, route: { ...route, follow: false }, isStart: false }, spider, router);
  return result.next === "store" ? result.item : undefined;
}

function weighLosses(draft: SpiderDraft, items: readonly ItemValues[]): LostPages {
  const lost = items.reduce(withLostPage, NO_LOST_PAGES);
  if (lost.count === 0) return lost;
  const chanceOfWholePage = confidenceAfter({ agreed: items.length - lost.count, checked: items.length });
  const reason = `${lost.count} of ${items.length} sampled pages lose much of their text`;
  draft.doubtContent(Math.min(chanceOfWholePage, MAX_CONFIDENCE_WITH_LOSS), reason);
  for (const { url, source, left_out } of lost.worst)
    draft.warnings.push(`${url} loses ${describeLoss(left_out.body)}. ${lossFix(source)}`);
  return lost;
}

export function warnOfCharset(draft: SpiderDraft, items: readonly ItemValues[], { caller }: Spider): void {
  const garbled = items.filter(isGarbledItem);
  if (garbled.length === 0) return;
  const found = `Replacement characters (U+FFFD) are in ${garbled.length} of ${items.length} sampled pages, like ${garbled[0]?.url}.`;
  const how = caller ? "" : ': run this again with "--force -s DEFAULT_CHARSET=NAME"';
  const fix = `If they declare no charset, ${CHARSET_FIX}${how}.`;
  draft.warnings.push(`${found} ${fix}`);
}

/** Gives the items that the spider makes of the sampled content pages, those of the largest group first. */
export function trySpider(
  spider: Spider,
  draft: SpiderDraft,
  survey: SiteSurvey,
  brief: SpiderBrief,
  scout: Spider,
): { items: ItemValues[]; lost: LostPages } {
  const router = new Router(spider);
  weighRules(draft, survey, spider, router);
  warnOfUnsampled(draft, survey, brief);
  const pages = contentPagesOf(largestFirst(survey.groups), survey.samples);
  const items = pages.flatMap(({ page }) => itemOf(page, spider, router) ?? []);
  const lost = weighLosses(draft, items);
  warnOfCharset(draft, items, scout);
  return { items, lost };
}
