// Which rule, if any, takes a URL.

import QuickLRU from "quick-lru";
import type { JsonObject } from "../core/article.ts";
import { MAX_URL_CHARS } from "../core/limits.ts";
import type { Reason } from "../core/outcomes.ts";
import { withoutSessionIds } from "../core/session-ids.ts";
import { TIMED_OUT } from "../core/time-limit.ts";
import { hostOf } from "../core/urls.ts";
import { callbackNamed, startCallbackOf } from "./callbacks.ts";
import type { Paging } from "./next.ts";
import type { Pattern } from "./pattern.ts";
import type { NumberedRule, Spider } from "./spider.ts";

export const SKIPPED_EXTENSIONS = new Set(
  `7z 7zip apk bin bz2 cdr deb dmg exe gz iso jar msi pkg rar rpm tar tgz whl xz zip zst
   ai avif bmp drw dxf eps gif heic ico jpeg jpg mng pct png ps psp pst svg svgz tif tiff webp
   aac aiff au flac m4a mid mp3 ogg opus ra wav wma 3gp asf asx avi flv m4v mkv mov mp4 mpeg mpg qt rm swf webm wmv
   doc docb docm docx dotm dotx epub odg odp ods odt potm potx pps ppsm ppt pptm pptx xls xlsm xlsx xltm xltx
   css js mjs pdf rss eot otf ttf woff woff2`.split(/\s+/),
);

/** What is to be done with a page. */
export interface Route {
  /** The rule's place in the file. */
  rule: number | null;
  callback: string | null;
  follow: boolean;
  extra?: RouteExtra | undefined;
}

export interface FeedFields {
  author?: string | undefined;
  /** ISO 8601. */
  published_date?: string | undefined;
}

/** What a request needs beyond its URL. It is stored with the request. */
export interface RouteExtra {
  /** Without one it is a page. A `pdf_link` becomes an item without being fetched. */
  kind?: "sitemap" | "listing" | "pdf_link";
  /** Where its route came from, if not from a rule that took a link. */
  source?: "sitemap" | "listing" | "row" | "template" | "next";
  /** It is fetched again for an item that is stored. */
  revisit?: boolean;
  /** For a PDF's item. */
  foundOn?: string;
  /** A POST's body. */
  form?: string | undefined;
  /** Fields for its item, from the row that links to it. */
  row?: JsonObject | undefined;
  /** What a feed says of the page, for an item whose page does not say it. */
  feed?: FeedFields | undefined;
  /** For a page that a callback's `next` led to. */
  paging?: Paging;
  /** Which of `PAGINATED_LISTINGS`, and how many of its pages have been read. */
  listing?: { index: number; pagesRead: number };
}

export function withFeed(route: Route, feed: FeedFields | undefined): Route {
  return feed ? { ...route, extra: { ...route.extra, feed } } : route;
}

/** Whether a request is no more than a link that a rule took, whether or not a feed had it. */
export const isPlainLink = (extra: RouteExtra | null | undefined) =>
  Object.keys(extra ?? {}).every((key) => key === "feed");

/** The route that a URL is given, or the reason that it is refused. */
export type LinkVerdict = { route: Route; refusal?: undefined } | { route?: undefined; refusal: Reason };

export function keepingFeed(verdict: LinkVerdict, feed: FeedFields | undefined): LinkVerdict {
  return verdict.route ? { route: withFeed(verdict.route, feed) } : verdict;
}

/** `true` if the rule's patterns accept the URL, `false` if `allow` does not match, else why not. */
type RuleAnswer = boolean | Reason;

export const SITEMAP_ROUTE: Route = { rule: null, callback: null, follow: true, extra: { kind: "sitemap" } };

const NO_RULE: Reason = { code: "no_rule", message: "no rule accepts it" };

function firstMatch(patterns: Pattern[], urls: string[]): { source: string; timedOut: boolean } | undefined {
  for (const pattern of patterns) {
    for (const url of urls) {
      const result = pattern.testUrl(url);
      if (result !== false) return { source: pattern.source, timedOut: result === TIMED_OUT };
    }
  }
  return undefined;
}

/** How rules may spell a URL: as it is, and without a session id, which would defeat a pattern that ends in `$`. */
function spellingsOf(url: string, { settings }: Spider): string[] {
  if (!settings.ESCAPE_TRAPS) return [url];
  const bare = withoutSessionIds(url, ({ name, isSure }) => isSure || settings.IGNORE_QUERY_PARAMS.includes(name));
  return bare === url ? [url] : [url, bare];
}

function ask(rule: NumberedRule, spellings: string[]): RuleAnswer {
  const allowed = firstMatch(rule.allow, spellings);
  if (rule.allow.length > 0 && !allowed) return false;
  const stopped = allowed?.timedOut ? allowed : firstMatch(rule.deny, spellings);
  if (!stopped) return true;
  return stopped.timedOut
    ? {
        code: "regex_timeout",
        message: `the pattern "${stopped.source}" of ${rule.key} took too long; remove its nested repeats`,
      }
    : { code: "denied", message: `"${stopped.source}" in ${rule.key}.deny matches it` };
}

