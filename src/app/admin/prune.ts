import { z } from "zod";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { StoredSpider } from "../../store/store.ts";
import { pruneOlderThan } from "../crawls/kept-html.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { inOwnWorkspace, type Workspace } from "../runtime/workspace.ts";
import { buildInProject } from "../spiders/build.ts";
import { findStoredSpider, storedSource } from "../spiders/find-spider.ts";

const pruneInput = z.object({
  spider: z.string().optional().describe("A stored spider. Default: all."),
  project: z.string().optional().describe("Only this project's spiders. Default: every project's."),
  days: z.number().min(0).optional().describe("Remove what is older than this, whatever KEEP_HTML_DAYS says."),
});

const prunedSchema = z.object({
  pages: z.int(),
  bytes: z.number().describe("Their compressed size."),
  spiders_without_limit: z.int().describe("How many spiders were passed over, since no age is set for them."),
});

function keepHtmlDaysOf(stored: StoredSpider, runtime: Runtime, log: Log): number | undefined {
  try {
    return buildInProject(storedSource(stored), { runtime, project: stored.project }).settings.KEEP_HTML_DAYS;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    log("warning", `${error.message} Its pages are kept.`);
    return undefined;
  }
}

async function prune(workspace: Workspace, input: z.output<typeof pruneInput>, { signal, log }: Context) {
  const { runtime, store } = workspace;
  const spiders =
    input.spider === undefined
      ? await store.listSpiders(input.project)
      : [await findStoredSpider(input.spider, workspace)];
  const total = { pages: 0, bytes: 0, spiders_without_limit: 0 };
  for (const spider of spiders) {
    if (signal.aborted) throw new ScrapaiError("interrupted", "pruning was interrupted. Run it again to finish it.");
    const days = input.days ?? keepHtmlDaysOf(spider, runtime, log);
    if (days === undefined) {
      total.spiders_without_limit++;
      continue;
    }
    const { pages, bytes } = await pruneOlderThan(days, spider, store);
    total.pages += pages;
    total.bytes += bytes;
  }
  await store.returnSpace();
  return total;
}

/** Removes the kept pages that are older than each spider's `KEEP_HTML_DAYS`, and returns their space to the system. */
export const pruneKeptHtml = useCase({ input: pruneInput, output: prunedSchema }, (runtime, input, context) =>
  inOwnWorkspace({ runtime, project: input.project }, (workspace) => prune(workspace, input, context), "free_space"),
);
