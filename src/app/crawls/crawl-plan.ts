// From a spider and the options of one crawl to what its run must do.
import type { z } from "zod";
import { ConfigError, describeProblem } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { generatedStartsOf, startsOf } from "../../crawl/starts.ts";
import { since } from "../../spider/discovery.ts";
import { checkSettings, type Spider } from "../../spider/spider.ts";
import type { RunPlan } from "../../store/frontier.ts";
import type { StoredSpider } from "../../store/store.ts";
import { checked } from "../runtime/check.ts";
import type { FileInput } from "../runtime/inputs.ts";
import type { InProject, Workspace } from "../runtime/workspace.ts";
import { buildInProject } from "../spiders/build.ts";
import { findSpiderSource, type SpiderSource } from "../spiders/find-spider.ts";
import { sourceOfDefinition } from "../spiders/given-spiders.ts";
import type { planInputs } from "./crawl-inputs.ts";

/** The options of one crawl. They are plain data, since parts of them are stored. */
export type PlanOptions = Partial<z.output<z.ZodObject<typeof planInputs>>> & { jobId?: string };

type SpiderOrDefinition = FileInput | Record<string, unknown>;

const isFileInput = (spider: SpiderOrDefinition): spider is FileInput =>
  typeof spider === "string" || spider.bytes instanceof Uint8Array;

export async function sourceToCrawl(spider: SpiderOrDefinition, workspace: Workspace): Promise<SpiderSource> {
  return isFileInput(spider) ? findSpiderSource(spider, workspace) : sourceOfDefinition(spider);
}

function settingsOf(options: PlanOptions): PlanOptions["settings"] {
  return options.since === undefined ? options.settings : { ...options.settings, CRAWL_SINCE: options.since };
}

function hasSomewhereToStart({ startUrls, settings }: Spider): boolean {
  const waysIn = [startUrls, settings.GENERATED_URLS, settings.PAGINATED_LISTINGS, settings.SITEMAP_URLS];
  return waysIn.some((starts) => starts.length > 0);
}

/** @throws ConfigError */
export function spiderToCrawl(source: SpiderSource, options: PlanOptions, where: InProject, log: Log): Spider {
  const { optionName, plugins, caller } = where.runtime;
  const settings = settingsOf(options);
  // The options are checked on their own first, so that a fault in them is not blamed on the file.
  if (options.since !== undefined) checked(since, options.since, optionName("since"));
  if (settings) checkSettings(settings, "the settings given for this crawl", plugins, caller);
  const spider = buildInProject(source, where, { startUrls: options.url, settings });
  for (const warning of spider.warnings) log("warning", describeProblem(warning));
  if (hasSomewhereToStart(spider)) return spider;
  throw new ConfigError({
    file: source.label,
    key: "start_urls",
    problem: "the spider has none",
    fix: `Add some, or crawl with ${optionName("url")} URL.`,
  });
}

/** In seconds; 0 means none. */
export const timeoutOf = ({ settings }: Spider, { timeout }: PlanOptions) => timeout ?? settings.CLOSESPIDER_TIMEOUT;

/** A spider without start URLs of its own is given them each time, so those are its usual ones. */
function startsFromOf({ definition }: StoredSpider, { url }: PlanOptions): RunPlan["startsFrom"] {
  if (url === undefined) return "own";
  return definition.start_urls === undefined ? "given" : "elsewhere";
}

export function planOf(spider: Spider, stored: StoredSpider, options: PlanOptions): RunPlan {
  const { settings } = spider;
  const { limit, refresh = false, resetDeltafetch = false } = options;
  const fetchesAfresh = refresh || resetDeltafetch;
  const startsFrom = startsFromOf(stored, options);
  return {
    spider: stored,
    starts: startsOf(spider),
    generated: generatedStartsOf(spider),
    overrides: { ...settingsOf(options), ...(refresh && { refresh }) },
    fingerprint: spider.fingerprint,
    trustsHistory: settings.DELTAFETCH_ENABLED && !fetchesAfresh,
    takesDue: startsFrom !== "elsewhere" || refresh,
    revisitAges: settings.REVISIT_AFTER,
    revisitEvery: settings.REVISIT_EVERY,
    watchedFields: settings.WATCH_FIELDS,
    rowCallbacks: Object.keys(spider.callbacks).filter((name) => spider.callbacks[name]?.rows),
    startsFrom,
    jobId: options.jobId,
    refresh,
    stopAfterKnownPages: fetchesAfresh ? 0 : settings.STOP_AFTER_KNOWN_PAGES,
    escapesTraps: settings.ESCAPE_TRAPS,
    skipKnown: settings.DELTAFETCH_ENABLED,
    reset: resetDeltafetch,
    limits: { items: limit ?? settings.CLOSESPIDER_ITEMCOUNT, pages: settings.CLOSESPIDER_PAGECOUNT },
  };
}
