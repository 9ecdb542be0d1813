import { createHash } from "node:crypto";
import { resolve } from "node:path";
import type { CallerRights } from "../core/caller.ts";
import { ConfigError, type Problem } from "../core/errors.ts";
import { ARTICLE_CALLBACK, type ExtractorName } from "../core/extractor-names.ts";
import { VERSION } from "../core/package-files.ts";
import type { Plugins } from "../core/plugins.ts";
import { webUrl } from "../core/urls.ts";
import { startCallbackOf } from "./callbacks.ts";
import { checkCallersSize, withinPatternLimit } from "./caller-limits.ts";
import { callerSettingProblems } from "./caller-settings.ts";
import { crossKeyErrors, crossKeyWarnings, makesArticles } from "./checks.ts";
import { expandUrls } from "./discovery.ts";
import { knowingPlugins } from "./known-plugins.ts";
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
  /** As `BuildOptions.root`. `settings.LEARNED_MODEL` is resolved against it already. */
  root: string | undefined;
  /** As `BuildOptions.caller`. */
  caller: CallerRights | undefined;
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
  /** It is a caller's: it may have only the allowed settings, and its requests have only these rights. */
  caller?: CallerRights | undefined;
  /** It is the operator's stored version, and so keeps its rights in a runtime that serves callers. */
  isOperators?: boolean | undefined;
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
  const writtenNames = Object.keys(isRecord(settings) ? settings : {});
  return ["settings", writtenNames.find((written) => written.trim().toUpperCase() === name) ?? name];
}

/** Clicking and scrolling happen in the browser, so they bring `playwright` into an order that lacks it. */
function orderWithBrowser({ EXTRACTOR_ORDER: order, PLAYWRIGHT_CLICK, INFINITE_SCROLL }: Settings): ExtractorName[] {
  if (order.includes("playwright")) return order;
  if (PLAYWRIGHT_CLICK.length > 0) return ["playwright", ...order];
  return INFINITE_SCROLL ? [...order, "playwright"] : order;
}

/** What auto-throttle aims at for a spider that says nothing of concurrency. */
const POLITE_CONCURRENCY = 2;

/** Fills in the settings whose defaults depend on others. `given` are those that someone has set. */
function resolveSettings(
  settings: Settings,
  given: Record<string, unknown>,
  options: BuildOptions,
): Spider["settings"] {
  const { root, plugins = [] } = options;
  const { LEARNED_MODEL } = settings;
  const setsConcurrency = "CONCURRENT_REQUESTS" in given || "CONCURRENT_REQUESTS_PER_DOMAIN" in given;
  const perHost = Math.min(settings.CONCURRENT_REQUESTS, settings.CONCURRENT_REQUESTS_PER_DOMAIN);
  const agentHeader = Object.entries(settings.DEFAULT_REQUEST_HEADERS).find(([name]) => /^user-agent$/i.test(name));
  return {
    ...settings,
    plugins,
    EXTRACTOR_ORDER: orderWithBrowser(settings),
    USER_AGENT: agentHeader?.[1] || settings.USER_AGENT || `scrapai/${VERSION}`,
    AUTOTHROTTLE_TARGET_CONCURRENCY:
      settings.AUTOTHROTTLE_TARGET_CONCURRENCY ?? (setsConcurrency ? perHost : POLITE_CONCURRENCY),
    ...(LEARNED_MODEL !== undefined && root !== undefined && { LEARNED_MODEL: resolve(root, LEARNED_MODEL) }),
  };
}

