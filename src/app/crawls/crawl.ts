import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import { type Log, silent } from "../../core/log.ts";
import { hintsFor, whyIncomplete, whyNothingFetched } from "../../crawl/hints.ts";
import type { RunResult } from "../../crawl/runner.ts";
import type { CrawlProgress } from "../../crawl/tally.ts";
import type { SpiderDefinition } from "../../spider/definition.ts";
import { isRecord } from "../../spider/values.ts";
import { checkModel } from "../runtime/check-model.ts";
import { cacheFolderFor, machineFor } from "../runtime/machine.ts";
import { inOwnWorkspace, type Workspace } from "../runtime/workspace.ts";
import { findSpiderSource, type SpiderSource } from "../spiders/find-spider.ts";
import { lockAndSave } from "../spiders/spider-lock.ts";
import { afterCrawl } from "./after-crawl.ts";
import { type PlanOptions, planOf, spiderToCrawl, timeoutOf } from "./crawl-plan.ts";
import type { Journal } from "./journal.ts";
import { runCrawl } from "./run-crawl.ts";

export interface CrawlOptions extends PlanOptions {
  /** Aborting it stops the crawl as Ctrl-C does: the promise resolves, and the next crawl resumes. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: CrawlProgress) => void) | undefined;
  log?: Log | undefined;
}

export interface CrawlSummary extends RunResult {
  spider: string;
  project: string;
  /** The run's id, which a resumed crawl keeps. */
  run: number;
  resumed: boolean;
  /** The day's JSONL, which only a crawl without `limit` appends to. */
  journal: Journal | null;
  /** Advice on what to do next, in sentences. */
  hints: string[];
}

/** A crawl that could fetch no page at all, left work undone because a host stayed down, or could not hand on what it stored. */
export class CrawlError extends ScrapaiError {
  override name = "CrawlError";
  readonly summary: CrawlSummary;

  constructor(summary: CrawlSummary, code = "nothing_fetched", message = whyNothingFetched(summary)) {
    super(code, message);
    this.summary = summary;
  }
}

async function run(source: SpiderSource, workspace: Workspace, options: CrawlOptions): Promise<CrawlSummary> {
  const { log = silent, signal, onProgress, refresh } = options;
  const spider = checkModel(spiderToCrawl(source, options, log), source.label);
  const machine = machineFor(options.runtime, spider);
  const { stored, unlock } = await lockAndSave(source, workspace);
  const { name, project } = stored;
  const open = async () => {
    const frontier = await workspace.store.openRun(planOf(spider, stored, options), unlock);
    if (frontier.resumed) log("info", `Resuming run ${frontier.runId}.`);
    return frontier;
  };
  const { frontier, result } = await runCrawl(
    options.runtime,
    spider,
    { ...machine, cacheFolder: cacheFolderFor(name, options, refresh) },
    open,
    { timeoutSeconds: timeoutOf(spider, options), signal, log, onProgress },
  ).finally(unlock);
  const hints = hintsFor({ ...spider, name }, result);
  const summary = {
    spider: name,
    project,
    run: frontier.runId,
    resumed: frontier.resumed,
    ...result,
    journal: null,
    hints,
  };
  await afterCrawl(summary, spider, stored, workspace.store, options, log).catch((error) => {
    if (!(error instanceof ScrapaiError)) throw error;
    throw new CrawlError(summary, error.code, `${error.message} The items are in the database.`);
  });
  return summary;
}

function sourceOfDefinition(definition: unknown): SpiderSource {
  if (!isRecord(definition))
    throw new ConfigError({ key: "spider", problem: "must be a name, a path or a definition" });
  return { definition: JSON.parse(JSON.stringify(definition)), label: "the spider definition" };
}

/**
 * Crawls into the database. `spider` is a stored name, a file's name in `spiders/`, a path, or a definition with a `name`.
 * @throws ConfigError before any request, CrawlError if nothing could be fetched or a host stayed down, or ScrapaiError if the database fails
 */
export async function crawl(spider: string | SpiderDefinition, options: CrawlOptions): Promise<CrawlSummary> {
  const summary = await inOwnWorkspace(options, async (workspace) => {
    const source = typeof spider === "string" ? await findSpiderSource(spider, workspace) : sourceOfDefinition(spider);
    return run(source, workspace, options);
  });
  if (summary.state === "failed") throw new CrawlError(summary);
  if (summary.stop_reason === "host_down") throw new CrawlError(summary, "host_down", whyIncomplete(summary));
  return summary;
}
