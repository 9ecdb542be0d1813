import { z } from "zod";
import { ScrapaiError } from "../../core/errors.ts";
import { projectInput, storedSpiderInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { inFleet } from "./in-fleet.ts";

/** Stops a submitted crawl. What it stored stays, and the next crawl resumes it. */
export const cancelCrawl = useCase(
  {
    input: z.object({ spider: storedSpiderInput, project: projectInput }),
    output: z.object({ spider: z.string(), run: z.int() }),
  },
  (runtime, { spider, project }) =>
    inFleet({ runtime, project }, async (workspace) => {
      const stored = await findStoredSpider(spider, workspace);
      const crawl = await workspace.fleet.openCrawlOf(stored);
      if (!crawl)
        throw new ScrapaiError(
          "not_running",
          `"${stored.name}" has no submitted crawl. One that runs in a terminal is stopped with Ctrl-C.`,
        );
      await workspace.fleet.stop(crawl.id, "cancelled");
      return { spider: stored.name, run: crawl.runId };
    }),
);
