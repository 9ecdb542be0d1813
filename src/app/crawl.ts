import { z } from "zod";
import { ConfigError, describeProblem, messageOf, ScrapaiError } from "../core/errors.ts";
import { type Log, silent } from "../core/log.ts";
import { hintsFor, whyNothingFetched } from "../crawl/hints.ts";
import type { RunResult } from "../crawl/runner.ts";
import { generatedStartsOf, startsOf } from "../crawl/starts.ts";
import type { CrawlProgress } from "../crawl/tally.ts";
import type { Bucket } from "../net/s3.ts";
import type { SpiderDefinition, SpiderSettings } from "../spider/definition.ts";
import { since } from "../spider/discovery.ts";
import { checkSettings, type Spider } from "../spider/spider.ts";
import { httpUrl, isRecord, listOf } from "../spider/values.ts";
import type { StoredSpider } from "../store/store.ts";
import { buildInProject } from "./build.ts";
import { checked } from "./check.ts";
import { checkModel } from "./check-model.ts";
import { findSpiderSource, type SpiderSource } from "./find-spider.ts";
import { appendToJournal, configuredBucket, type Journal, uploadJournal } from "./journal.ts";
import { machineFor } from "./machine.ts";
import { pruneOlderThan } from "./prune.ts";
import { saveSource } from "./spiders.ts";
import { inWorkspace, projectPath, type Workspace, type WorkspaceOptions } from "./workspace.ts";

export interface CrawlOptions extends WorkspaceOptions {
  /** Replaces the spider's start URLs. */
  url?: string | readonly string[] | undefined;
  /** Stop after exactly this many items. */
  limit?: number | undefined;
  /** Stop after this many seconds; the next crawl resumes. */
  timeout?: number | undefined;
  /** These win over the spider's, for this crawl alone. */
  settings?: SpiderSettings | undefined;
  /** Forget which links gave items, and what earlier crawls left waiting. */
  resetDeltafetch?: boolean | undefined;
  /** Leave out what a feed, a sitemap or its URL dates earlier: `2d`, or a date. */
  since?: string | undefined;
  /** Also fetch every stored item's page again. */
  refresh?: boolean | undefined;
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

/** A crawl that could fetch no page at all, or could not hand on what it stored. */
export class CrawlError extends ScrapaiError {
  override name = "CrawlError";
  readonly summary: CrawlSummary;

