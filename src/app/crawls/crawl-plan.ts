// From a spider and the options of one crawl to what its run must do.
import { z } from "zod";
import { ConfigError, describeProblem } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { generatedStartsOf, startsOf } from "../../crawl/starts.ts";
import type { SpiderSettings } from "../../spider/definition.ts";
import { since } from "../../spider/discovery.ts";
import { checkSettings, type Spider } from "../../spider/spider.ts";
import { httpUrl, listOf } from "../../spider/values.ts";
import type { RunPlan } from "../../store/frontier.ts";
import type { StoredSpider } from "../../store/store.ts";
import { checked } from "../runtime/check.ts";
import type { InProject } from "../runtime/workspace.ts";
import { buildInProject } from "../spiders/build.ts";
import type { SpiderSource } from "../spiders/find-spider.ts";

export interface PlanOptions extends InProject {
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
}

const limitsSchema = z.object({ limit: z.int().min(0).optional(), timeout: z.number().min(0).optional() });

/** @throws ConfigError */
export function spiderToCrawl(source: SpiderSource, options: PlanOptions, log: Log): Spider {
  checked(limitsSchema, options);
  const { url, since: given } = options;
  if (given !== undefined) checked(since, given, "--since");
  const settings = given === undefined ? options.settings : { ...options.settings, CRAWL_SINCE: given };
  const startUrls = url === undefined ? undefined : checked(listOf(httpUrl), url, "--url");
  // On their own first, so that a fault in them is not blamed on the file.
  if (settings) checkSettings(settings, "the settings given for this crawl");
  const spider = buildInProject(source, options, { startUrls, settings });
  for (const warning of spider.warnings) log("warning", describeProblem(warning));
  const { GENERATED_URLS, PAGINATED_LISTINGS, SITEMAP_URLS } = spider.settings;
  if (spider.startUrls.length + GENERATED_URLS.length + PAGINATED_LISTINGS.length + SITEMAP_URLS.length > 0)
    return spider;
  throw new ConfigError({
    file: source.label,
    key: "start_urls",
    problem: "the spider has none",
    fix: "Add some, or crawl with --url URL.",
  });
}

/** In seconds; 0 means none. */
export const timeoutOf = ({ settings }: Spider, { timeout }: PlanOptions) => timeout ?? settings.CLOSESPIDER_TIMEOUT;

export function planOf(spider: Spider, stored: StoredSpider, options: PlanOptions): RunPlan {
  const { settings } = spider;
  const { limit, refresh = false, resetDeltafetch = false } = options;
  return {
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
    takesDue: options.url === undefined || stored.definition.start_urls === undefined || refresh,
    revisitAges: settings.REVISIT_AFTER,
    revisitEvery: settings.REVISIT_EVERY,
    watchedFields: settings.WATCH_FIELDS,
    refresh,
    stopAfterKnownPages: refresh || resetDeltafetch ? 0 : settings.STOP_AFTER_KNOWN_PAGES,
    escapesTraps: settings.ESCAPE_TRAPS,
    skipKnown: settings.DELTAFETCH_ENABLED,
    reset: resetDeltafetch,
    limits: { items: limit ?? settings.CLOSESPIDER_ITEMCOUNT, pages: settings.CLOSESPIDER_PAGECOUNT },
  };
}
