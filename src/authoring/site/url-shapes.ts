// Sorts a site's URLs into groups of one pattern, from their spelling alone.
import { escapeRegex } from "../../crawl/advice.ts";

export const ANY = "[^/?]+";
export const NUMBER = "\\d+";

/** What a URL's words suggest. The first four are never fetched; a page can overrule the others. */
export type Role = "file" | "account" | "copy" | "filter" | "calendar" | "listing" | "standing";

export interface Shape {
  /** A regex for each segment of the path, before any paging. */
  steps: string[];
  /** Such as `\.html`. */
  extension: string;
  /** A regex for `/page/2` or `/index.html`, or empty. */
  suffix: string;
  /** The query's keys, in their order. */
  keys: string[];
  role: Role | undefined;
  /** A hub has pages below it. Articles mostly have long names, and sections short ones. */
  form: "hub" | "short" | "long";
}

export interface UrlGroup extends Shape {
  urls: string[];
}

const PAGE_EXTENSION = /\.(?:[sx]?html?|php|aspx?|jsp|cfm)$/i;
const FILE =
  /\.(?:xml|json|txt|rss|atom|ics|csv|py|rst|inv|ya?ml|ipynb|diff|patch|sh)$|\/(?:feeds?|rss|atom)\/?$|\/(?:wp-json|wp-content|_sources|_static|_images|_downloads|cdn-cgi)\//i;
const ACCOUNT =
  /^(?:(?:log|sign)[-_]?(?:in|out|up|on|off)|register|(?:my-?)?account|cart|basket|checkout|wishlist|admin|wp-admin|wp-login|xmlrpc|search|suche|recherche|anmelden|connexion|auth|oauth)$/i;
const ACTION = /[/?&=](?:(?:log|sign)[-_]?out|add[-_]to[-_]cart|unsubscribe|delete)(?:[/?&=.]|$)/i;
const COPY = /^(?:amp|print|embed|trackback|share|comments?|comment-page-\d+|edit|history|raw)$/i;
/** These name a second form of any page, so where one page has it, all such addresses are copies. */
const FORMAT = /^(?:amp|print)$/i;
const LISTING =
  /^(?:tags?|tagged|categor(?:y|ies|ie|ia)|kategorie|rubrik|rubrique|authors?|autor(?:en|es)?|auteurs?|topics?|themen|archives?|archiv|sections?|labels?|contributors?|writers?|staff|series|sitemap)$/i;
const INDEX_PAGE = /^(?:genindex|py-modindex|modindex|bookindex)/i;
const STANDING =
  /^(?:about(?:-us)?|contact(?:-us)?|privacy(?:-(?:policy|notice))?|terms(?:-[\w-]+)?|cookies?(?:-policy)?|legal(?:-notice)?|imprint|impressum|datenschutz\w*|kontakt|mentions-legales|advertis\w+|subscribe|newsletters?|disclaimer|masthead|accessibility|copyright|sample-page|404)$/i;
const CALENDAR = /^(?:calendar|kalender|calendrier|calendario)$/i;
const DATE_KEY = /^(?:m|ym|month|year|day|date|week)$/i;
const FILTER_KEY =
  /sort|order|filter|facet|colou?r|size|price|brand|^(?:s|q|query|search|view|dir|limit|per_?page|replytocom|share|print|action|format|output|redirect\w*|next|lang|locale|min|max)$/i;
const LISTING_KEY = /^(?:cat|category|tag|author|section|topic)(?:_?id)?$/i;
export const PAGING_KEY = /^(?:page|paged|pg|pagenum|pageno|seite|offset|start)$/i;
const PAGING = /\/(?:(?:page|pagina|seite|strona|sida|sayfa)[-_/]?\d+|index[-_]?\d*(?=\.))(\.\w+)?\/?$/i;
const DATE_PATH = /\/(?:19|20)\d\d(?:[-/](?:\d\d?|[a-z]{3})){0,2}$/;
const MAX_SHORT_WORDS = 2;
const MAX_FOLDER_WORDS = 3;
const MAX_ACCOUNT_PAGES = 3;

interface Parts {
  url: string;
  /** The path without its paging, its extension and its final slash. */
  stem: string;
  extension: string;
  paging: string;
  keys: string[];
}

function partsOf(url: string): Parts {
  const [path = "", query = ""] = url.replace(/^\w+:\/\/[^/]*/, "").split(/\?(.*)/s);
  const paging = PAGING.exec(path)?.[0] ?? "";
  const rest = path.slice(0, path.length - paging.length).replace(/\/$/, "");
  const extension = PAGE_EXTENSION.exec(rest)?.[0] ?? "";
  const keys = query
    .split("&")
    .filter(Boolean)
    .map((parameter) => parameter.split("=")[0] as string);
  return { url, stem: rest.slice(0, rest.length - extension.length), extension, paging, keys };
}

