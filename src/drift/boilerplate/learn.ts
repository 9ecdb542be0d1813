// Learns what a site repeats from the kept pages of its articles, and how the spider would leave that out.
import { learnLeftovers } from "../../authoring/fields/leftovers.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { articleBlocks } from "../../extract/chain.ts";
import { Page } from "../../html/page.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { boilerplateHits, learnBoilerplate, MIN_BOILERPLATE_PAGES } from "../../selectors/template/boilerplate.ts";
import type { Settings } from "../../spider/settings.ts";
import { type Spider, settingPath } from "../../spider/spider.ts";
import { snapshotHtml } from "../../store/snapshot.ts";
import type { Store } from "../../store/store.ts";
import type { SpiderEdit } from "../repair/mending.ts";
import type { DrawnPage } from "./sample.ts";

/** Comparing the pages' trees costs much more than comparing their texts. */
const PAGES_FOR_REGIONS = 60;

export interface LearnedBoilerplate {
  /** The articles that it was learned from. */
  pages: number;
  found: { text: string; at: string; pages: number }[];
  /** Parts of the site's template that get into its articles. */
  regions: { selector: string; kind: string; pages: number }[];
  /** What the spider's definition lacks of these. */
  edits: SpiderEdit[];
}

type SnapshotReader = Pick<Store, "keptSnapshot">;

async function readPages(sample: DrawnPage[], store: SnapshotReader, defaultCharset: string): Promise<Page[]> {
  const pages: Page[] = [];
  for (const { snapshotId, url } of sample) {
    const snapshot = await store.keptSnapshot(snapshotId);
    if (snapshot) pages.push(new Page(snapshotHtml(snapshot, defaultCharset), url));
  }
  return pages;
}

/** The spider's own entries stay: the user may have written them, or they may be on older pages. */
function textEdits(
  definition: Record<string, unknown>,
  own: Settings["SITE_BOILERPLATE"],
  learned: Settings["SITE_BOILERPLATE"],
): SpiderEdit[] {
  const entryByText = new Map([...learned, ...own].map((entry) => [entry.text, entry]));
  if (entryByText.size <= own.length) return [];
  return [{ path: settingPath(definition, "SITE_BOILERPLATE"), after: [...entryByText.values()] }];
}

/** @throws ScrapaiError if too few of the pages are articles */
export async function learnFromKeptPages(
  { spider, sample }: { spider: Spider; sample: DrawnPage[] },
  store: SnapshotReader,
): Promise<LearnedBoilerplate> {
  const { name, settings } = spider;
  const [definition] = spider.recipe;
  const pages = await readPages(sample, store, settings.DEFAULT_CHARSET);
  const { removals, isManual } = learnLeftovers(pages.slice(0, PAGES_FOR_REGIONS), settings);
  const removed = [...settings.REMOVE_SELECTORS, ...removals.map(({ css }) => selectorOf(css))];
  const cleaning = { ...settings, REMOVE_SELECTORS: removed };
  const articles = pages.map((page) => articleBlocks(page, cleaning)).filter((blocks) => blocks !== undefined);
  if (articles.length < MIN_BOILERPLATE_PAGES)
    throw new ScrapaiError(
      "no_pages",
      `${name} has fewer than ${MIN_BOILERPLATE_PAGES} kept articles. Crawl it first, with KEEP_HTML on.`,
    );
  const boilerplate = learnBoilerplate(articles, { isManual });
  const hits = boilerplateHits(articles, boilerplate);
  const edits = textEdits(definition, settings.SITE_BOILERPLATE, boilerplate);
  if (removals.length > 0)
    edits.push({ path: settingPath(definition, "REMOVE_SELECTORS"), after: removed.map(({ source }) => source) });
  const pagesWith = (css: string) => pages.filter((page) => selectorOf(css).select(page.document, 1).length > 0).length;
  return {
    pages: articles.length,
    found: boilerplate.map((entry, index) => ({ ...entry, pages: hits[index] ?? 0 })),
    regions: removals.map(({ css, kind }) => ({ selector: css, kind, pages: pagesWith(css) })),
    edits,
  };
}
