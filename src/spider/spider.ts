import { ConfigError, type Problem } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import { VERSION } from "../core/package-files.ts";
import { crossKeyErrors, crossKeyWarnings, makesArticles } from "./checks.ts";
import { judgeOtherSetting } from "./other-settings.ts";
import { problemsOf } from "./problems.ts";
import { type Callback, type ParsedSpider, type Rule, spiderSchema } from "./schema.ts";
import { Scope } from "./scope.ts";
import { SETTING_NAMES, type SettingName, type Settings } from "./settings.ts";
import { isRecord } from "./values.ts";

export interface NumberedRule extends Rule {
  /** Its place in the file, or `null` for the rule that a file without any gets. */
  index: number | null;
}

/** A checked spider, ready to run. */
export interface Spider {
  name: string;
  startUrls: string[];
  scope: Scope;
  /** In the order in which they see a link. */
  rules: NumberedRule[];
  callbacks: Record<string, Callback>;
  /** Where a page goes when the file has no rules. */
  defaultCallback: string;
  /** A file with neither start URLs nor rules: every link is followed, and every page but a listing is extracted. */
  exploresSite: boolean;
  settings: Settings & { USER_AGENT: string; AUTOTHROTTLE_TARGET_CONCURRENCY: number };
  warnings: Problem[];
}

export interface BuildOptions {
  /** Named in errors. */
  file?: string | undefined;
  /** These replace the file's; they are taken as already checked. */
  startUrls?: string[] | undefined;
  /** These win over the file's. */
  settings?: Record<string, unknown> | undefined;
}

/** Setting names count in any letter case, and null leaves a setting unset. */
function normalizeSettings(settings: Record<string, unknown>, errors: Problem[]): Record<string, unknown> {
  const byName = new Map<string, unknown>();
  for (const [written, value] of Object.entries(settings)) {
    const name = written.trim().toUpperCase();
    if (byName.has(name))
      errors.push({ key: `settings.${written}`, problem: `sets ${name} a second time`, fix: "Keep one." });
    if (value !== null && value !== undefined) byName.set(name, value);
  }
  return Object.fromEntries(byName);
}

function resolveSettings(settings: Settings, given: Record<string, unknown>): Spider["settings"] {
  const order = settings.EXTRACTOR_ORDER;
  const setsConcurrency = "CONCURRENT_REQUESTS" in given || "CONCURRENT_REQUESTS_PER_DOMAIN" in given;
  const perHost = Math.min(settings.CONCURRENT_REQUESTS, settings.CONCURRENT_REQUESTS_PER_DOMAIN);
  const agentHeader = Object.entries(settings.DEFAULT_REQUEST_HEADERS).find(([name]) => /^user-agent$/i.test(name));
  return {
    ...settings,
    EXTRACTOR_ORDER: settings.INFINITE_SCROLL && !order.includes("playwright") ? [...order, "playwright"] : order,
    USER_AGENT: agentHeader?.[1] || settings.USER_AGENT || `scrapai/${VERSION}`,
    AUTOTHROTTLE_TARGET_CONCURRENCY: settings.AUTOTHROTTLE_TARGET_CONCURRENCY ?? (setsConcurrency ? perHost : 2),
  };
}

function defaultCallbackOf({ callbacks, settings }: ParsedSpider): string {
  return makesArticles(settings) ? ARTICLE_CALLBACK : (Object.keys(callbacks)[0] ?? ARTICLE_CALLBACK);
}

function everyLinkTo(callback: string): NumberedRule {
  return {
    index: null,
    allow: [],
    deny: [],
    restrict_css: [],
    restrict_xpaths: [],
    tags: ["a", "area"],
    callback,
    follow: true,
    priority: 0,
  };
}

/** @throws ConfigError with every problem found */
export function buildSpider(definition: Record<string, unknown>, options: BuildOptions = {}): Spider {
  const errors: Problem[] = [];
  const warnings: Problem[] = [];
  const written = definition.settings ?? {};
  const given = {
    ...normalizeSettings(isRecord(written) ? written : {}, errors),
    ...normalizeSettings(options.settings ?? {}, errors),
  };
  for (const [name, value] of Object.entries(given)) {
    const verdict = SETTING_NAMES.includes(name as SettingName) ? undefined : judgeOtherSetting(name, value);
    if (!verdict) continue;
    const { fatal, ...problem } = verdict;
    (fatal ? errors : warnings).push(problem);
  }
  const result = spiderSchema.safeParse(
    { ...definition, settings: isRecord(written) ? given : written },
    { reportInput: true },
  );
  errors.push(...(result.success ? crossKeyErrors(result.data) : problemsOf(result.error)));
  const inFile = (problem: Problem) => ({ file: options.file, ...problem });
  if (!result.success || errors.length > 0) throw new ConfigError(errors.map(inFile));

  const parsed = result.data;
  const startUrls = options.startUrls ?? parsed.start_urls ?? [];
  const exploresSite = parsed.start_urls === undefined && parsed.rules.length === 0;
  const defaultCallback = defaultCallbackOf(parsed);
  const rules = parsed.rules.map((rule, index) => ({ ...rule, index })).sort((a, b) => b.priority - a.priority);
  return {
    name: parsed.name ?? "spider",
    startUrls,
    scope: new Scope(startUrls, parsed.allowed_domains ?? []),
    rules: exploresSite ? [everyLinkTo(defaultCallback)] : rules,
    callbacks: parsed.callbacks,
    defaultCallback,
    exploresSite,
    settings: resolveSettings(parsed.settings, given),
    warnings: [...warnings, ...crossKeyWarnings(parsed)].map(inFile),
  };
}