/** Why no request may go to this URL, whether it is linked or redirected to. */
export function whyOutOfBounds(spider: Spider, url: URL): Reason | undefined {
  const host = hostOf(url);
  if (!spider.scope.allows(host)) return { code: "off_site", message: `${host} is outside allowed_domains` };
  if (url.href.length > MAX_URL_CHARS)
    return { code: "url_too_long", message: `it is over ${MAX_URL_CHARS} characters long` };
  return undefined;
}

export const isPdfUrl = (url: URL) => /\.pdf$/i.test(withoutSessionIds(url.pathname));

function whyNotAPage(spider: Spider, url: URL): Reason | undefined {
  if (spider.settings.PDF_MODE === "extract" && isPdfUrl(url)) return undefined;
  const extension = /\.(\w{1,5})$/.exec(withoutSessionIds(url.pathname))?.[1]?.toLowerCase();
  return extension && SKIPPED_EXTENSIONS.has(extension)
    ? { code: "file_type", message: `.${extension} files are not crawled` }
    : undefined;
}

function whyOnOtherHost({ settings, scope }: Spider, url: URL): Reason | undefined {
  if (settings.INCLUDE_SUBDOMAINS || scope.allowsExactly(url)) return undefined;
  return { code: "off_site", message: `${url.host} is outside allowed_domains, since INCLUDE_SUBDOMAINS is false` };
}

/** Why no rule is asked about this URL. */
function whyBarredFromRules(spider: Spider, url: URL): Reason | undefined {
  return whyOutOfBounds(spider, url) ?? whyOnOtherHost(spider, url) ?? whyNotAPage(spider, url);
}

const REMEMBERED_URLS = 2000;

export class Router {
  readonly #spider: Spider;
  /** Menus repeat the same links on every page, and patterns are the costly part. */
  readonly #answers = new QuickLRU<string, Reason | RuleAnswer[]>({ maxSize: REMEMBERED_URLS });

  constructor(spider: Spider) {
    this.#spider = spider;
  }

  /** `sees` tells whether the link is in a rule's tags and regions. */
  routeLink(url: string, sees: (rule: NumberedRule) => boolean): LinkVerdict {
    const answers = this.#answersFor(url);
    if (!Array.isArray(answers)) return { refusal: answers };
    let refusal = NO_RULE;
    for (const [position, rule] of this.#spider.rules.entries()) {
      const answer = answers[position];
      if (!answer) continue;
      if (answer === true && sees(rule))
        return { route: { rule: rule.index, callback: rule.callback ?? null, follow: rule.follow } };
      // The first rule that has more to say than "no" gives the reason.
      if (refusal !== NO_RULE) continue;
      refusal =
        answer === true ? { code: "no_rule", message: `it is outside the tags or regions of ${rule.key}` } : answer;
    }
    return { refusal };
  }

  /** A start page is always searched for links, and goes to the first rule with a callback that accepts its URL. */
  routeStart(url: string): Route {
    const { rules, defaultCallback, settings } = this.#spider;
    if (settings.USE_SITEMAP) return SITEMAP_ROUTE;
    // Without rules, links are found only to tell the user that none was followed. A listing with `next` needs none.
    const pagesByItself = callbackNamed(defaultCallback, this.#spider)?.next !== undefined;
    if (rules.length === 0) return { rule: null, callback: defaultCallback, follow: !pagesByItself };
    const spellings = spellingsOf(url, this.#spider);
    const rule = rules.find((candidate) => candidate.callback !== undefined && ask(candidate, spellings) === true);
    return {
      rule: rule?.index ?? null,
      callback: rule?.callback ?? startCallbackOf(this.#spider) ?? null,
      follow: true,
    };
  }

  /** A sitemap's page goes to the first rule that allows it, unless any rule denies it. */
  routeEntry(url: string): LinkVerdict {
    const { rules, defaultCallback, settings } = this.#spider;
    const barred = whyBarredFromRules(this.#spider, new URL(url));
    if (barred) return { refusal: barred };
    const spellings = spellingsOf(url, this.#spider);
    const denials = rules.map((rule) => ask({ ...rule, allow: [] }, spellings));
    const denied = denials.find((answer) => typeof answer === "object");
    if (denied) return { refusal: denied };
    const rule = rules.find((candidate) => ask({ ...candidate, deny: [] }, spellings) === true);
    if (!rule && rules.length > 0) return { refusal: NO_RULE };
    const follow = settings.SITEMAP_FOLLOW_LINKS && rule?.follow === true;
    return {
      route: {
        rule: rule?.index ?? null,
        callback: rule?.callback ?? defaultCallback,
        follow,
        extra: { source: "sitemap" },
      },
    };
  }

  /** For a URL that something other than a rule sends to a callback. */
  routeTo(url: string, callback: string, extra: RouteExtra): LinkVerdict {
    const refusal = whyOutOfBounds(this.#spider, new URL(url));
    return refusal ? { refusal } : { route: { rule: null, callback, follow: false, extra } };
  }

  #answersFor(url: string): Reason | RuleAnswer[] {
    let answers = this.#answers.get(url);
    if (!answers) {
      const spellings = spellingsOf(url, this.#spider);
      answers =
        whyBarredFromRules(this.#spider, new URL(url)) ?? this.#spider.rules.map((rule) => ask(rule, spellings));
      if (url.length <= MAX_URL_CHARS) this.#answers.set(url, answers);
    }
    return answers;
  }
}
