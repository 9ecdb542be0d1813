// The parts of a new spider that decide which pages it fetches.
import { idleKeys } from "../judge/idle-queries.ts";
import { isContent, type JudgedGroup, type PageKind, sampledAs, urlsOf } from "../judge/kinds.ts";
import { planLinks, type RulePlan } from "../rules/plan.ts";
import { legendFor, type SpellingGuide, spellRule } from "../rules/spelling.ts";
import type { Explorer } from "../sample/explorer.ts";
import { isNews, type SiteSurvey } from "../sample/survey.ts";
import { largestFirst } from "../urls/groups.ts";
import { afterHost } from "../urls/url-parts.ts";
import type { GroupsByCallback } from "./callbacks.ts";
import type { SpiderDraft } from "./draft.ts";

export const KINDS_IN_WORDS: Record<PageKind, string> = {
  content: "pages with content of their own",
  listing: "pages that list others",
  login: "logins, searches and carts",
  calendar: "calendars",
  filter: "filters and sort orders",
  copy: "second addresses of stored pages",
  standing: "pages about the site",
  file: "feeds and files",
  gone: "pages like some that could not be fetched",
};
const SKIPPED_KINDS: PageKind[] = ["login", "calendar", "filter", "copy", "standing", "file"];
/** On a news site, a crawl stops paging after this many listing pages with nothing new. */
const KNOWN_PAGES_BEFORE_STOP = 2;

const withExample = (words: string, url: string | undefined) => (url ? `${words}, like ${afterHost(url)}` : words);

const typicalUrl = (groups: readonly JudgedGroup[], wanted: PageKind) =>
  largestFirst(groups.filter(({ kind }) => kind === wanted))[0]?.urls[0];

function typicalContentUrl(groups: readonly JudgedGroup[]): string | undefined {
  const urls = largestFirst(groups).flatMap((group) => sampledAs(group, "content"));
  return urls.find((url) => !url.includes("?")) ?? urls[0];
}

function linesOnSkipped(groups: readonly JudgedGroup[]): string[] {
  const skipped = SKIPPED_KINDS.flatMap((kind) => {
    const url = typicalUrl(groups, kind);
    return url ? `  ${withExample(KINDS_IN_WORDS[kind], url)}` : [];
  });
  const end = skipped.length > 0 ? ":" : ".";
  return [`A link goes to the first rule that accepts it. The others are skipped${end}`, ...skipped];
}

/** Whether an earlier rule takes every link that this one would. */
function isNeedless(rule: RulePlan, earlier: RulePlan[]): boolean {
  const covers = ({ allow, deny }: RulePlan) =>
    rule.allow.every((pattern) => allow.includes(pattern)) && String(deny) === String(rule.deny);
  return rule.allow.length === 0 || earlier.some(covers);
}

function draftRules(draft: SpiderDraft, survey: SiteSurvey, byCallback: GroupsByCallback, guide: SpellingGuide): void {
  const { content, follow, skipsListings } = planLinks(survey, byCallback);
  const written = (plan: RulePlan) => {
    const { allow, deny } = spellRule(plan, guide);
    return deny.length > 0 ? { allow, deny } : { allow };
  };
  const legend = legendFor([...content.values(), follow], guide);
  draft.set(["rules"], [], [...linesOnSkipped(survey.groups), ...legend].join("\n"));
  for (const [callback, plan] of content) {
    const comment = withExample("Pages to store", typicalContentUrl(byCallback.get(callback) ?? []));
    draft.append(["rules"], { ...written(plan), callback }, comment);
  }
  if (!isNeedless(follow, [...content.values()])) {
    const comment = withExample("Pages to fetch only for their links", typicalUrl(survey.groups, "listing"));
    draft.append(["rules"], written(follow), comment);
  }
  const { host } = new URL(survey.folder);
  draft.setting("INCLUDE_SUBDOMAINS", false, `The rules take only links to ${host}.`);
  if (skipsListings)
    draft.setting(
      "SKIP_LISTINGS",
      true,
      "A page that is mainly links is only followed, even if its URL is like the content's.",
    );
}

function draftSitemaps(draft: SpiderDraft, { groups, sitemaps }: SiteSurvey): void {
  const content = new Set(urlsOf(groups.filter(isContent)));
  const useful = sitemaps.filter(({ pages }) => pages.some((page) => content.has(page))).map(({ url }) => url);
  if (useful.length > 0)
    draft.setting("SITEMAP_URLS", useful, "Read at each crawl, for pages that no listing links to.");
}

export function draftLinks(
  draft: SpiderDraft,
  survey: SiteSurvey,
  byCallback: GroupsByCallback,
  explorer: Explorer,
): void {
  const idle = idleKeys(survey.groups, survey.samples);
  draft.set(["start_urls"], survey.startUrls);
  draftRules(draft, survey, byCallback, {
    seenUrls: [...explorer.known, ...explorer.piled],
    idleKeys: idle,
    hasTrackedLinks: explorer.hasTrackedLinks,
  });
  draftSitemaps(draft, survey);
  if (isNews(survey))
    draft.setting(
      "STOP_AFTER_KNOWN_PAGES",
      KNOWN_PAGES_BEFORE_STOP,
      "Later crawls stop paging once they have caught up.",
    );
  if (explorer.usesHashRoutes) draft.setting("HASH_ROUTES", true, "The site names its pages after the #.");
  const ignored = [...new Set([...idle, ...explorer.sessionParameters])];
  if (ignored.length > 0)
    draft.setting("IGNORE_QUERY_PARAMS", ignored, "The sampled pages are the same without these.");
}
