// Which settings a caller may set, and how far. A setting that is in no list here is closed.
import type { Problem } from "../core/errors.ts";
import { MAX_PAGE_BYTES } from "../core/limits.ts";
import { nearest } from "../core/nearest.ts";
import { combinationsOf } from "./discovery.ts";
import { type FileSettings, SETTING_NAMES, type SettingName } from "./settings.ts";

/** Stands for a secret in an operator's spider that is shown to a caller. */
export const HIDDEN = "[hidden]";

/** They choose pages and read them, or make a crawl slower. */
const OPEN: readonly SettingName[] = [
  "CUSTOM_SELECTORS",
  "CUSTOM_PARAGRAPHS",
  "FIELDS",
  "FIELD_EXTRACT",
  "REMOVE_SELECTORS",
  "NEXT_PAGE_SELECTOR",
  "EXTRACTION_FOCUS",
  "INCLUDE_TABLES",
  "INCLUDE_CAPTIONS",
  "INCLUDE_COMMENTS",
  "INCLUDE_LINKS",
  "INCLUDE_IMAGES",
  "MIN_TITLE_CHARS",
  "MIN_CONTENT_CHARS",
  "REJECT_WALLS",
  "SKIP_LISTINGS",
  "SITE_BOILERPLATE",
  "TRAFILATURA_FAST",
  "PLAYWRIGHT_WAIT_SELECTOR",
  "INFINITE_SCROLL",
  "BROWSER_ENABLED",
  "DOWNLOAD_DELAY",
  "RANDOMIZE_DOWNLOAD_DELAY",
  "AUTOTHROTTLE_ENABLED",
  "ROBOTS_META_OBEY",
  "RETRY_ENABLED",
  "RETRY_HTTP_CODES",
  "DEFAULT_CHARSET",
  "COOKIES_ENABLED",
  "SESSION_EXPIRED_SIGNAL",
  "USE_SITEMAP",
  "SITEMAP_URLS",
  "SITEMAP_SINCE",
  "SITEMAP_FOLLOW_LINKS",
  "PAGINATED_LISTINGS",
  "PDF_MODE",
  "INCLUDE_SUBDOMAINS",
  "DEPTH_LIMIT",
  "CLOSESPIDER_ITEMCOUNT",
  "CLOSESPIDER_PAGECOUNT",
  "CLOSESPIDER_TIMEOUT",
  "DELTAFETCH_ENABLED",
  "STOP_AFTER_KNOWN_PAGES",
  "CRAWL_SINCE",
  "REVISIT_AFTER",
  "REVISIT_EVERY",
  "WATCH_FIELDS",
  "ESCAPE_TRAPS",
  "HASH_ROUTES",
  "IGNORE_QUERY_PARAMS",
  "KEEP_HTML",
  "KEEP_HTML_DAYS",
  "INCLUDE_HTML_IN_OUTPUT",
];

interface Bound<Value> {
  /** What the value must be, for messages and the manual. */
  rule: string;
  holds(value: Value): boolean;
}

const atMost = (most: number): Bound<number> => ({ rule: `at most ${most}`, holds: (value) => value <= most });
const OFF: Bound<boolean> = { rule: "false", holds: (isOn) => !isOn };

const MAX_CALLERS_GENERATED_URLS = 100_000;
const MAX_CLICKED_SELECTORS = 10;
/** The first is the name that robots.txt is read for, and the others would speak to a proxy on the way. */
const OPERATORS_HEADER = /^(?:user-agent|proxy-.*)$/i;