  constructor(summary: CrawlSummary, code = "nothing_fetched", message = whyNothingFetched(summary)) {
    super(code, message);
    this.summary = summary;
  }
}

const limitsSchema = z.object({ limit: z.int().min(0).optional(), timeout: z.number().min(0).optional() });

function prepare(source: SpiderSource, options: CrawlOptions): Spider {
  const { url, since: given } = options;
  if (given !== undefined) checked(since, given, "--since");
  const settings = given === undefined ? options.settings : { ...options.settings, CRAWL_SINCE: given };
  const startUrls = url === undefined ? undefined : checked(listOf(httpUrl), url, "--url");
  // On their own first, so that a fault in them is not blamed on the file.
  if (settings) checkSettings(settings, "the settings given for this crawl");
  const spider = buildInProject(source, options, { startUrls, settings });
  const { GENERATED_URLS, PAGINATED_LISTINGS, SITEMAP_URLS } = spider.settings;
  if (spider.startUrls.length + GENERATED_URLS.length + PAGINATED_LISTINGS.length + SITEMAP_URLS.length > 0)
    return checkModel(spider, source.label);
  throw new ConfigError({
    file: source.label,
    key: "start_urls",
    problem: "the spider has none",
    fix: "Add some, or crawl with --url URL.",
  });
}

/** Half a set-up is worth a warning, and no reason to lose a crawl. */
function bucketOrWarning(log: Log): Bucket | undefined {
  try {
    return configuredBucket();
  } catch (error) {
    log("warning", messageOf(error));
    return undefined;
  }
}

async function keepJournal(
  summary: CrawlSummary,
  stored: StoredSpider,
  { settings }: Spider,
  { store }: Workspace,
  options: CrawlOptions,
): Promise<void> {
  const { log = silent, resetDeltafetch } = options;
  // Otherwise the user has asked for pages to be fetched again, and expects to find them all.
  const unjournaled = summary.resumed || (settings.DELTAFETCH_ENABLED && !resetDeltafetch);
  try {
    const journal = await appendToJournal(
      store,
      stored,
      { runId: summary.run, unjournaled, includeHtml: settings.INCLUDE_HTML_IN_OUTPUT },
      options,
    );
    summary.journal = journal;
    const bucket = summary.stop_reason === "signal" ? undefined : bucketOrWarning(log);
    if (journal && bucket) journal.uploaded = await uploadJournal(journal.path, stored, bucket);
  } catch (error) {
    if (!(error instanceof ScrapaiError)) throw error;
    throw new CrawlError(summary, error.code, `${error.message} The items are in the database.`);
  }
}

async function run(source: SpiderSource, workspace: Workspace, options: CrawlOptions): Promise<CrawlSummary> {
  const { log = silent, signal, onProgress, refresh = false, resetDeltafetch = false } = options;
  const { limit, timeout } = checked(limitsSchema, options);
  const spider = prepare(source, options);
  const { settings } = spider;
  for (const warning of spider.warnings) log("warning", describeProblem(warning));
  const machine = machineFor(spider, options);
  const { spider: stored } = await saveSource(source, workspace);
  const [{ Fetcher }, { Runner }] = await Promise.all([import("../crawl/fetcher.ts"), import("../crawl/runner.ts")]);
  const fetcher = new Fetcher(
    spider,
    { ...machine, cacheFolder: refresh ? undefined : projectPath(options, stored.name, "httpcache") },
    log,
  );
  try {
    await fetcher.start();
    const frontier = await workspace.store.openRun({
      spider: stored,
      starts: startsOf(spider),
      generated: generatedStartsOf(spider),
      overrides: {
        ...options.settings,
        ...(options.since && { CRAWL_SINCE: options.since }),
        ...(refresh && { refresh }),
      },
      fingerprint: spider.fingerprint,
      trustsHistory: settings.DELTAFETCH_ENABLED && !refresh && !resetDeltafetch,
      // A spider without start URLs of its own is given them each time.
      takesDue: options.url === undefined || source.definition.start_urls === undefined || refresh,
      revisitAges: settings.REVISIT_AFTER,
      refresh,
      stopAfterKnownPages: refresh || resetDeltafetch ? 0 : settings.STOP_AFTER_KNOWN_PAGES,
      skipKnown: settings.DELTAFETCH_ENABLED,
      reset: resetDeltafetch,
    });
    if (frontier.resumed) log("info", `Resuming run ${frontier.runId}.`);
    const limits = {
      itemLimit: limit ?? settings.CLOSESPIDER_ITEMCOUNT,
      timeoutSeconds: timeout ?? settings.CLOSESPIDER_TIMEOUT,
    };
    const result = await new Runner({ spider, frontier, fetcher, signal, log, onProgress, ...limits }).run();
    const identity = { spider: stored.name, project: stored.project, run: frontier.runId, resumed: frontier.resumed };
    const summary = {
      ...identity,
      ...result,
      journal: null,
      hints: hintsFor({ ...spider, name: stored.name }, result),
    };
    if (!limit) await keepJournal(summary, stored, spider, workspace, options);
    if (settings.KEEP_HTML_DAYS !== undefined) await pruneOlderThan(settings.KEEP_HTML_DAYS, stored, workspace.store);
    return summary;
  } finally {
    await fetcher.close();
  }
}

function sourceOfDefinition(definition: unknown): SpiderSource {
  if (!isRecord(definition))
    throw new ConfigError({ key: "spider", problem: "must be a name, a path or a definition" });
  return { definition: JSON.parse(JSON.stringify(definition)), label: "the spider definition" };
}

/**
 * Crawls into the database. `spider` is a stored name, a file's name in `spiders/`, a path, or a definition with a `name`.
 * @throws ConfigError before any request, CrawlError if nothing could be fetched, or ScrapaiError if the database fails
 */
export async function crawl(spider: string | SpiderDefinition, options: CrawlOptions = {}): Promise<CrawlSummary> {
  const summary = await inWorkspace(options, async (workspace) => {
    const source = typeof spider === "string" ? await findSpiderSource(spider, workspace) : sourceOfDefinition(spider);
    return run(source, workspace, options);
  });
  if (summary.state === "failed") throw new CrawlError(summary);
  return summary;
}
