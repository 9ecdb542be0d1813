// An archive's pages as links, for when a crawl has followed all of its own. Those that it has taken are then passed over.
import type { Catalogue, CataloguedPage } from "../../archive/catalogue.ts";
import type { Reason } from "../../core/outcomes.ts";
import { type LinkVerdict, Router, whyOutOfBounds } from "../../spider/routing.ts";
import type { NumberedRule, Spider } from "../../spider/spider.ts";
import type { FoundLink } from "../../store/frontier.ts";
import { isCallback } from "../pages/replay.ts";
import { targetOf } from "../pages/targets.ts";
import { whyTooOld } from "../pages/url-dates.ts";

const UNLINKED: Reason = {
  code: "unlinked",
  message: "it is in the archive, but no link that was followed leads to it",
};
const NO_CALLBACK: Reason = { code: "no_rule", message: "no rule with a callback accepts it" };

/** There is no link whose place on a page could be asked. A rule that only follows a pager would otherwise take every URL. */
const mayTakeAnywhere = ({ callback, restrict_css, restrict_xpaths }: NumberedRule) =>
  callback !== undefined || restrict_css.length + restrict_xpaths.length === 0;

function routeByRules(url: string, spider: Spider, router: Router): LinkVerdict {
  const hasEntries = spider.settings.USE_SITEMAP || spider.rules.length === 0;
  const verdict = hasEntries ? router.routeEntry(url) : router.routeLink(url, mayTakeAnywhere);
  return verdict.route?.callback === null ? { refusal: NO_CALLBACK } : verdict;
}

/** A page that we exported keeps its callback where the spider allows that. */
function routeOf({ url, form, exported }: CataloguedPage, spider: Spider, router: Router): LinkVerdict {
  if (!exported) return routeByRules(url, spider, router);
  const { callback, ownCallback } = exported;
  if (isCallback(ownCallback, spider)) return router.routeTo(url, ownCallback, { source: "template", form });
  const asBefore = router.routeLink(url, (rule) => callback !== undefined && rule.callback === callback);
  const verdict = asBefore.route ? asBefore : routeByRules(url, spider, router);
  // A start page, or a redirect's target, need not match any rule.
  const neededNoRule = verdict.refusal?.code === "no_rule" && exported.spider === spider.name;
  const route = { rule: null, callback: callback ?? null, follow: false };
  return neededNoRule && isCallback(callback, spider) ? { route } : verdict;
}

/**
 * Our exports hold no listings, so their pages are always taken. Others are taken only if `takesAll`, since a live crawl
 * would not have reached them. If not, they are refused by name, so that the summary counts them.
 */
function linkTo(page: CataloguedPage, spider: Spider, router: Router, takesAll: boolean): FoundLink | undefined {
  const { url, form, exported } = page;
  // An archive of many sites would fill the database with the URLs of all the others.
  if (!exported && (form !== undefined || whyOutOfBounds(spider, new URL(url)))) return undefined;
  const { route, refusal } = routeOf(page, spider, router);
  const target = targetOf(spider, url, route);
  if (!route) return exported && { ...target, refusal };
  const whyNot = whyTooOld(url, spider.settings.CRAWL_SINCE) ?? (exported || takesAll ? undefined : UNLINKED);
  return whyNot ? { ...target, refusal: whyNot } : { ...target, route: { ...route, follow: false } };
}

export function unlinkedPages(catalogue: Catalogue, spider: Spider, takesAll: boolean): FoundLink[] {
  const router = new Router(spider);
  return Array.from(catalogue.pages(), (page) => linkTo(page, spider, router, takesAll) ?? []).flat();
}
