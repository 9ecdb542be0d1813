// What a URL's spelling suggests of its page, before anything is fetched.
import { tally } from "../../selectors/counting.ts";
import { hasPageNumber, isArticleName, ownKeys, type UrlParts } from "./url-parts.ts";
import {
  ACCOUNT_WORD,
  ACTION_URL,
  BOOK_INDEX_WORD,
  CALENDAR_WORD,
  CHAPTER_WORD,
  COPY_WORD,
  DATE_KEY,
  DATE_PATH,
  FILE_URL,
  FILTER_KEY,
  FORMAT_WORD,
  LISTING_KEY,
  LISTING_WORD,
  SEGMENTS_WITH_KEYWORDS,
  STANDING_FOLDER_WORD,
  STANDING_WORD,
  SURE_COPY_WORD,
} from "./words.ts";

/** A URL with one of the first four is never fetched. A sampled page can overrule the other three. */
export type UrlHint = "file" | "account" | "copy" | "filter" | "calendar" | "listing" | "standing";

/** A folder such as `/admin/` with more pages than this is a chapter of a manual. */
const MAX_ACCOUNT_PAGES = 3;

/** What a site's other URLs show, which some hints depend on. */
interface Neighbours {
  stems: ReadonlySet<string>;
  /** The stems that are linked without a query. */
  plainStems: ReadonlySet<string>;
  /** For each first segment, how many of the plain stems start with it. */
  pagesInSection: ReadonlyMap<string, number>;
  /** The endings that were seen to name another format of a page, as `endingOf` gives them. */
  formatEndings: ReadonlySet<string>;
  /** The same for first segments, as in `/amp/story`. */
  formatPrefixes: ReadonlySet<string>;
}

/** The first rule that applies gives the hint. Most articles' URLs have none. */
const HINT_RULES: { when(parts: UrlParts, neighbours: Neighbours): boolean; hint: UrlHint }[] = [
  { when: namesFile, hint: "file" },
  { when: namesAccountPage, hint: "account" },
  { when: namesAction, hint: "account" },
  { when: namesCopy, hint: "copy" },
  { when: namesHeadingOfHashRoute, hint: "copy" },
  { when: hasFilterKey, hint: "filter" },
  { when: namesDate, hint: "calendar" },
  { when: hasPageNumber, hint: "listing" },
  { when: namesListing, hint: "listing" },
  { when: namesStandingPage, hint: "standing" },
];

const sectionOf = ({ inFolder }: UrlParts) => inFolder[0] ?? "";
const nameInFolder = ({ inFolder }: UrlParts) => inFolder.at(-1) ?? "";
/** The last segment with its depth, so that `/news/1/print` says nothing of `/cli/print`. */
const endingOf = ({ segments, name }: UrlParts) => `${segments.length} ${name}`;
const prefixOf = (parts: UrlParts) => (parts.inFolder.length > 1 ? sectionOf(parts) : "");

function namesFile({ url }: UrlParts): boolean {
  return FILE_URL.test(url.replace(/\?.*/s, ""));
}

function namesAccountPage(parts: UrlParts, { pagesInSection }: Neighbours): boolean {
  const section = sectionOf(parts);
  const hasManyPages = (pagesInSection.get(section) ?? 0) > MAX_ACCOUNT_PAGES;
  const isStaticPage = parts.extension === ".html" && section !== "search";
  const isChapter = CHAPTER_WORD.test(section) && (hasManyPages || isStaticPage);
  return ACCOUNT_WORD.test(section) && !isChapter;
}

function namesAction({ url }: UrlParts): boolean {
  return ACTION_URL.test(url);
}

/** Such as `/the-new-bridge/print`, where `/the-new-bridge` is known too. */
function endsAsCopy(parts: UrlParts, stems: Neighbours["stems"]): boolean {
  const name = nameInFolder(parts);
  const followsArticle = isArticleName(parts.inFolder.at(-2) ?? "");
  const original = parts.stem.slice(0, -name.length - 1);
  return COPY_WORD.test(name) && (followsArticle || SURE_COPY_WORD.test(name)) && stems.has(original);
}

