// What a finished spider does with each address that the sample met, by its own rules.
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { PageKind } from "../judge/kinds.ts";
import type { SiteSurvey } from "../sample/survey.ts";
import { largestFirst } from "../urls/groups.ts";
import { KINDS_IN_WORDS } from "./links.ts";

/** Addresses of one kind that the spider treats alike. */
export interface PlannedLinks {
  outcome: "stored" | "followed" | "skipped";
  description: string;
  count: number;
  examples: string[];
}

const MAX_EXAMPLES = 3;

function outcomeOf(url: string, kind: PageKind | undefined, spider: Spider, router: Router): PlannedLinks["outcome"] {
  const route = spider.startUrls.includes(url) ? router.routeStart(url) : router.routeLink(url, () => true).route;
  if (!route) return "skipped";
  const isSkippedAsListing = spider.settings.SKIP_LISTINGS && kind === "listing";
  return route.callback && !isSkippedAsListing ? "stored" : "followed";
}

/** `known` are all the addresses that were met. The commonest kinds come first. */
export function linkPlanOf(spider: Spider, { groups, folder }: SiteSurvey, known: Iterable<string>): PlannedLinks[] {
  const router = new Router(spider);
  const kinds = new Map(largestFirst(groups).flatMap(({ urls, kind }) => urls.map((url) => [url, kind] as const)));
  const { pathname: folderPath } = new URL(folder);
  function describe(url: string): string {
    const kind = kinds.get(url);
    if (kind) return KINDS_IN_WORDS[kind];
    const isInFolder = `${new URL(url).pathname}/`.startsWith(folderPath);
    return isInFolder ? "pages of a kind that the sample could not tell" : `pages outside ${folderPath}`;
  }
  const plan = new Map<string, PlannedLinks>();
  for (const url of new Set([...kinds.keys(), ...known])) {
    const outcome = outcomeOf(url, kinds.get(url), spider, router);
    const description = describe(url);
    const key = `${outcome} ${description}`;
    const links = plan.get(key) ?? { outcome, description, count: 0, examples: [] };
    links.count++;
    if (links.examples.length < MAX_EXAMPLES) links.examples.push(url);
    plan.set(key, links);
  }
  return [...plan.values()].sort((a, b) => b.count - a.count);
}
