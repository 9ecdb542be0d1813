// Every setting of a spider. To add one, add a line to `settingsSchema`, read it as `settings.NAME`, and run
// `npm run reference`. Its type, its checks, the JSON Schema and docs/settings.md all come from that line.
import { labelToName } from "@exodus/bytes/encoding.js";
import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import { DEFAULT_ORDER, FOCUSES } from "../core/extractor-names.ts";
import { MAX_PAGE_BYTES } from "../core/limits.ts";
import type { Plugins } from "../core/plugins.ts";
import { fieldDirective } from "./directives.ts";
import { age, generatedUrls, paginatedListing, since } from "./discovery.ts";
import {
  anySelector,
  elementSelector,
  extractorName,
  flag,
  httpUrl,
  keys,
  listOf,
  numeric,
  oneOf,
  report,
  text,
  wordsOf,
} from "./values.ts";

const MAX_SECONDS = 14 * 24 * 3600;

const count = numeric(z.int().min(0));
const seconds = (max = MAX_SECONDS) => numeric(z.number().min(0).max(max));
const timeout = numeric(z.number().positive().max(3600));
const concurrency = numeric(z.int().min(1).max(1024));

const headerValue = z.preprocess(
  (value) => (typeof value === "number" ? String(value) : value),
  z.string().regex(/^[\t -~]*$/, "must be one line of ASCII text"),
);

/** The HTTP client owns these; setting one breaks the request or the reading of its reply. */
const MANAGED_HEADER = /^(?:host|connection|keep-alive|upgrade|expect|content-length|transfer-encoding)$/i;

const headers = z.record(z.string(), headerValue).superRefine((given, context) => {
  for (const name of Object.keys(given)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      report(context, "not a header name", "Remove spaces and colons from it.", [name]);
  }
});

/** People also write `latin-1` and `utf_8`, which are no labels of the Encoding Standard. */
const charset = text.transform(
  (written, context) =>
    labelToName(written) ??
    labelToName(written.replace(/[-_ ]/g, "")) ??
    report(context, `"${written}" is not a known charset`, 'Write it like "windows-1252", "shift_jis" or "gbk".'),
);

const fields = z.record(z.string(), fieldDirective).default({});

const jsonSchema = z.record(z.string(), z.unknown()).transform((source, context) => {
  try {
    return { source, validator: z.fromJSONSchema(source) };
  } catch (error) {
    return report(
      context,
      `not a usable JSON Schema: ${messageOf(error)}`,
      'Write it like {"type": "object", "properties": {…}}.',
    );
  }
});