/** Such as `/story/print`, `/amp/story` and `/story?amp=1`. */
function namesCopy(parts: UrlParts, { stems, formatEndings, formatPrefixes }: Neighbours): boolean {
  const namesFormat = formatEndings.has(endingOf(parts)) || formatPrefixes.has(prefixOf(parts));
  return namesFormat || endsAsCopy(parts, stems) || parts.keys.includes("amp");
}

/** Such as `#/guide?id=setup`, where `#/guide` is known too. */
function namesHeadingOfHashRoute({ url, stem }: UrlParts, { plainStems }: Neighbours): boolean {
  return /#.*\?/.test(url) && plainStems.has(stem.replace(/\/#$/, ""));
}

function hasFilterKey(parts: UrlParts): boolean {
  return ownKeys(parts).some((key) => FILTER_KEY.test(key));
}

function namesDate(parts: UrlParts): boolean {
  const keys = ownKeys(parts);
  const isDateArchive = DATE_PATH.test(parts.stem) && keys.length === 0;
  return CALENDAR_WORD.test(sectionOf(parts)) || keys.some((key) => DATE_KEY.test(key)) || isDateArchive;
}

function namesListing(parts: UrlParts): boolean {
  const keys = ownKeys(parts);
  const isFirstPage = parts.inFolder.length === 0 && keys.length === 0;
  const hasListingWord = parts.inFolder.slice(0, SEGMENTS_WITH_KEYWORDS).some((word) => LISTING_WORD.test(word));
  const hasOnlyListingKeys = keys.length > 0 && keys.every((key) => LISTING_KEY.test(key));
  return isFirstPage || BOOK_INDEX_WORD.test(nameInFolder(parts)) || hasListingWord || hasOnlyListingKeys;
}

/** A standing page is about the site itself, such as `/about` or `/legal/privacy`. */
function namesStandingPage(parts: UrlParts): boolean {
  const isNearTop = parts.inFolder.length === 1 || STANDING_FOLDER_WORD.test(sectionOf(parts));
  return isNearTop && STANDING_WORD.test(nameInFolder(parts));
}

function neighboursAmong(all: readonly UrlParts[]): Neighbours {
  const stems = new Set(all.map(({ stem }) => stem));
  const plain = new Map(all.filter(({ keys }) => keys.length === 0).map((parts) => [parts.stem, parts]));
  const endsInFormat = (parts: UrlParts) => FORMAT_WORD.test(parts.name) && endsAsCopy(parts, stems);
  const startsWithFormat = (parts: UrlParts) =>
    FORMAT_WORD.test(prefixOf(parts)) && stems.has(parts.stem.replace(`/${prefixOf(parts)}/`, "/"));
  return {
    stems,
    plainStems: new Set(plain.keys()),
    pagesInSection: tally([...plain.values()].map(sectionOf)),
    formatEndings: new Set(all.filter(endsInFormat).map(endingOf)),
    formatPrefixes: new Set(all.filter(startsWithFormat).map(prefixOf)),
  };
}

/** A manual has pages on cookies, tags, calendars and `delete`, so there the words of a plain path suggest nothing. */
function isTopicOfManual(parts: UrlParts, hint: UrlHint): boolean {
  const { inFolder, name, extension, keys } = parts;
  const isPlainPath = keys.length === 0 && inFolder.length > 0 && !hasPageNumber(parts);
  if (!isPlainPath || BOOK_INDEX_WORD.test(name) || name === "search") return false;
  // Only a static file is sure to do nothing when it is asked for.
  if (hint === "account" || hint === "calendar") return /^\.x?html?$/i.test(extension);
  return hint === "listing" || hint === "standing";
}

/** The hint of each of a site's URLs, in their order. */
export function hintsFor(all: readonly UrlParts[], isManual: boolean): (UrlHint | undefined)[] {
  const neighbours = neighboursAmong(all);
  return all.map((parts) => {
    const hint = HINT_RULES.find(({ when }) => when(parts, neighbours))?.hint;
    return hint && isManual && isTopicOfManual(parts, hint) ? undefined : hint;
  });
}
