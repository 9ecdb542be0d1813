import { packageFile } from "../../../core/package-files.ts";
import type { SpiderDefinition } from "../../../spider/definition.ts";
import { inOwnWorkspace } from "../../runtime/workspace.ts";
import { readSpiderFile } from "../../spiders/find-spider.ts";
import { type CrawlOptions, type CrawlSummary, crawl } from "../crawl.ts";
import { serveDemoSite } from "./site.ts";

export const DEMO_SPIDER = "scrapai-demo";

/** Crawls the demo site with the example news spider. */
export async function crawlDemo(options: CrawlOptions): Promise<CrawlSummary> {
  // The port differs each time, so the last demo's items would stay beside the new ones.
  await inOwnWorkspace(options, async ({ store, project }) => {
    const earlier = await store.findSpider(project, DEMO_SPIDER);
    if (earlier) await store.deleteSpider(earlier);
  });
  const { definition } = readSpiderFile(options.runtime, packageFile("spiders/news.yaml"));
  const site = await serveDemoSite();
  try {
    const spider: SpiderDefinition = {
      ...definition,
      name: DEMO_SPIDER,
      source_url: site.url,
      start_urls: [site.url],
      allowed_domains: null,
    };
    return await crawl(spider, { ...options, settings: { AUTOTHROTTLE_ENABLED: false } });
  } finally {
    site.close();
  }
}
