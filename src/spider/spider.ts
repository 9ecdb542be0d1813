import { createHash } from "node:crypto";
import { ConfigError, type Problem } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import { VERSION } from "../core/package-files.ts";
import type { Plugins } from "../core/plugins.ts";
import { webUrl } from "../core/urls.ts";
import { crossKeyErrors, crossKeyWarnings, makesArticles } from "./checks.ts";
import { expandUrls } from "./discovery.ts";
import { warningForSetting } from "./other-settings.ts";
import { problemsOf } from "./problems.ts";
import { type ProjectField, uncoveredFields } from "./project.ts";
import { type Callback, type ParsedSpider, type Rule, spiderSchema } from "./schema.ts";
import { Scope } from "./scope.ts";
import { expandSections, ruleKey } from "./sections.ts";
import { SETTING_NAMES, type SettingName, type Settings } from "./settings.ts";
import { isRecord } from "./values.ts";

export interface NumberedRule extends Rule {
  /** Its place in the file, or `null` for the rule that a file without any gets. */
  index: number | null;
  /** That place as messages name it. */
  key: string;
}

/** The arguments of `buildSpider`: plain data, from which another thread or machine builds the same spider. */
export type Recipe = [definition: Record<string, unknown>, options: Omit<BuildOptions, "plugins" | "root">];

/** A checked spider, ready to run. */
export interface Spider {
  recipe: Recipe;
  plugins: Plugins;
  root: string | undefined;
  name: string;
  startUrls: string[];
  scope: Scope;
  /** In the order in which they see a link. */
  rules: NumberedRule[];
  callbacks: Record<string, Callback>;
  /** Where a page goes when the file has no rules. */
  defaultCallback: string;
  settings: Settings & { USER_AGENT: string; AUTOTHROTTLE_TARGET_CONCURRENCY: number };
  /** From `project.json`: articles are cut down to these. */
  projectFields: readonly ProjectField[] | undefined;
  /** Differs whenever its definition or a setting that it was given does. */
  fingerprint: string;
  /** Where the spider falls short of those fields. */
  uncovered: Problem[];
  warnings: Problem[];
}

