// Gets the other pages that a pick is tried on, for the thread that reads them.
import type { PageFinder } from "../../../authoring/picks/other-pages.ts";
import { PageError } from "../../../core/errors.ts";
import { spreadOver } from "../../../selectors/rows/measures.ts";
import type { StoredSpider } from "../../../store/store.ts";
import type { Context } from "../../runtime/use-case.ts";
import type { Workspace } from "../../runtime/workspace.ts";
import type { KnownSpider } from "../../spiders/known-spider.ts";
import { fetchPageNow } from "../copies/find-page.ts";
import { keptPages } from "../preview/preview.ts";

/** The sample is drawn from so many of the newest kept pages, and as many of the oldest. */
const CANDIDATES = 500;
/** Some of these prove to be another callback's, or the page of the pick itself. */
const LOADED_PAGES = 8;

export function pageFinderFor(
  known: KnownSpider & { stored: StoredSpider },
  workspace: Workspace,
  context: Context,
): PageFinder {
  const { stored } = known;
  const { store } = workspace;
  return {
    async kept(rules) {
      const kept = await store.overview.keptUrls(stored, CANDIDATES);
      // A listing that was only followed gives no item, so every selector would seem to miss there.
      const wanted = kept.filter(({ outcome }) => outcome !== "followed");
      const all = wanted.length > 1 ? wanted : kept;
      const ofRules = all.filter(({ rule }) => rules.includes(rule));
      // An edit may have given the rules other numbers since the crawl.
      const ids = new Set((ofRules.length > 1 ? ofRules : all).map(({ id }) => id));
      const inOrder = [...ids].sort((one, other) => one - other);
      const pages = await keptPages(store, stored, spreadOver(inOrder, LOADED_PAGES));
      return pages.flatMap(({ snapshots: [snapshot], rule }) => (snapshot ? { snapshot, rule, isKept: true } : []));
    },
    // A page that was fetched in the last few minutes is not asked for again.
    async fetch(url) {
      try {
        return await fetchPageNow(known, { url }, workspace, context);
      } catch (error) {
        if (error instanceof PageError) return { url, message: error.message };
        throw error;
      }
    },
  };
}
