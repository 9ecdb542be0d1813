// For each reason that a URL gives no item, the change that would alter it.
import { type Advised, nextStep } from "../core/next-steps.ts";
import type { OptionName } from "../core/option-names.ts";
import type { Reason, ReasonCode } from "../core/outcomes.ts";
import { hostOf } from "../core/urls.ts";
import { Router } from "../spider/routing.ts";
import type { NumberedRule, Spider } from "../spider/spider.ts";

export const escapeRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A pattern for the URL and its siblings. */
function patternFor(url: URL): string {
  if (url.pathname === "/") return "^https?://[^/]+/$";
  const folder = url.pathname.replace(/[^/]+\/?$/, "");
  return escapeRegex(folder === "/" ? url.pathname : folder).replace(/\d+/g, "\\d+");
}

function statusAdvice(status: number | undefined): string {
  if (status === 404 || status === 410) return "The page is gone, and no change to the spider brings it back.";
  if (status === 401 || status === 403)
    return "The site refuses the crawler. If you have an account there, save a login and name it in SESSION.";
  if (status === 429) return "The site finds the crawl too fast. Set DOWNLOAD_DELAY, to 2 for a start.";
  if (status !== undefined && status >= 500) return "The fault is the site's; a later crawl tries again.";
  return "Check the URL in a browser.";
}

const NEEDS_LOGIN = 'If you have an account, save it with "scrapai session login" and name it in SESSION.';
const TRY_LATER = "Check the address and your connection; the next crawl tries again.";
const FIXED: Partial<Record<ReasonCode, string>> = {
  too_short: "If such short pages are wanted, lower MIN_CONTENT_CHARS or MIN_TITLE_CHARS.",
  no_content: 'If scripts fill the page in, add "playwright" to EXTRACTOR_ORDER; otherwise give CUSTOM_SELECTORS.',
  no_selectors: 'Give CUSTOM_SELECTORS a "content" selector, or add "learned" to EXTRACTOR_ORDER.',
  no_extractor: 'Add "learned" to EXTRACTOR_ORDER, or send the page to a callback.',
  app_shell: 'Put "playwright" first in EXTRACTOR_ORDER.',
  consent_wall: 'Give your consent once in "scrapai session login", and name that login in SESSION.',
  login_wall: NEEDS_LOGIN,
  paywall: NEEDS_LOGIN,
  bot_check:
    "scrapai does not get past bot checks. Crawl more slowly with DOWNLOAD_DELAY, or ask the site's owner for access.",
  soft_404: "The site says that there is no such page. If that is wrong, set REJECT_WALLS to false.",
  listing: 'To store such pages too, send them to "parse_article" by a rule, with SKIP_LISTINGS off.',
  not_html: "For a sitemap or a feed, set USE_SITEMAP; for a PDF, PDF_MODE.",
  bad_sitemap: "Check that the address is a sitemap's or a feed's; for an ordinary page, switch USE_SITEMAP off.",
  network: TRY_LATER,
  robots_unavailable: TRY_LATER,
  tls: "If the site uses an authority of your own, name its certificate in NODE_EXTRA_CA_CERTS.",
  timeout: "Raise DOWNLOAD_TIMEOUT.",
  too_large: "Raise DOWNLOAD_MAXSIZE.",
  too_many_redirects: "If the site needs cookies, leave COOKIES_ENABLED on; otherwise raise REDIRECT_MAX_TIMES.",
  private_address: "If that host is yours, name it in allowed_domains.",
  no_browser: 'Install Chromium; "scrapai setup" does.',
  render_timeout: "Check PLAYWRIGHT_WAIT_SELECTOR against the page, or raise PLAYWRIGHT_WAIT_TIMEOUT.",
  model_unavailable: "Start the model's server, and check READERLM_URL.",
  dropped: 'If it is wanted, change the plugin\'s onItem and run "scrapai reextract".',
  plugin_error: "Mend the plugin. The next crawl tries the page again.",
  not_archived:
    "Check that the archive has this very address, with its scheme and host. To take its pages without links, add --unlinked.",
  unlinked: "To take such pages too, add --unlinked.",
  no_original: "Give the earlier archive too, with another --archive.",
  denied: "Remove that pattern from deny, or narrow it.",
  regex_timeout: "Simplify that pattern.",
  file_type: 'Only pages are crawled, and PDFs with PDF_MODE "extract".',
  depth: "Raise DEPTH_LIMIT, or remove it.",
  trap: "If real pages lie that way, name one in start_urls, or set ESCAPE_TRAPS to false and bound the crawl with DEPTH_LIMIT.",
  robots: "The site asks crawlers to stay out. With its owner's permission, set ROBOTSTXT_OBEY to false.",
  host_down: "Crawl again when the host is back. To sit out longer outages, raise HOST_DOWN_WAIT.",
  rate_limited: 'Wait for the pause to end ("scrapai pauses" shows when), and set DOWNLOAD_DELAY.',
};

