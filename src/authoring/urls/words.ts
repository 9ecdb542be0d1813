// The words in a URL that suggest what its page is. Each matches one segment of a path, unless it says otherwise.

/** Matches a whole URL without its query. */
export const FILE_URL =
  /\.(?:xml|json|txt|rss|atom|ics|csv|py|rst|inv|ya?ml|ipynb|diff|patch|sh)$|\/(?:feeds?|rss|atom)\/?$|\/(?:wp-json|wp-content|_sources|_static|_images|_downloads|cdn-cgi)\//i;
export const FEED_WORD = /^(?:feeds?|rss|atom)$/;

export const ACCOUNT_WORD =
  /^(?:(?:log|sign)[-_]?(?:in|out|up|on|off)|register|(?:my-?)?account|cart|basket|checkout|wishlist|admin|wp-admin|wp-login|xmlrpc|search|suche|recherche|anmelden|connexion|auth|oauth)$/i;
/** The account words that a manual may also have a chapter on. */
export const CHAPTER_WORD = /^(?:admin|auth|oauth|search|register)$/i;
/** Matches anywhere in a URL that would change something if it were fetched. */
export const ACTION_URL = /[/?&=](?:(?:log|sign)[-_]?out|add[-_]to[-_]cart|unsubscribe|delete)(?:[/?&=.]|$)/i;

export const COPY_WORD = /^(?:amp|print|embed|trackback|share|comments?|comment-page-\d+|edit|history|raw)$/i;
/** The copy words that no real page is named after. */
export const SURE_COPY_WORD = /^(?:amp|trackback|comment-page)/;
/** The copy words that name a second format, which every page of a site has if one does. */
export const FORMAT_WORD = /^(?:amp|print)$/i;

export const LISTING_WORD =
  /^(?:tags?|tagged|categor(?:y|ies|ie|ia)|kategorie|rubrik|rubrique|authors?|autor(?:en|es)?|auteurs?|topics?|themen|archives?|archiv|sections?|labels?|contributors?|writers?|staff|series|sitemap)$/i;
/** Matches the start of a segment, as in `genindex-A`. */
export const BOOK_INDEX_WORD = /^(?:genindex|py-modindex|modindex|bookindex)/i;

export const STANDING_WORD =
  /^(?:about(?:-us)?|contact(?:-us)?|privacy(?:-(?:policy|notice))?|terms(?:-[\w-]+)?|cookies?(?:-policy)?|legal(?:-notice)?|imprint|impressum|datenschutz\w*|kontakt|mentions-legales|advertis\w+|subscribe|newsletters?|disclaimer|masthead|accessibility|copyright|sample-page|404)$/i;
export const STANDING_FOLDER_WORD = /^(?:pages?|info|legal|about|static)$/i;

export const CALENDAR_WORD = /^(?:calendar|kalender|calendrier|calendario)$/i;
/** Matches a path that ends in a year, a month or a day. */
export const DATE_PATH = /\/(?:19|20)\d\d(?:[-/](?:\d\d?|[a-z]{3})){0,2}$/;

// These match a key of the query.
export const DATE_KEY = /^(?:m|ym|month|year|day|date|week)$/i;
export const FILTER_KEY =
  /sort|order|filter|facet|colou?r|size|price|brand|^(?:s|q|query|search|view|dir|limit|per_?page|replytocom|share|print|action|format|output|redirect\w*|next|lang|locale|min|max)$/i;
export const LISTING_KEY = /^(?:cat|category|tag|author|section|topic)(?:_?id)?$/i;

/** Such words count only in the first two segments below the crawl's folder. Deeper down they are topics. */
export const SEGMENTS_WITH_KEYWORDS = 2;
