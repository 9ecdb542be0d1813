// For each reason that a URL gives no item, the change that would alter it.
import type { Reason, ReasonCode } from "../core/outcomes.ts";
import { hostOf } from "../core/urls.ts";
import type { Spider } from "../spider/spider.ts";

export const escapeRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A pattern for the URL and its siblings. */
function patternFor(url: URL): string {
  if (url.pathname === "/") return "^https?://[^/]+/$";
  const folder = url.pathname.replace(/[^/]+\/?$/, "");
  return escapeRegex(folder === "/" ? url.pathname : folder).replace(/\d+/g, "\\d+");
}

function statusAdvice(status: number): string {
  if (status === 404 || status === 410) return "The page is gone, and no change to the spider brings it back.";
  if (status === 401 || status === 403)
    return "The site refuses the crawler. If you have an account there, save a login and name it in SESSION.";
  if (status === 429) return "The site finds the crawl too fast. Set DOWNLOAD_DELAY, to 2 for a start.";
  return status >= 500 ? "The fault is the server's; the next crawl tries again." : "Check the URL in a browser.";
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
  too_old: "Move SITEMAP_SINCE or --since back, or remove it.",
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
  denied: "Remove that pattern from deny, or narrow it.",
  regex_timeout: "Simplify that pattern.",
  file_type: 'Only pages are crawled, and PDFs with PDF_MODE "extract".',
  depth: "Raise DEPTH_LIMIT, or remove it.",
  known: "Crawl with --reset-deltafetch to fetch it again.",
  retry_later: "An edit to the spider, or --reset-deltafetch, has it tried at once.",
  nothing_new: "Raise STOP_AFTER_KNOWN_PAGES, or crawl once with --reset-deltafetch.",
  trap: "If real pages lie that way, name one in start_urls, or set ESCAPE_TRAPS to false and bound the crawl with DEPTH_LIMIT.",
  robots: "The site asks crawlers to stay out. With its owner's permission, set ROBOTSTXT_OBEY to false.",
  host_down: "Crawl again when the host is back. To sit out longer outages, raise HOST_DOWN_WAIT.",
  rate_limited: 'Wait for the pause to end ("scrapai pauses" shows when), and set DOWNLOAD_DELAY.',
};

export function ruleAdvice(address: string): string {
  return `To store it, put this rule first: ${JSON.stringify({ allow: [patternFor(new URL(address))], callback: "parse_article" })}.`;
}

/** Nothing where no change to the spider would help. */
export function adviceFor({ code, message }: Reason, address: string, spider: Spider): string | undefined {
  if (code === "no_rule")
    return /outside the tags or regions/.test(message)
      ? "Widen that rule's restrict_css, restrict_xpaths or tags."
      : ruleAdvice(address);
  if (code === "off_site")
    return `Add "${/(\S+) is outside/.exec(message)?.[1] ?? hostOf(new URL(address))}" to allowed_domains.`;
  if (code === "http_status") return statusAdvice(Number(/\d{3}/.exec(message)?.[0]));
  if (code === "no_match")
    return `Try the selectors with "scrapai inspect" and "scrapai analyze --test". If they used to work, run "scrapai repair ${spider.name}".`;
  return FIXED[code];
}