export const settingsSchema = z.object({
  EXTRACTOR_ORDER: wordsOf(extractorName)
    .default([...DEFAULT_ORDER])
    .describe(
      "Extractors to try, built in or a plugin's; the first valid result wins. `[]` means callbacks only. The default is the best chain and may improve.",
    ),
  CUSTOM_SELECTORS: z
    .record(z.string(), anySelector)
    .default({})
    .describe(
      "Field to CSS or XPath selector, for `custom`. `title`, `content`, `author` and `date` are core; other fields go to metadata.",
    ),
  CUSTOM_PARAGRAPHS: flag
    .default(false)
    .describe("`custom` writes its content as the other extractors do: in paragraphs, and without the headline."),
  FIELDS: fields.describe("Field to directive, applied to each article after the chain."),
  FIELD_EXTRACT: fields.describe("The older name of `FIELDS`, which wins."),
  REMOVE_SELECTORS: listOf(elementSelector)
    .default([])
    .describe(
      "Elements to take out of a page before any extractor or callback reads it. Their links are still followed.",
    ),
  NEXT_PAGE_SELECTOR: anySelector
    .optional()
    .describe("The link to an article's next page. Its pages are joined into one item before it is validated."),
  MAX_ARTICLE_PAGES: numeric(z.int().min(1).max(1000)).default(20).describe("The most pages that are joined."),
  EXTRACTION_FOCUS: oneOf(FOCUSES, "a focus")
    .default("balanced")
    .describe(
      "What to do with doubtful text: `precision` drops it, `recall` keeps it, and `all` keeps everything but navigation.",
    ),
  INCLUDE_TABLES: flag.default(true).describe("Whether tables of data count as content."),
  INCLUDE_CAPTIONS: flag.default(false).describe("Whether the captions of pictures count as content."),
  INCLUDE_COMMENTS: flag
    .default(false)
    .describe("Whether readers' comments under an article count as content. A forum's replies always do."),
  INCLUDE_LINKS: flag.default(true).describe("Whether Markdown keeps links. Without them, it keeps their text."),
  INCLUDE_IMAGES: flag
    .default(true)
    .describe("Whether Markdown keeps images. `metadata.images` lists them either way."),
  MIN_TITLE_CHARS: count.default(5).describe("The shortest title of a valid article."),
  MIN_CONTENT_CHARS: count.default(100).describe("The shortest content of a valid article."),
  REJECT_WALLS: flag.default(true).describe("Reject consent, login, paywall, bot-check and not-found pages."),
  SKIP_LISTINGS: flag
    .default(false)
    .describe("Only follow a page that is mainly a list of links, even if its rule has a callback."),
  SITE_BOILERPLATE: z
    .array(
      z.preprocess(
        (entry) => (typeof entry === "string" ? { text: entry } : entry),
        keys({ text, at: oneOf(["start", "end", "anywhere"], "a place").default("anywhere") }),
      ),
    )
    .default([])
    .describe(
      "Paragraphs to leave out of articles, each `{text, at}`, where `at` is `start`, `end` or `anywhere`. `new` and `boilerplate` find them.",
    ),
  LEARNED_MODEL: text
    .optional()
    .describe(
      "A file that `scrapai train` wrote, from the folder that holds `spiders/`. Unset: the model in the package.",
    ),
  TRAFILATURA_FAST: flag.default(false).describe("Never compare `trafilatura`'s result with Readability and jusText."),

  READERLM_URL: httpUrl
    .optional()
    .describe("For `readerlm`: an OpenAI-compatible endpoint, such as `http://localhost:8080/v1`."),
  READERLM_MODEL: text.default("jinaai/ReaderLM-v2").describe("The model's name on that server."),
  READERLM_SCHEMA: jsonSchema
    .optional()
    .describe("A JSON Schema for the fields to extract. Unset: the model writes Markdown."),
  READERLM_MAX_TOKENS: numeric(z.int().min(1)).default(8192).describe("The longest answer."),
  READERLM_TIMEOUT: timeout.default(300).describe("Seconds to wait for an answer."),

  PLAYWRIGHT_WAIT_SELECTOR: elementSelector
    .optional()
    .describe(
      "CSS or XPath selector to await when rendering. Without one, the browser waits for the network to idle, 5 s at most.",
    ),
  PLAYWRIGHT_WAIT_TIMEOUT: timeout.default(30).describe("Seconds to await that selector before `playwright` fails."),
  PLAYWRIGHT_DELAY: seconds(600).default(0).describe("Seconds to pause after the wait."),
  INFINITE_SCROLL: flag
    .default(false)
    .describe("Scroll to the bottom when rendering. Appends `playwright` to an order that lacks it."),
  MAX_SCROLLS: numeric(z.int().min(0).max(10_000)).default(5).describe("How many times to scroll."),
  SCROLL_DELAY: seconds(600).default(1).describe("Seconds to pause after each scroll or click."),
  PLAYWRIGHT_CLICK: listOf(elementSelector)
    .default([])
    .describe(
      'Buttons such as "load more", each clicked while it brings more text. Puts `playwright` first in an order that lacks it.',
    ),
  MAX_CLICKS: numeric(z.int().min(1).max(1000)).default(10).describe("How often to click each."),
  BROWSER_ENABLED: flag.default(false).describe("Fetch and render every page with the browser, whatever the order."),

  CONCURRENT_REQUESTS: concurrency.default(32).describe("Requests in flight at once."),
  CONCURRENT_REQUESTS_PER_DOMAIN: concurrency.default(16).describe("Requests in flight to one host."),
  DOWNLOAD_DELAY: seconds(60).default(0).describe("Seconds between requests to a host. A longer `Crawl-delay` wins."),
  RANDOMIZE_DOWNLOAD_DELAY: flag.default(false).describe("Multiply each delay by a random factor from 0.5 to 1.5."),
  AUTOTHROTTLE_ENABLED: flag
    .default(true)
    .describe("Move the delay towards latency ÷ target concurrency, never below `DOWNLOAD_DELAY`."),
  AUTOTHROTTLE_START_DELAY: seconds().default(1).describe("The delay before a host's latency is known."),
  AUTOTHROTTLE_MAX_DELAY: seconds().default(10).describe("The longest delay that auto-throttle chooses."),
  AUTOTHROTTLE_TARGET_CONCURRENCY: numeric(z.number().positive())
    .optional()
    .describe(
      "Requests that a host should be serving at once. Unset: the concurrency that the spider sets, or else 2.",
    ),
  ROBOTSTXT_OBEY: flag.default(true).describe("Obey robots.txt, including `Crawl-delay`."),
  ROBOTS_META_OBEY: flag
    .default(false)
    .describe('Obey `noindex` and `nofollow` in a robots `<meta>` or an `X-Robots-Tag` header, and `rel="nofollow"`.'),

  RETRY_ENABLED: flag.default(true).describe("Try again after network errors, timeouts and `RETRY_HTTP_CODES`."),
  RETRY_TIMES: count.default(2).describe("Extra attempts for each request."),
  RETRY_HTTP_CODES: wordsOf(numeric(z.int().min(100).max(599)))
    .default([408, 429, 500, 502, 503, 504, 522, 524])
    .describe("Statuses that are tried again."),
  HOST_DOWN_WAIT: seconds()
    .default(120)
    .describe("Seconds to keep probing a host that has gone down, before its requests are left for the next crawl."),
  DOWNLOAD_TIMEOUT: numeric(z.number().positive().max(MAX_SECONDS))
    .default(180)
    .describe(
      "Seconds from sending a request to the last byte of its reply. In the browser, also the most that a page may take to load, or its script may run without a break (60 at most).",
    ),
  DOWNLOAD_MAXSIZE: count
    .default(MAX_PAGE_BYTES)
    .describe("Largest reply in bytes, after decompression. 0 means no limit."),
  DEFAULT_CHARSET: charset
    .default("UTF-8")
    .describe("The charset of pages that declare none, such as `windows-1252` for Latin-1."),
  REDIRECT_MAX_TIMES: numeric(z.int().min(0).max(1000)).default(20).describe("Redirects to follow in a row."),
  COOKIES_ENABLED: flag.default(true).describe("Keep cookies for the length of a crawl."),
  USER_AGENT: headerValue.optional().describe("Unset: `scrapai/VERSION`."),
  DEFAULT_REQUEST_HEADERS: headers
    .transform((given) => Object.fromEntries(Object.entries(given).filter(([name]) => !MANAGED_HEADER.test(name))))
    .default({})
    .describe(
      "Headers for every request to the spider's own hosts. Those that manage the connection, such as `Host`, are left out.",
    ),

  HTTPCACHE_ENABLED: flag
    .default(false)
    .describe("Keep replies on disk, and use them instead of asking again. Not for pages that the browser fetches."),
  HTTPCACHE_EXPIRATION_SECS: count
    .default(0)
    .describe("The age at which a cached reply is fetched again. 0 means never."),
  HTTPCACHE_IGNORE_HTTP_CODES: wordsOf(numeric(z.int()))
    .default([])
    .describe("Statuses that are not cached. Those that are retried never are."),
  PROXY_TYPE: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^\w+$/, "must be none, auto or a proxy's name")
    .default("auto")
    .describe(
      "A proxy's name in the environment (`https` is `HTTPS_PROXY`), `none`, or `auto`: datacenter, else residential.",
    ),
  PROXY_FROM_START: flag.default(false).describe("Send every request through that proxy. `residential` implies it."),
  SESSION: text.optional().describe("A login saved by `scrapai session login`."),
  SESSION_EXPIRED_SIGNAL: text
    .optional()
    .describe("Text that pages show once the login has expired. It stops the crawl."),

  USE_SITEMAP: flag.default(false).describe("The start URLs are sitemaps, feeds or robots.txt files."),
  SITEMAP_URLS: listOf(httpUrl)
    .default([])
    .describe("Sitemaps and feeds to read beside the start pages. Their entries meet the rules as links do."),
  SITEMAP_SINCE: since
    .optional()
    .describe("Leave out entries older than this: `45d`, `3m`, `1y` or a date. Undated ones stay."),
  SITEMAP_FOLLOW_LINKS: flag
    .default(false)
    .describe("Also follow the rules' links from the pages that a sitemap lists."),
  GENERATED_URLS: z.array(generatedUrls).default([]).describe("URLs made from templates."),
  PAGINATED_LISTINGS: z.array(paginatedListing).default([]).describe("Listings whose pages a browser clicks through."),
  PDF_MODE: oneOf(["links_only", "extract"], "a mode")
    .optional()
    .describe(
      "`links_only` makes an item of each PDF link on an article's page; `extract` fetches PDFs that rules accept. Unset: they are only listed.",
    ),

  INCLUDE_SUBDOMAINS: flag
    .default(true)
    .describe(
      "Let the rules take links to subdomains and other ports. If false: only to the start URLs' own hosts, with or without `www.`, and to those in `allowed_domains`.",
    ),
  DEPTH_LIMIT: count.default(0).describe("Links to follow in a row from a start page. 0 means no limit."),
  CLOSESPIDER_ITEMCOUNT: count.default(0).describe("Stop after this many items; `--limit` wins. 0 means no limit."),
  CLOSESPIDER_PAGECOUNT: count.default(0).describe("Stop after this many pages. 0 means no limit."),
  CLOSESPIDER_TIMEOUT: seconds()
    .default(0)
    .describe("Stop after this many seconds; `--timeout` wins. 0 means no limit."),
  DELTAFETCH_ENABLED: flag
    .default(true)
    .describe("Skip links that gave an item in an earlier crawl. Start URLs are always fetched."),
  STOP_AFTER_KNOWN_PAGES: count
    .default(0)
    .describe("Follow no further listings after this many in a row that link to no new item. 0 means no limit."),
  CRAWL_SINCE: since
    .optional()
    .describe("Leave out what a feed, a sitemap or its own URL dates earlier, as `--since` does."),
  REVISIT_AFTER: wordsOf(age)
    .default([])
    .describe("Fetch an item's page again when the item is this old: `[1h, 1d, 7d]`."),
  REVISIT_EVERY: age
    .optional()
    .describe("Fetch an item's page again whenever its last fetch is this old, for ever: `30d`."),
  WATCH_FIELDS: wordsOf(text)
    .default([])
    .describe(
      "The fields whose difference makes an item `changed`, such as `[title, content]`. Unset: all but an article's media.",
    ),
  ESCAPE_TRAPS: flag
    .default(true)
    .describe("Leave out links that would never end: session ids, paths and parameters that pile up, empty calendars."),
  HASH_ROUTES: flag
    .default(false)
    .describe("A fragment like `#/guide` names a page of its own, as in some applications that need a browser."),
  IGNORE_QUERY_PARAMS: wordsOf(text)
    .default([])
    .describe("Query parameters that make no difference to a page, beyond `utm_*`, `fbclid` and the like."),

  KEEP_HTML: flag.default(true).describe("Keep a compressed copy of each page that the extractors saw."),
  KEEP_HTML_DAYS: numeric(z.number().min(0).max(100_000))
    .optional()
    .describe("Remove those copies after this many days, at the end of each crawl. Unset: keep them for ever."),
  INCLUDE_HTML_IN_OUTPUT: flag
    .default(false)
    .describe("Keep each item's HTML whatever `KEEP_HTML` says, and put it in exports."),
});

/** What a spider file can set. */
export type FileSettings = z.output<typeof settingsSchema>;
export type SettingName = keyof FileSettings;

/** The plugins travel with the settings, so that whoever has `EXTRACTOR_ORDER` has the extractors that it names. */
export type Settings = FileSettings & { plugins?: Plugins };

export const SETTING_NAMES = Object.keys(settingsSchema.shape) as SettingName[];