function defaultCallbackOf({ callbacks, rules, settings }: ParsedSpider): string {
  const forStarts = rules.length === 0 ? startCallbackOf({ callbacks, rules, settings }) : undefined;
  if (forStarts !== undefined) return forStarts;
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
export function checkSettings(
  settings: Record<string, unknown>,
  file: string,
  plugins: Plugins = [],
  caller?: CallerRights,
): void {
  const errors: Problem[] = [];
  if (caller) checkCallersSize({}, settings, file);
  const given = normalizeSettings(settings, errors);
  parseSpider({ settings: given }, Object.keys(given), { plugins, caller }, errors);
  if (errors.length > 0) throw new ConfigError(errors.map((problem) => ({ file, ...problem })));
}

const asBuilt = new WeakMap<Recipe, Spider>();

/** False for a copy such as `{ ...spider, settings }`, whose recipe makes another spider. */
export function isAsBuilt(spider: Spider): boolean {
  const built = asBuilt.get(spider.recipe);
  const parts = ["settings", "rules", "callbacks", "scope", "projectFields", "plugins"] as const;
  return parts.every((part) => spider[part] === built?.[part]);
}

/** `settingNames` are those that someone has set. */
function parseSpider(
  definition: unknown,
  settingNames: string[],
  { plugins = [], caller }: BuildOptions,
  errors: Problem[],
): ParsedSpider | undefined {
  const parse = () => knowingPlugins(plugins, () => spiderSchema.safeParse(definition, { reportInput: true }));
  const { data, error } = caller ? withinPatternLimit(parse) : parse();
  if (error) errors.push(...problemsOf(error));
  if (caller) errors.push(...callerSettingProblems(settingNames, data?.settings));
  return data;
}

function missingPlugins({ plugins = [], neededPlugins = [] }: BuildOptions): Problem[] {
  const missing = neededPlugins.filter((name) => !plugins.some((plugin) => plugin.name === name));
  return missing.map((name) => ({
    problem: `it was submitted with the plugin "${name}", which this process has not loaded`,
    fix: "Name the plugin in SCRAPAI_PLUGINS here too.",
  }));
}

/** The definition once it is checked, and the settings that the project, the file and the options give together. */
function checkSpider(definition: Record<string, unknown>, options: BuildOptions) {
  if (options.caller) checkCallersSize(definition, options.settings, options.file);
  const errors = missingPlugins(options);
  const written = definition.settings ?? {};
  const given = {
    ...normalizeSettings(options.defaults ?? {}, errors),
    ...normalizeSettings(isRecord(written) ? written : {}, errors),
    ...normalizeSettings(options.settings ?? {}, errors),
  };
  // Settings that are no object are left for the schema to refuse.
  const settings = isRecord(written) ? given : written;
  const data = parseSpider({ ...definition, settings }, Object.keys(given), options, errors);
  const parsed = data && expandSections(data, errors);
  if (parsed) errors.push(...crossKeyErrors(parsed));
  if (!parsed || errors.length > 0)
    throw new ConfigError(errors.map((problem) => ({ file: options.file, ...problem })));
  return { parsed, given };
}

function unknownSettingWarnings(given: Record<string, unknown>): Problem[] {
  return Object.entries(given)
    .filter(([name]) => !SETTING_NAMES.includes(name as SettingName))
    .flatMap(([name, value]) => warningForSetting(name, value) ?? []);
}

/** An address of each listing and each template, which is enough to know their hosts. */
function generatedStarts({ PAGINATED_LISTINGS, GENERATED_URLS }: Settings): string[] {
  const firstOfEach = GENERATED_URLS.flatMap((generated) => expandUrls(generated).next().value ?? []);
  return [...PAGINATED_LISTINGS, ...firstOfEach].map(({ url }) => url);
}

function numberedRules(parsed: ParsedSpider): NumberedRule[] {
  return parsed.rules
    .map((rule, index) => ({ ...rule, index, key: ruleKey(parsed, index) }))
    .sort((a, b) => b.priority - a.priority);
}

function recipeOf(definition: Record<string, unknown>, { plugins = [], root, ...plain }: BuildOptions): Recipe {
  if (plugins.length === 0) return [definition, plain];
  return [definition, { neededPlugins: plugins.map(({ name }) => name), ...plain }];
}

const FINGERPRINT_CHARS = 12;

function fingerprintOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, FINGERPRINT_CHARS);
}

/** @throws ConfigError with every problem found */
export function buildSpider(definition: Record<string, unknown>, options: BuildOptions = {}): Spider {
  const { plugins = [], projectFields } = options;
  const { parsed, given } = checkSpider(definition, options);
  // URLs given for one crawl replace every other way in.
  const settings = options.startUrls
    ? { ...parsed.settings, GENERATED_URLS: [], PAGINATED_LISTINGS: [], SITEMAP_URLS: [] }
    : parsed.settings;
  const startUrls = options.startUrls ?? parsed.start_urls ?? [];
  const otherStarts = generatedStarts(settings);
  // A file with neither start URLs nor rules follows every link, and extracts every page but a listing.
  const exploresSite =
    parsed.start_urls === undefined && parsed.rules.length + otherStarts.length === 0 && !settings.USE_SITEMAP;
  const SKIP_LISTINGS = "SKIP_LISTINGS" in given ? settings.SKIP_LISTINGS : exploresSite;
  const defaultCallback = defaultCallbackOf(parsed);
  const inFile = (problem: Problem) => ({ file: options.file, ...problem });
  const spider: Spider = {
    recipe: recipeOf(definition, options),
    plugins,
    root: options.root,
    caller: options.caller,
    name: parsed.name ?? "spider",
    startUrls,
    scope: new Scope(
      [...startUrls, ...otherStarts, ...settings.SITEMAP_URLS],
      parsed.allowed_domains ?? [],
      ajaxEndpoints(parsed),
    ),
    rules: exploresSite ? [everyLinkTo(defaultCallback)] : numberedRules(parsed),
    callbacks: parsed.callbacks,
    defaultCallback,
    settings: resolveSettings({ ...settings, SKIP_LISTINGS }, given, options),
    projectFields,
    fingerprint: fingerprintOf(definition, given, projectFields),
    uncovered: [...uncoveredFields(parsed, projectFields ?? [])].map(inFile),
    warnings: [...unknownSettingWarnings(given), ...crossKeyWarnings(parsed, plugins)].map(inFile),
  };
  asBuilt.set(spider.recipe, spider);
  return spider;
}