export interface BuildOptions {
  /** Named in errors. */
  file?: string | undefined;
  /** The extractors and processors that the spider may name, beside the built-in ones. */
  plugins?: Plugins | undefined;
  /** The names of the plugins that the spider was first built with. Without one, it could store other items. */
  neededPlugins?: readonly string[] | undefined;
  /** What a relative `LEARNED_MODEL` counts from: the runtime's root. */
  root?: string | undefined;
  /** These replace the file's; they are taken as already checked. */
  startUrls?: string[] | undefined;
  /** These win over the file's. */
  settings?: Record<string, unknown> | undefined;
  /** The project's; the file's win over these. */
  defaults?: Record<string, unknown> | undefined;
  projectFields?: readonly ProjectField[] | undefined;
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

/** Where a definition has a setting, in the letter case that it is written in. */
export function settingPath({ settings }: Record<string, unknown>, name: SettingName): string[] {
  return [
    "settings",
    Object.keys(isRecord(settings) ? settings : {}).find((written) => written.trim().toUpperCase() === name) ?? name,
  ];
}

function resolveSettings(settings: Settings, given: Record<string, unknown>): Spider["settings"] {
  const needsClicks = settings.PLAYWRIGHT_CLICK.length > 0 && !settings.EXTRACTOR_ORDER.includes("playwright");
  const order: Settings["EXTRACTOR_ORDER"] = needsClicks
    ? ["playwright", ...settings.EXTRACTOR_ORDER]
    : settings.EXTRACTOR_ORDER;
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
    key: "rules",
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

function ajaxEndpoints({ callbacks }: ParsedSpider): string[] {
  const directives = Object.values(callbacks).flatMap(({ extract }) => Object.values(extract));
  return directives.flatMap((directive) => (directive.kind === "ajax" && webUrl(directive.url)?.href) || []);
}

/** Checks each value alone, since what they refer to may be in a spider's file. @throws ConfigError */
export function checkSettings(settings: Record<string, unknown>, file: string): void {
  const errors: Problem[] = [];
  const { error } = spiderSchema.safeParse({ settings: normalizeSettings(settings, errors) }, { reportInput: true });
  if (error) errors.push(...problemsOf(error));
  if (errors.length > 0) throw new ConfigError(errors.map((problem) => ({ file, ...problem })));
}

const asBuilt = new WeakMap<Recipe, Spider>();

/** False for a copy such as `{ ...spider, settings }`, whose recipe makes another spider. */
export function isAsBuilt(spider: Spider): boolean {
  const built = asBuilt.get(spider.recipe);
  const parts = ["settings", "rules", "callbacks", "scope", "projectFields", "plugins"] as const;
  return parts.every((part) => spider[part] === built?.[part]);
}

/** @throws ConfigError with every problem found */
export function buildSpider(definition: Record<string, unknown>, options: BuildOptions = {}): Spider {
  const { plugins = [], root, ...plainOptions } = options;
  const errors: Problem[] = [];
  const warnings: Problem[] = [];
  const written = definition.settings ?? {};
  const given = {
    ...normalizeSettings(options.defaults ?? {}, errors),
    ...normalizeSettings(isRecord(written) ? written : {}, errors),
    ...normalizeSettings(options.settings ?? {}, errors),
  };
  for (const [name, value] of Object.entries(given)) {
    const warning = SETTING_NAMES.includes(name as SettingName) ? undefined : warningForSetting(name, value);
    if (warning) warnings.push(warning);
  }
  const { data, error } = spiderSchema.safeParse(
    { ...definition, settings: isRecord(written) ? given : written },
    { reportInput: true },
  );
  const parsed = data && expandSections(data, errors);
  if (error) errors.push(...problemsOf(error));
  if (parsed) errors.push(...crossKeyErrors(parsed));
  const inFile = (problem: Problem) => ({ file: options.file, ...problem });
  if (!parsed || errors.length > 0) throw new ConfigError(errors.map(inFile));

  // URLs given for one crawl replace every other way in.
  const settings = options.startUrls
    ? { ...parsed.settings, GENERATED_URLS: [], PAGINATED_LISTINGS: [], SITEMAP_URLS: [] }
    : parsed.settings;
  const startUrls = options.startUrls ?? parsed.start_urls ?? [];
  const otherStarts = [
    ...settings.PAGINATED_LISTINGS,
    ...settings.GENERATED_URLS.flatMap((generated) => expandUrls(generated).next().value ?? []),
  ];
  // A file with neither start URLs nor rules follows every link, and extracts every page but a listing.
  const exploresSite =
    parsed.start_urls === undefined && parsed.rules.length + otherStarts.length === 0 && !settings.USE_SITEMAP;
  const defaultCallback = defaultCallbackOf(parsed);
  const rules = parsed.rules
    .map((rule, index) => ({ ...rule, index, key: ruleKey(parsed, index) }))
    .sort((a, b) => b.priority - a.priority);
  const spider: Spider = {
    recipe: [definition, plainOptions],
    plugins,
    root,
    name: parsed.name ?? "spider",
    startUrls,
    scope: new Scope(
      [...startUrls, ...otherStarts.map(({ url }) => url), ...settings.SITEMAP_URLS],
      parsed.allowed_domains ?? [],
      ajaxEndpoints(parsed),
    ),
    rules: exploresSite ? [everyLinkTo(defaultCallback)] : rules,
    callbacks: parsed.callbacks,
    defaultCallback,
    settings: resolveSettings(
      { ...settings, SKIP_LISTINGS: "SKIP_LISTINGS" in given ? settings.SKIP_LISTINGS : exploresSite },
      given,
    ),
    projectFields: options.projectFields,
    fingerprint: createHash("sha256")
      .update(JSON.stringify([definition, given, options.projectFields]))
      .digest("base64url")
      .slice(0, 12),
    uncovered: [...uncoveredFields(parsed, options.projectFields ?? [])].map(inFile),
    warnings: [...warnings, ...crossKeyWarnings(parsed)].map(inFile),
  };
  asBuilt.set(spider.recipe, spider);
  return spider;
}