const OPERATORS_LOGIN = "Only a spider that the server's operator sets up can use a saved login.";

/** In place of advice that a caller of the server has no right to follow. */
const FOR_CALLERS: Partial<Record<ReasonCode, string>> = {
  private_address: "The server's operator can open a private host with --allow-private.",
  robots: "The site asks crawlers to stay out.",
  consent_wall: `The page asks for consent first. ${OPERATORS_LOGIN}`,
  login_wall: `The page needs an account. ${OPERATORS_LOGIN}`,
  paywall: `The page needs a subscription. ${OPERATORS_LOGIN}`,
  no_browser: "The server's operator must install Chromium.",
  dropped: "A plugin of the server's operator dropped it.",
  rate_limited: "Wait for the pause to end, and set DOWNLOAD_DELAY.",
};

const ROW_FIXES: Partial<Record<ReasonCode, string>> = {
  duplicate_key: "Add a field that tells those rows apart, such as their link, to the callback's rows.key.",
  missing_key: "Narrow the rows so as to leave those out, or put only fields that every row has into rows.key.",
  too_many_rows: "Narrow the rows, or ask the site for smaller pages and follow them with next.",
  bad_json:
    "Open the URL in a browser. If it is a web page, read it with selectors, or its JSON with embedded_json. If it is an API, it may need a header or a login.",
  bad_next: "Check the callback's next against the page. Until it works, the pages after this one are not read.",
};

const howToTrySelectors = ({ caller }: Advised, commands: string) => (caller ? "in a preview" : `with ${commands}`);

/** For a page of a callback with `rows`. */
export function rowAdvice(code: ReasonCode, spider: Advised): string | undefined {
  if (code !== "no_match") return ROW_FIXES[code];
  return `If the page used to give rows, ${nextStep("repair", spider)}. If it never did, try the selector ${howToTrySelectors(spider, '"scrapai analyze --test"')}. If it is rightly empty, name its sign of that in rows.empty.`;
}

export function ruleAdvice(address: string): string {
  return `To store it, put this rule first: ${JSON.stringify({ allow: [patternFor(new URL(address))], callback: "parse_article" })}.`;
}

/** Gives nothing where no change to the spider would help. */
export function adviceFor(
  { code, data = {} }: Reason,
  address: string,
  spider: Spider,
  optionName: OptionName,
): string | undefined {
  const reset = optionName("resetDeltafetch");
  switch (code) {
    case "no_rule":
      return data.isOutsideRegions ? "Widen that rule's restrict_css, restrict_xpaths or tags." : ruleAdvice(address);
    case "off_site":
      return `Add "${hostOf(new URL(data.redirectTo ?? address))}" to allowed_domains.`;
    case "http_status":
      return statusAdvice(data.status);
    case "no_match":
      return `Try the selectors ${howToTrySelectors(spider, '"scrapai inspect" and "scrapai analyze --test"')}. If they used to work, ${nextStep("repair", spider)}.`;
    case "too_old":
      return `Move SITEMAP_SINCE or ${optionName("since")} back, or remove it.`;
    case "known":
      return `Crawl with ${reset} to fetch it again.`;
    case "retry_later":
      return `An edit to the spider, or ${reset}, has it tried at once.`;
    case "nothing_new":
      return `Raise STOP_AFTER_KNOWN_PAGES, or crawl once with ${reset}.`;
    default:
      return (spider.caller && FOR_CALLERS[code]) ?? FIXED[code] ?? ROW_FIXES[code];
  }
}

/** What the database and a crawl's counts keep of a URL's end. */
export interface RecordedReason {
  url: string;
  code: ReasonCode;
  message: string | null;
  /** The status of the URL's latest reply. */
  status?: number | null | undefined;
  /** Where that reply redirected to. */
  redirectTo?: string | null | undefined;
}

/**
 * Whether the patterns of a rule accept a URL that got `no_rule`, so that only its place on the page can have kept it out.
 * A plain rule without a callback proves nothing: a stored item's page gets `no_rule` when only such a rule is left for it.
 */
function isOutsideRegions(url: string, spider: Spider): boolean {
  const wouldHaveTaken = ({ callback, restrict_css, restrict_xpaths }: NumberedRule) =>
    callback !== undefined || restrict_css.length > 0 || restrict_xpaths.length > 0;
  return new Router(spider).routeLink(url, wouldHaveTaken).route !== undefined;
}

/** A reason's data is not stored, so this works it out again. `spider` is the version that gave the reason. */
export function restoreReason({ url, code, message, status, redirectTo }: RecordedReason, spider: Spider): Reason {
  const reason = { code, message: message ?? "" };
  if (code === "http_status") return { ...reason, data: { status: status ?? undefined } };
  if (code === "no_rule") return { ...reason, data: { isOutsideRegions: isOutsideRegions(url, spider) } };
  const hasLeftTheSite = code === "off_site" && spider.scope.allows(hostOf(new URL(url)));
  return hasLeftTheSite && redirectTo ? { ...reason, data: { redirectTo } } : reason;
}