const BOUNDED: { [Name in SettingName]?: Bound<NonNullable<FileSettings[Name]>> } = {
  EXTRACTOR_ORDER: { rule: "without readerlm", holds: (order) => !order.includes("readerlm") },
  MAX_ARTICLE_PAGES: atMost(100),
  PLAYWRIGHT_WAIT_TIMEOUT: atMost(60),
  PLAYWRIGHT_DELAY: atMost(60),
  MAX_SCROLLS: atMost(100),
  SCROLL_DELAY: atMost(10),
  PLAYWRIGHT_CLICK: {
    rule: `at most ${MAX_CLICKED_SELECTORS} selectors`,
    holds: (selectors) => selectors.length <= MAX_CLICKED_SELECTORS,
  },
  MAX_CLICKS: atMost(100),
  CONCURRENT_REQUESTS: atMost(32),
  CONCURRENT_REQUESTS_PER_DOMAIN: atMost(16),
  AUTOTHROTTLE_START_DELAY: atMost(60),
  AUTOTHROTTLE_MAX_DELAY: atMost(60),
  AUTOTHROTTLE_TARGET_CONCURRENCY: atMost(16),
  ROBOTSTXT_OBEY: { rule: "true", holds: (obeys) => obeys },
  RETRY_TIMES: atMost(5),
  HOST_DOWN_WAIT: atMost(600),
  DOWNLOAD_TIMEOUT: atMost(300),
  DOWNLOAD_MAXSIZE: { rule: `from 1 to ${MAX_PAGE_BYTES}`, holds: (bytes) => bytes > 0 && bytes <= MAX_PAGE_BYTES },
  REDIRECT_MAX_TIMES: atMost(20),
  DEFAULT_REQUEST_HEADERS: {
    rule: `without User-Agent, Proxy- headers and the value ${HIDDEN}`,
    holds: (headers) =>
      Object.entries(headers).every(([name, value]) => !OPERATORS_HEADER.test(name) && value !== HIDDEN),
  },
  HTTPCACHE_ENABLED: OFF,
  PROXY_TYPE: { rule: "none", holds: (type) => type === "none" },
  PROXY_FROM_START: OFF,
  GENERATED_URLS: {
    rule: `at most ${MAX_CALLERS_GENERATED_URLS} URLs in all`,
    holds: (templates) => templates.reduce((sum, one) => sum + combinationsOf(one), 0) <= MAX_CALLERS_GENERATED_URLS,
  },
};

const USES_MODEL = "it uses the operator's language model";
const USES_CACHE = "it uses the operator's cache on disk";

/** Each with its reason. */
const CLOSED: { [Name in SettingName]?: string } = {
  LEARNED_MODEL: "it names a file on the server",
  READERLM_URL: USES_MODEL,
  READERLM_MODEL: USES_MODEL,
  READERLM_SCHEMA: USES_MODEL,
  READERLM_MAX_TOKENS: USES_MODEL,
  READERLM_TIMEOUT: USES_MODEL,
  USER_AGENT: "the crawler names itself honestly",
  HTTPCACHE_EXPIRATION_SECS: USES_CACHE,
  HTTPCACHE_IGNORE_HTTP_CODES: USES_CACHE,
  SESSION: "it uses the operator's saved login",
};

/** For the manual, and for the test that each setting is in exactly one list. */
export const CALLER_SETTINGS = { open: OPEN, bounded: BOUNDED, closed: CLOSED };

export const mayCallerSet = (name: string) => OPEN.includes(name as SettingName) || Object.hasOwn(BOUNDED, name);

const ASK_OPERATOR = "or ask the server's operator to import the spider.";

function closedProblem(name: string): Problem {
  const key = `settings.${name}`;
  if (SETTING_NAMES.includes(name as SettingName)) {
    const reason = CLOSED[name as SettingName] ?? "it is not on the allowed list";
    return { key, problem: `only the operator may set it, since ${reason}`, fix: `Remove it, ${ASK_OPERATOR}` };
  }
  const guess = nearest(name, SETTING_NAMES);
  return { key, problem: "unknown setting", fix: guess ? `Did you mean "${guess}"?` : "Remove it." };
}

/** `names` are those that were set, in upper case. `settings` are absent if they could not be read. */
export function* callerSettingProblems(names: string[], settings: FileSettings | undefined): Generator<Problem> {
  for (const name of names) {
    if (!mayCallerSet(name)) {
      yield closedProblem(name);
      continue;
    }
    const bound = BOUNDED[name as SettingName] as Bound<unknown> | undefined;
    if (bound && settings && !bound.holds(settings[name as SettingName]))
      yield {
        key: `settings.${name}`,
        problem: `for a caller it must be ${bound.rule}`,
        fix: `Change it, ${ASK_OPERATOR}`,
      };
  }
}
