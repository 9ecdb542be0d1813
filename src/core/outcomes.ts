export const OUTCOMES = ["stored", "rejected", "failed", "followed", "skipped"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** These codes are stored and printed, so none may be renamed. The manual's table is made from them. */
export const REASONS = {
  too_short: "The title or the content is under the minimum length.",
  no_content: "The extractor found no body text.",
  no_match: "A required selector, or every selector of a callback, matched nothing.",
  duplicate_key: "Rows with different values have the same `key`, so only one of them is stored.",
  missing_key: "A row has no value for its `key`, so it is not stored.",
  too_many_rows: "The page has more rows than the limit, so none of them is stored.",
  no_rows: "The listing is empty, or the page lies past its end.",
  bad_next:
    "The listing may go on, but its next page cannot be followed or leads back, or a limit ended its scrolling.",
  no_selectors: "`custom` has no `CUSTOM_SELECTORS` to work with.",
  no_extractor: "`EXTRACTOR_ORDER` holds nothing that can make an article.",
  extractor_error: "The extractor threw an error.",
  plugin_error: "A plugin threw an error, gave something that cannot be used, or took too long.",
  dropped: "A plugin's `onItem` dropped the item.",
  consent_wall: "The page only asks for consent to cookies or tracking.",
  login_wall: "The page only asks the visitor to log in.",
  paywall: "The page has at most a teaser, and asks for a subscription.",
  bot_check: "The page is a bot check or a block notice, which scrapai does not try to pass.",
  soft_404: "The page says that it does not exist, although its status is 2xx.",
  app_shell: "The page is empty until its scripts run, so it needs `playwright`.",
  model_unavailable: "`readerlm` has no endpoint, or the endpoint gave no answer.",
  model_output: "`readerlm`'s answer loops, is cut off, breaks the schema, or holds text that is not on the page.",
  not_html: "The reply is not an HTML page.",
  bad_json: "Its callback reads JSON, and the reply is not valid JSON, or reports an error beside its rows.",
  bad_sitemap: "The reply is not a sitemap or a feed, or it breaks off.",
  bad_pdf: "The PDF is damaged or locked.",
  too_old: "A sitemap, a feed or its URL dates it before `SITEMAP_SINCE` or `--since`.",
  listing: "The page is mainly a list of links, so only its links were used.",
  http_status: "The server answered with a status other than 2xx.",
  network: "The name did not resolve, or the connection failed.",
  tls: "The certificate or the TLS handshake was refused.",
  timeout: "The reply was not complete within `DOWNLOAD_TIMEOUT`.",
  too_large: "The reply is over `DOWNLOAD_MAXSIZE`, or the page has too many elements.",
  too_nested: "The page's elements are nested past the limit.",
  too_slow: "Parsing and extracting the page took longer than the limit.",
  bad_encoding: "The reply's compression is damaged or unknown.",
  too_many_redirects: "More than `REDIRECT_MAX_TIMES` redirects in a row.",
  bad_redirect: "A redirect leads to something that is not an http(s) URL.",
  private_address: "The host has a private, loopback or link-local address, and the spider does not name it.",
  no_browser: "The page needs Chromium, and none could be started.",
  browser_crashed: "The browser or its tab died while rendering the page.",
  render_timeout: "The page did not load, its script did not end, or the wait selector did not appear, in time.",
  render_failed: "The browser could not show the page.",
  off_site: "The host is outside `allowed_domains`.",
  no_rule: "No rule accepts the link.",
  denied: "A rule's `deny` matches the link, and no other rule accepts it.",
  file_type: "The link's extension is that of a media, archive, office, script, style or PDF file.",
  url_too_long: "The URL is over the length limit.",
  regex_timeout: "A rule's pattern took too long on this URL.",
  depth: "The link is deeper than `DEPTH_LIMIT`.",
  known: "The link gave an item in an earlier crawl (`DELTAFETCH_ENABLED`).",
  not_modified: "The server, or a sitemap's `lastmod`, says that it has not changed since the last crawl.",
  nothing_new: "The listings before it linked to no new item (`STOP_AFTER_KNOWN_PAGES`).",
  retry_later: "It gave no item in an earlier crawl, and its next try is not due yet.",
  copy: "It is another address, or a later page, of an article that is stored.",
  duplicate: "The URL redirects to one that this crawl has already taken.",
  robots: "robots.txt disallows the URL.",
  robots_unavailable: "robots.txt could not be read, which disallows the whole site for now.",
  noindex: "The page asks not to be indexed (`ROBOTS_META_OBEY`).",
  nofollow: "The link, or its page, asks that it not be followed (`ROBOTS_META_OBEY`).",
  trap: "The link is one of a series that would never end (`ESCAPE_TRAPS`).",
  host_down: "The host stopped answering, so the request is left for the next crawl.",
  rate_limited: "The host asked for a pause longer than a crawl waits.",
  not_archived: "The archive lacks the page, one of its later pages or AJAX replies, or its rendering.",
  unlinked: "The archive has the page and a rule accepts it, but no link leads to it. `--unlinked` takes it.",
  truncated: "The archive has only a part of the page.",
  no_original: "The record is a revisit, and the record that it repeats is in none of the archives.",
  bad_record: "The archive's record has no valid URL or HTTP header.",
  redirect: "The archived reply is a redirect, which `extract-all` does not follow.",
} as const;

export type ReasonCode = keyof typeof REASONS;

export const WALL_REASONS: readonly ReasonCode[] = [
  "consent_wall",
  "login_wall",
  "paywall",
  "bot_check",
  "soft_404",
  "app_shell",
];

/** What code may need to know of a reason, so that it never reads the message. It is neither stored nor printed. */
export interface ReasonData {
  /** The HTTP status behind it: the page's own for `http_status`, else that of robots.txt or of a proxy. */
  status?: number | undefined;
  /** For `off_site`: the address on another site that the URL redirects to. Absent if the URL itself is off the site. */
  redirectTo?: string | undefined;
  /** For `network`: the host's name does not exist. */
  isUnknownHost?: boolean | undefined;
  /** For `no_rule`: a rule's patterns accept the link, but the link lies outside that rule's tags or regions. */
  isOutsideRegions?: boolean | undefined;
}

export interface Reason {
  code: ReasonCode;
  /** For people. */
  message: string;
  data?: ReasonData;
}

/** A number of URLs that met the same end. `detail` is the `source` of stored pages, else the reason's code. */
export interface Count {
  outcome: Outcome;
  detail: string;
  count: number;
}
