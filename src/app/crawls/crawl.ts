import { z } from "zod";
import { damageAdvice } from "../../archive/damage.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { whyIncomplete } from "../../crawl/hints.ts";
import type { Spider } from "../../spider/spider.ts";
import type { CrawlProgress } from "../../store/tally.ts";
import { checkModel } from "../runtime/check-model.ts";
import { projectInput } from "../runtime/inputs.ts";
import { cacheFolderFor, machineFor } from "../runtime/machine.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { inOwnWorkspace, type Workspace } from "../runtime/workspace.ts";
import type { SpiderSource } from "../spiders/find-spider.ts";
import { lockAndSave } from "../spiders/spider-lock.ts";
import { afterCrawl, type EndedCrawl } from "./after-crawl.ts";
import {
  ARCHIVE_SETTINGS,
  type ArchiveOptions,
  archiveInputs,
  type OpenArchive,
  openArchive,
  refuseCaller,
} from "./crawl-archive.ts";
import { CrawlError } from "./crawl-error.ts";
import { planInputs, spiderOrDefinitionInput } from "./crawl-inputs.ts";
import { type PlanOptions, planOf, sourceToCrawl, spiderToCrawl, timeoutOf } from "./crawl-plan.ts";
import { type CrawlSummary, crawlSummaryOutput } from "./crawl-summary.ts";
import { runCrawl } from "./run-crawl.ts";

type CrawlOptions = PlanOptions & ArchiveOptions;

interface PreparedCrawl {
  source: SpiderSource;
  spider: Spider;
  options: CrawlOptions;
  archive: OpenArchive | undefined;
}

/** Runs the spider under its lock, from saving its definition to the end of its run. */
async function runSpider(
  { source, spider, options, archive }: PreparedCrawl,
  workspace: Workspace,
  { signal, log, onProgress }: Context<CrawlProgress>,
): Promise<{ summary: CrawlSummary; ended: EndedCrawl }> {
  const { runtime, store } = workspace;
  const machine = archive?.machine ?? machineFor(runtime, spider);
  const { stored, unlock } = await lockAndSave(source, workspace, spider);
  const { name, project } = stored;
  const openFrontier = async () => {
    const plan = planOf(spider, stored, options);
    const frontier = await store.openRun(archive?.adapt(plan) ?? plan, unlock);
    if (frontier.resumed) log("info", `Resuming run ${frontier.runId}.`);
    return frontier;
  };
  const { frontier, result, hints } = await runCrawl(
    runtime,
    { ...spider, name },
    { ...machine, cacheFolder: cacheFolderFor(name, workspace, options.refresh) },
    openFrontier,
    { timeoutSeconds: timeoutOf(spider, options), signal, log, onProgress, fetcher: archive?.fetcher },
  ).finally(unlock);
  const { runId, resumed } = frontier;
  return {
    summary: { spider: name, project, run: runId, resumed, ...result, journal: null, hints },
    ended: { spider, stored, options, runId, resumed, stopReason: result.stop_reason },
  };
}

async function prepare(
  source: SpiderSource,
  given: CrawlOptions,
  workspace: Workspace,
  context: Context<CrawlProgress>,
): Promise<PreparedCrawl> {
  if (given.archive) refuseCaller(workspace.runtime, "archive");
  const options = given.archive ? { ...given, settings: { ...ARCHIVE_SETTINGS, ...given.settings } } : given;
  const spider = checkModel(spiderToCrawl(source, options, workspace, context.log), source.label);
  return { source, spider, options, archive: await openArchive(workspace.runtime, spider, options, context) };
}

/** The workspace must have a connection of its own, which holds the spider's lock. */
export async function crawlSource(
  source: SpiderSource,
  options: CrawlOptions,
  workspace: Workspace,
  context: Context<CrawlProgress>,
): Promise<CrawlSummary> {
  const prepared = await prepare(source, options, workspace, context);
  const { archive } = prepared;
  const { summary, ended } = await runSpider(prepared, workspace, context).finally(() => archive?.close());
  const onJournal = (journal: CrawlSummary["journal"]) => {
    summary.journal = journal;
  };
  try {
    await afterCrawl({ ...ended, onJournal }, workspace, context.log);
  } catch (error) {
    if (!(error instanceof ScrapaiError)) throw error;
    throw new CrawlError(summary, error.code, `${error.message} The items are in the database.`);
  }
  if (archive?.damage)
    throw new CrawlError(summary, "damaged_archive", damageAdvice(archive.damage.count, archive.damage.first));
  if (summary.state === "failed") throw new CrawlError(summary);
  if (summary.stop_reason === "host_down") throw new CrawlError(summary, "host_down", whyIncomplete(summary));
  return summary;
}

/**
 * Crawls into the database. The signal stops the crawl as Ctrl-C does: the promise resolves, and the next crawl resumes.
 * @throws ConfigError before any request, CrawlError if nothing could be fetched, a host stayed down or an archive is damaged,
 * or ScrapaiError if the database fails
 */
export const crawlSpider = useCase(
  {
    input: z.object({ spider: spiderOrDefinitionInput, project: projectInput, ...planInputs, ...archiveInputs }),
    output: crawlSummaryOutput,
  },
  (runtime, { spider, project, ...options }, context: Context<CrawlProgress>) =>
    inOwnWorkspace({ runtime, project }, async (workspace) =>
      crawlSource(await sourceToCrawl(spider, workspace), options, workspace, context),
    ),
);