const wordCount = (segment: string) =>
  /%[0-9a-f]{2}/i.test(segment) ? segment.length / 18 : segment.split(/[-_+.]+/).length;

/** Tells addresses such as `/story/print`, `/amp/story` and `/story?amp=1`. */
function copyTest(all: Parts[], top: number): (parts: Parts) => boolean {
  const stems = new Set(all.map(({ stem }) => stem));
  const endsAsCopy = ({ stem }: Parts) => {
    const [parent = "", last = ""] = ["", ...stem.split("/").slice(1 + top)].slice(-2);
    return (
      COPY.test(last) &&
      (/^\d+$/.test(parent) || wordCount(parent) > MAX_SHORT_WORDS || /^(?:amp|trackback|comment-page)/.test(last)) &&
      stems.has(stem.slice(0, -last.length - 1))
    );
  };
  const endingOf = ({ stem }: Parts) => `${stem.split("/").length} ${stem.split("/").at(-1)}`;
  const prefixOf = ({ stem }: Parts) => (stem.split("/").length > top + 2 && stem.split("/")[1 + top]) || "";
  const endings = new Set(
    all.filter((parts) => FORMAT.test(parts.stem.replace(/.*\//, "")) && endsAsCopy(parts)).map(endingOf),
  );
  const prefixes = new Set(
    all
      .filter((parts) => FORMAT.test(prefixOf(parts)) && stems.has(parts.stem.replace(`/${prefixOf(parts)}/`, "/")))
      .map(prefixOf),
  );
  return (parts) =>
    endsAsCopy(parts) || endings.has(endingOf(parts)) || prefixes.has(prefixOf(parts)) || parts.keys.includes("amp");
}

/** `top` is how many segments the crawl's own folder takes. */
function roleOf(
  parts: Parts,
  top: number,
  stems: Set<string>,
  tops: Map<string, number>,
  isCopy: (parts: Parts) => boolean,
): Role | undefined {
  const { url, stem, extension, keys, paging } = parts;
  const segments = stem.split("/").slice(1 + top);
  const [first = "", last = ""] = [segments[0], segments.at(-1)];
  const own = keys.filter((key) => !PAGING_KEY.test(key));
  if (FILE.test(url.split("?")[0] ?? "")) return "file";
  // A manual may have a whole chapter under /admin/.
  const isChapter =
    /^(?:admin|auth|oauth|search|register)$/i.test(first) &&
    ((tops.get(first) ?? 0) > MAX_ACCOUNT_PAGES || (extension === ".html" && first !== "search"));
  if ((ACCOUNT.test(first) && !isChapter) || ACTION.test(url)) return "account";
  if (isCopy(parts)) return "copy";
  // After a hash route, a query mostly names a heading of the page.
  if (/#.*\?/.test(url) && stems.has(stem.replace(/\/#$/, ""))) return "copy";
  if (own.some((key) => FILTER_KEY.test(key))) return "filter";
  if (CALENDAR.test(first) || own.some((key) => DATE_KEY.test(key)) || (DATE_PATH.test(stem) && own.length === 0))
    return "calendar";
  const isPaged = /\d/.test(paging) || own.length < keys.length;
  if (
    isPaged ||
    (segments.length === 0 && own.length === 0) ||
    INDEX_PAGE.test(last) ||
    segments.slice(0, 2).some((segment) => LISTING.test(segment)) ||
    (own.length > 0 && own.every((key) => LISTING_KEY.test(key)))
  )
    return "listing";
  return STANDING.test(last) && (segments.length === 1 || /^(?:pages?|info|legal|about|static)$/i.test(first))
    ? "standing"
    : undefined;
}

function stepsOf({ stem }: Parts, role: Role | undefined, top: number, below: Map<string, number>): string[] {
  const segments = stem.split("/").slice(1);
  return segments.map((segment, index) => {
    const isLast = index === segments.length - 1;
    if (index < top) return escapeRegex(segment);
    if (/^\d+$/.test(segment)) return NUMBER;
    if (/^\d{4}-\d\d(?:-\d\d)?$/.test(segment)) return "[\\d-]+";
    if (INDEX_PAGE.test(segment)) return `${INDEX_PAGE.exec(segment)?.[0]}[^/?]*`;
    const isKeyword =
      index - top < 2 &&
      role !== undefined &&
      [LISTING, ACCOUNT, CALENDAR, STANDING, FORMAT].some((words) => words.test(segment));
    if (isKeyword || (isLast && ((role === "copy" && COPY.test(segment)) || /^(?:feeds?|rss|atom)$/.test(segment))))
      return escapeRegex(segment).replace(/\d+$/, NUMBER);
    const isFolder =
      (below.get(`/${segments.slice(0, index + 1).join("/")}`) ?? 0) >= 2 && wordCount(segment) <= MAX_FOLDER_WORDS;
    // A folder of tags or authors holds names, not more folders.
    return !isLast && isFolder && !LISTING.test(segments[index - 1] ?? "") ? escapeRegex(segment) : ANY;
  });
}

export const ownKeys = ({ keys }: Shape) => keys.filter((key) => !PAGING_KEY.test(key));

/** A book's index, which is all links however much text it has. */
export const isIndex = ({ steps }: Shape) => INDEX_PAGE.test(steps.at(-1) ?? "");

/** A manual has pages on cookies, tags, calendars and `delete`, so there a plain path's words suggest nothing. */
function roleInManual({ stem, extension, keys, paging }: Parts, role: Role | undefined, top: number): Role | undefined {
  const isRoot = stem.split("/").length <= top + 1;
  const name = stem.replace(/.*\//, "");
  if (keys.length > 0 || isRoot || /\d/.test(paging) || INDEX_PAGE.test(name) || name === "search") return role;
  // Only a file's name is sure to do nothing when it is asked for.
  if (role === "account" || role === "calendar") return /^\.x?html?$/i.test(extension) ? undefined : role;
  return role === "listing" || role === "standing" ? undefined : role;
}

/** `folder` is the path that all of them start with, such as `/` or `/docs/`. */
export function groupUrls(urls: readonly string[], folder: string, isManual = false): UrlGroup[] {
  const top = folder.split("/").length - 2;
  const all = urls.map(partsOf);
  const stems = new Set(all.filter(({ keys }) => keys.length === 0).map(({ stem }) => stem));
  const tops = new Map<string, number>();
  for (const name of [...stems].map((stem) => stem.split("/")[1 + top] ?? ""))
    tops.set(name, (tops.get(name) ?? 0) + 1);
  const isCopy = copyTest(all, top);
  const roles = all.map((parts) => {
    const role = roleOf(parts, top, stems, tops, isCopy);
    return isManual ? roleInManual(parts, role, top) : role;
  });
  const below = new Map<string, number>();
  for (const stem of new Set(
    all.filter((_, index) => roles[index] !== "file" && roles[index] !== "copy").map((parts) => parts.stem),
  )) {
    for (const { index } of stem.matchAll(/\//g))
      below.set(stem.slice(0, index), (below.get(stem.slice(0, index)) ?? 0) + 1);
  }
  const paged = new Set(
    all
      .filter(({ paging, keys }) => /\d/.test(paging) || keys.some((key) => PAGING_KEY.test(key)))
      .map(({ stem }) => stem),
  );
  // A script's name is the same for all the pages that its query picks.
  const queried = new Map<string, number>();
  for (const { stem, keys } of all)
    if (keys.some((key) => !PAGING_KEY.test(key))) queried.set(stem, (queried.get(stem) ?? 0) + 1);
  const groups = new Map<string, UrlGroup>();
  for (const [index, parts] of all.entries()) {
    const { url, stem, extension, paging, keys } = parts;
    const [role, name] = [roles[index], stem.split("/").at(-1) ?? ""];
    const steps = stepsOf(parts, role, top, below);
    if (extension !== "" && (queried.get(stem) ?? 0) > 1 && keys.length > 0)
      steps[steps.length - 1] = escapeRegex(name);
    const isHub = below.has(stem) || (paged.has(stem) && wordCount(name) <= MAX_SHORT_WORDS);
    const form = isHub ? "hub" : wordCount(name) > MAX_SHORT_WORDS || /^\d+$/.test(name) ? "long" : "short";
    const shape: Shape = {
      steps,
      extension: escapeRegex(extension),
      suffix: escapeRegex(paging.replace(/\/$/, "")).replace(/\d+/, NUMBER),
      keys,
      role,
      form,
    };
    const key = JSON.stringify(shape);
    if (!groups.get(key)?.urls.push(url)) groups.set(key, { ...shape, urls: [url] });
  }
  return [...groups.values()];
}

export function queryPattern(keys: readonly string[]): string {
  return keys.length === 0
    ? ""
    : `\\?${keys.map((key) => `${escapeRegex(key)}${PAGING_KEY.test(key) ? "=\\d+" : "[^&]*"}`).join("&")}`;
}

export const stemPattern = ({ steps, extension }: Pick<Shape, "steps" | "extension">) =>
  steps.map((step) => `/${step}`).join("") + extension;

/** For the part of a URL after its host. */
export const patternOf = (shape: Shape) =>
  `${stemPattern(shape)}${shape.suffix}${/\\\.\w+$/.test(shape.extension + shape.suffix) ? "" : "/?"}${queryPattern(shape.keys)}`;
