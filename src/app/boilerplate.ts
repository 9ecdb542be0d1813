import { withChanges } from "../core/difference.ts";
import { ScrapaiError } from "../core/errors.ts";
import { hashText } from "../core/random.ts";
import { articleBlocks } from "../extract/chain.ts";
import { Page } from "../html/page.ts";
import { boilerplateHits, learnBoilerplate, MIN_BOILERPLATE_PAGES } from "../learn/boilerplate.ts";
import { settingPath } from "../spider/spider.ts";
import { snapshotHtml } from "../store/snapshot.ts";
import { findCrawledSpider } from "./known-spider.ts";
import { type Saved, saveVersion } from "./versions.ts";
import { inWorkspace, type WorkspaceOptions } from "./workspace.ts";

export interface BoilerplateReport {
  spider: string;
  pages: number;
  found: { text: string; at: string; pages: number }[];
  saved: Saved | null;
}

const SAMPLED_PAGES = 200;

/** Learns what the site repeats from the kept pages of its articles. */
export function findBoilerplate(
  reference: string,
  options: WorkspaceOptions & { apply?: boolean },
): Promise<BoilerplateReport> {
  return inWorkspace(options, async (workspace) => {
    const { store } = workspace;
    const { source, spider, stored } = await findCrawledSpider(reference, workspace, options);
    const kept = [];
    for await (const page of store.keptPages(stored))
      if (page.outcome === "stored") kept.push({ ...page, draw: hashText(page.url) });
    const articles = [];
    // By their URLs' hashes, so that the order of fetching makes no difference.
    for (const { snapshotId, url } of kept.sort((a, b) => a.draw - b.draw).slice(0, SAMPLED_PAGES)) {
      const snapshot = await store.keptSnapshot(snapshotId);
      const blocks = snapshot && articleBlocks(new Page(snapshotHtml(snapshot), url), spider.settings);
      if (blocks) articles.push(blocks);
    }
    if (articles.length < MIN_BOILERPLATE_PAGES)
      throw new ScrapaiError(
        "no_pages",
        `${stored.name} has fewer than ${MIN_BOILERPLATE_PAGES} kept articles. Crawl it first, with KEEP_HTML on.`,
      );
    const boilerplate = learnBoilerplate(articles);
    const hits = boilerplateHits(articles, boilerplate);
    // Entries that are there stay: the user may have written them, or they may be on older pages.
    const all = [
      ...new Map([...boilerplate, ...spider.settings.SITE_BOILERPLATE].map((entry) => [entry.text, entry])).values(),
    ];
    const changed = withChanges(source.definition, [
      { path: settingPath(source.definition, "SITE_BOILERPLATE"), after: all },
    ]);
    const saved =
      options.apply && all.length > spider.settings.SITE_BOILERPLATE.length
        ? await saveVersion(stored, source.definition, changed, workspace)
        : null;
    return {
      spider: stored.name,
      pages: articles.length,
      found: boilerplate.map((entry, index) => ({ ...entry, pages: hits[index] ?? 0 })),
      saved,
    };
  });
}
