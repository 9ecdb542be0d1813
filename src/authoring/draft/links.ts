// The parts of a new spider that decide which pages it fetches.
import { escapeRegex } from "../../crawl/advice.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { idleKeys } from "../site/copies.ts";
import type { Explorer } from "../site/explorer.ts";
import { afterHost, type LinkPlan, type RulePlan } from "../site/rules.ts";
import { areDated } from "../site/site-kind.ts";
import type { Survey } from "../site/survey.ts";
import { contentFacts, type Kind } from "../site/verdicts.ts";
import type { Draft } from "./draft.ts";

const SKIPPED: Partial<Record<Kind, string>> = {
  login: "logins, searches and carts",
  calendar: "calendars",
  filter: "filters and sort orders",
  copy: "second addresses of stored pages",
  standing: "pages about the site",
  file: "feeds and files",
};

const exampleOf = ({ groups }: Survey, wanted: Kind) =>
  groups.filter(({ kind }) => kind === wanted).sort((a, b) => b.urls.length - a.urls.length)[0]?.urls[0];

export function draftLinks(draft: Draft, survey: Survey, plan: LinkPlan, explorer: Explorer): void {
  const { groups, listed, samples } = survey;
  const host = `^https?://(?:www\\.)?${escapeRegex(new URL(survey.folder).host.replace(/^www\./, ""))}`;
  const idle = idleKeys(groups, samples);
  // A page may be linked only with such a parameter.
  const spare = [...(explorer.hasTrackedLinks ? ["utm_"] : []), ...idle.map((key) => `${escapeRegex(key)}=`)];
  const end = spare.length > 0 ? `(?:$|${spare.map((start) => `[?&]${start}`).join("|")})` : "$";
  const written = ({ allow, deny }: RulePlan) => ({
    allow: allow.map((pattern) => host + pattern + end),
    ...(deny.length > 0 && { deny: deny.map((pattern) => host + pattern + end) }),
  });
  draft.set(["start_urls"], survey.startUrls);
  const rules = [...plan.content].map(([callback, rule]): [object, string] => {
    const example = groups.find(
      ({ kind, urls }) =>
        kind === "content" && new RegExp(`^(?:${rule.allow.join("|")})$`).test(afterHost(urls[0] ?? "")),
    )?.urls[0];
    return [{ ...written(rule), callback }, `Pages to store, like ${afterHost(example ?? "/")}`];
  });
  if (plan.follow.allow.length > 0)
    rules.push([
      written(plan.follow),
      `Listings and their further pages, fetched only for their links, like ${afterHost(exampleOf(survey, "listing") ?? "/")}`,
    ]);
  const skipped = Object.entries(SKIPPED).flatMap(([kind, words]) =>
    exampleOf(survey, kind as Kind) ? `  ${words}, like ${afterHost(exampleOf(survey, kind as Kind) ?? "")}` : [],
  );
  draft.set(
    ["rules"],
    [],
    [
      `A link goes to the first rule that accepts it. The others are skipped${skipped.length > 0 ? ":" : "."}`,
      ...skipped,
    ].join("\n"),
  );
  for (const [index, [rule, comment]] of rules.entries()) draft.set(["rules", index], rule, comment);

  const content = new Set(groups.flatMap(({ kind, urls }) => (kind === "content" ? urls : [])));
  const useful = listed.filter(({ pages }) => pages.some((page) => content.has(page))).map(({ url }) => url);
  if (useful.length > 0)
    draft.set(["settings", "SITEMAP_URLS"], useful, "Read at each crawl, for pages that no listing links to.");
  if (plan.skipsListings)
    draft.set(
      ["settings", "SKIP_LISTINGS"],
      true,
      "Some listings have URLs like the content's. This tells them by their pages.",
    );
  if (!survey.isManual && areDated(contentFacts(groups, samples)))
    draft.set(["settings", "STOP_AFTER_KNOWN_PAGES"], 2, "Later crawls stop paging once they have caught up.");
  if (explorer.usesHashRoutes) draft.set(["settings", "HASH_ROUTES"], true, "The site names its pages after the #.");
  const ignored = [...new Set([...idle, ...explorer.sessionParameters])];
  if (ignored.length > 0)
    draft.set(["settings", "IGNORE_QUERY_PARAMS"], ignored, "The sampled pages are the same without these.");
}

/** Puts the sampled URLs to the finished rules. */
export function weighRules(draft: Draft, { groups, samples }: Survey, spider: Spider): void {
  const router = new Router(spider);
  const isStored = (url: string) =>
    Boolean(router.routeLink(url, () => true).route?.callback) &&
    !(spider.settings.SKIP_LISTINGS && samples.get(url)?.facts?.isMostlyLinks);
  const sampled = groups.flatMap(({ kind, kinds }) =>
    [...kinds].flatMap(([url, own]) =>
      own === undefined || own === "gone" ? [] : { url, isContent: own === "content" && kind === "content" },
    ),
  );
  const [content, others] = [true, false].map((wanted) => sampled.filter(({ isContent }) => isContent === wanted)) as [
    typeof sampled,
    typeof sampled,
  ];
  const [stored, spared] = [
    content.filter(({ url }) => isStored(url)).length,
    others.filter(({ url }) => !isStored(url)).length,
  ];
  draft.weigh(
    "which pages to store",
    stored + spared,
    sampled.length,
    `the rules store ${stored} of ${content.length} sampled content pages, and ${others.length - spared} of ${others.length} others`,
  );
  const unknown = groups.filter(({ kind, kinds }) => kind === undefined && kinds.size === 0);
  if (unknown.length > 0)
    draft.warnings.push(
      `${unknown.length} of ${groups.length} kinds of URL were not sampled, such as ${unknown[0]?.urls[0]}. More --requests would look at them.`,
    );
}
