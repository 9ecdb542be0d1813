import { selectorsOf } from "../../authoring/site/article-selectors.ts";
import { learnLeftovers } from "../../authoring/site/leftovers.ts";
import { withChanges } from "../../core/difference.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { hashText } from "../../core/random.ts";
import { articleBlocks } from "../../extract/chain.ts";
import { Page } from "../../html/page.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { boilerplateHits, learnBoilerplate, MIN_BOILERPLATE_PAGES } from "../../selectors/template/boilerplate.ts";
import { settingPath } from "../../spider/spider.ts";
import { snapshotHtml } from "../../store/snapshot.ts";
import { type InProject, inOwnWorkspace } from "../runtime/workspace.ts";
import { findCrawledSpider } from "../spiders/known-spider.ts";
import { type Saved, saveVersion } from "../spiders/versions.ts";

export interface BoilerplateReport {
  spider: string;
  pages: number;
  found: { text: string; at: string; pages: number }[];
  /** Parts of the site's template that get into its articles. */
  regions: { selector: string; kind: string; pages: number }[];
  saved: Saved | null;
}

const SAMPLED_PAGES = 200;
const PAGES_FOR_REGIONS = 60;

/** Learns what the site repeats from the kept pages of its articles. */
export function findBoilerplate(
  reference: string,
  options: InProject & { apply?: boolean },
): Promise<BoilerplateReport> {
  return inOwnWorkspace(options, async (workspace) => {
    const { store } = workspace;
    const { source, spider, stored } = await findCrawledSpider(reference, workspace);
    const kept = [];
    for await (const page of store.keptPages(stored))
      if (page.outcome === "stored") kept.push({ ...page, draw: hashText(page.url) });
    const pages: Page[] = [];
    // By their URLs' hashes, so that the order of fetching makes no difference.
    for (const { snapshotId, url } of kept.sort((a, b) => a.draw - b.draw).slice(0, SAMPLED_PAGES)) {
      const snapshot = await store.keptSnapshot(snapshotId);
      if (snapshot) pages.push(new Page(snapshotHtml(snapshot, spider.settings.DEFAULT_CHARSET), url));
    }
    const { settings } = spider;
    const { removals, isManual } = learnLeftovers(pages.slice(0, PAGES_FOR_REGIONS), settings);
    const REMOVE_SELECTORS = [...settings.REMOVE_SELECTORS, ...selectorsOf(removals)];
    const cleaning = { ...settings, REMOVE_SELECTORS };
    const articles = pages.map((page) => articleBlocks(page, cleaning)).filter((blocks) => blocks !== undefined);
    if (articles.length < MIN_BOILERPLATE_PAGES)
      throw new ScrapaiError(
        "no_pages",
        `${stored.name} has fewer than ${MIN_BOILERPLATE_PAGES} kept articles. Crawl it first, with KEEP_HTML on.`,
      );
    const boilerplate = learnBoilerplate(articles, { isManual });
    const hits = boilerplateHits(articles, boilerplate);
    // Entries that are there stay: the user may have written them, or they may be on older pages.
    const all = [
      ...new Map([...boilerplate, ...settings.SITE_BOILERPLATE].map((entry) => [entry.text, entry])).values(),
    ];
    const edit = (setting: "SITE_BOILERPLATE" | "REMOVE_SELECTORS", after: unknown) => ({
      path: settingPath(source.definition, setting),
      after,
    });
    const edits = [
      ...(all.length > settings.SITE_BOILERPLATE.length ? [edit("SITE_BOILERPLATE", all)] : []),
      ...(removals.length > 0
        ? [
            edit(
              "REMOVE_SELECTORS",
              REMOVE_SELECTORS.map((selector) => selector.source),
            ),
          ]
        : []),
    ];
    const saved =
      options.apply && edits.length > 0
        ? await saveVersion(stored, source.definition, withChanges(source.definition, edits), workspace)
        : null;
    return {
      spider: stored.name,
      pages: articles.length,
      found: boilerplate.map((entry, index) => ({ ...entry, pages: hits[index] ?? 0 })),
      regions: removals.map(({ css, kind }) => ({
        selector: css,
        kind,
        pages: pages.filter((page) => selectorOf(css).select(page.document, 1).length > 0).length,
      })),
      saved,
    };
  });
}
