import { z } from "zod";
import { ScrapaiError } from "../../core/errors.ts";
import { rewriteItems } from "../../drift/reextract/rewrite.ts";
import { projectInput, spiderInput } from "../runtime/inputs.ts";
import { reasonCodeSchema } from "../runtime/page-schemas.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { inOwnWorkspace } from "../runtime/workspace.ts";
import { findCrawledSpider } from "../spiders/known-spider.ts";
import { saveSource } from "../spiders/save-source.ts";
import { portionReader } from "./portion-reader.ts";

const input = z.object({
  spider: spiderInput,
  project: projectInput,
  dryRun: z.boolean().default(false).describe("Only tell what would be gained, lost and changed."),
});

const fieldChanges = z.object({
  gained: z.int(),
  lost: z.int(),
  changed: z.int(),
  example: z.object({ url: z.string(), before: z.unknown(), after: z.unknown() }),
});

const output = z.object({
  spider: z.string(),
  dry_run: z.boolean(),
  interrupted: z
    .boolean()
    .describe("It was cancelled. What is counted here was saved, and another call does the rest."),
  pages: z.int(),
  gained: z.int().describe("Items that a page did not give before. Each row is an item."),
  lost: z.int().describe("Items that their page no longer gives. They stay as they were."),
  changed: z.int(),
  unchanged: z.int(),
  rekeyed: z.int().describe("Those of the changed and the unchanged rows that have another key, and keep their ids."),
  rejected: z.int().describe("Pages that gave no item before, and give none now."),
  needs_fetch: z.int().describe("Items left as they are, because they would need a browser, a model or an AJAX call."),
  plugin_errors: z.int().describe("Those of the lost and the rejected pages on which a plugin failed. Each is logged."),
  fields: z.record(z.string(), fieldChanges).describe("Among the changed items."),
  examples: z.array(z.object({ fate: z.enum(["gained", "lost"]), url: z.string(), detail: z.string() })),
  row_faults: z
    .array(z.object({ reason: reasonCodeSchema, pages: z.int(), url: z.string(), message: z.string() }))
    .describe("The pages of which some rows give no item, by the reason, each with one page as an example."),
});

export type Reextraction = z.output<typeof output>;

export interface ReextractionProgress {
  /** The kept pages that are done. */
  pages: number;
}

/** Applies today's spider to the kept pages. It may be stopped at any time, and run again for the rest. */
export const reextractItems = useCase({ input, output }, (runtime, asked, context: Context<ReextractionProgress>) =>
  inOwnWorkspace({ runtime, project: asked.project }, async (workspace) => {
    const { dryRun } = asked;
    const { signal, log, onProgress } = context;
    const { source, spider, stored } = await findCrawledSpider(asked.spider, workspace);
    const rewriter = await workspace.store.openRewriter(stored, { readOnly: dryRun });
    try {
      if (!dryRun) await saveSource(source, workspace);
      const kept = { rewriter, rows: workspace.store.keptRows(stored) };
      const result = await rewriteItems(kept, {
        reader: portionReader(runtime, { spider, items: await workspace.store.countItems(stored), signal }),
        onPortion: (pages) => onProgress({ pages }),
        dryRun,
        signal,
        log,
      });
      if (result.pages === 0 && !result.interrupted)
        throw new ScrapaiError("no_pages", `${stored.name} has no kept pages. Crawl it first, with KEEP_HTML on.`);
      return { spider: stored.name, dry_run: dryRun, ...result };
    } finally {
      await rewriter.close();
    }
  }),
);
