import { once } from "node:events";
import { z } from "zod";
import { codeOf, ScrapaiError } from "../../../core/errors.ts";
import { packageFile } from "../../../core/package-files.ts";
import type { CrawlProgress } from "../../../store/tally.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { type Context, useCase } from "../../runtime/use-case.ts";
import { inOwnWorkspace, type Workspace } from "../../runtime/workspace.ts";
import { readSpiderFile } from "../../spiders/find-spider.ts";
import { crawlSpider } from "../crawl.ts";
import { crawlSummaryOutput } from "../crawl-summary.ts";
import { DEFAULT_DEMO_PORT, DEMO_SPIDER } from "../defaults.ts";
import { serveDemoSite } from "./site.ts";

/** The site's port differs each time, so the last demo's items would stay beside the new ones. */
async function deleteLastDemo({ store, project }: Workspace): Promise<void> {
  const earlier = await store.findSpider(project, DEMO_SPIDER);
  if (earlier) await store.deleteSpider(earlier);
}

/** Crawls the demo site with the example news spider. */
export const crawlDemo = useCase(
  { input: z.object({ project: projectInput }), output: crawlSummaryOutput },
  async (runtime, { project }, context: Context<CrawlProgress>) => {
    await inOwnWorkspace({ runtime, project }, deleteLastDemo);
    const { definition } = readSpiderFile(runtime, packageFile("spiders/news.yaml"));
    const { url, close } = await serveDemoSite();
    const spider = { ...definition, name: DEMO_SPIDER, source_url: url, start_urls: [url], allowed_domains: null };
    return crawlSpider(runtime, { spider, project, settings: { AUTOTHROTTLE_ENABLED: false } }, context).finally(close);
  },
);

const portInput = z.int().min(0).default(DEFAULT_DEMO_PORT).describe("The port on loopback. 0 picks a free one.");

/** Serves the demo site until the signal fires. Its address is reported as progress, as soon as it listens. */
export const serveDemo = useCase(
  { input: z.object({ port: portInput }), output: z.object({ url: z.string() }) },
  async (runtime, { port }, { signal, onProgress }: Context<{ url: string }>) => {
    const { url, close } = await serveDemoSite(port).catch((error) => {
      throw new ScrapaiError(
        "port_unavailable",
        `port ${port} cannot be used (${codeOf(error)}). Choose another with ${runtime.optionName("port")}.`,
      );
    });
    try {
      onProgress({ url });
      if (!signal.aborted) await once(signal, "abort");
      return { url };
    } finally {
      close();
    }
  },
);
