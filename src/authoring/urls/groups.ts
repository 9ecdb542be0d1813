// Sorts a site's URLs into groups of one shape, from their spelling alone.
// `/sport/2025/the-cup-is-won` and `/sport/2024/a-new-coach` fall together, as `/sport/\d+/[^/?]+`.
import { escapeRegex } from "../../crawl/advice.ts";
import { tally } from "../../selectors/counting.ts";
import { hintsFor, type UrlHint } from "./hints.ts";
import { ANY_NUMBER, ANY_SEGMENT, type UrlForm, type UrlShape } from "./shape.ts";
import {
  depthOfFolder,
  hasPageNumber,
  isArticleName,
  isNumber,
  isShortName,
  ownKeys,
  partsOf,
  type UrlParts,
  wordCount,
} from "./url-parts.ts";
import {
  ACCOUNT_WORD,
  BOOK_INDEX_WORD,
  CALENDAR_WORD,
  COPY_WORD,
  FEED_WORD,
  FORMAT_WORD,
  LISTING_WORD,
  SEGMENTS_WITH_KEYWORDS,
  STANDING_WORD,
} from "./words.ts";

export interface UrlGroup extends UrlShape {
  urls: string[];
}

const MIN_PAGES_IN_FOLDER = 2;
const MAX_FOLDER_WORDS = 3;
const MONTH_OR_DAY = /^\d{4}-\d\d(?:-\d\d)?$/;
const KEYWORDS = [LISTING_WORD, ACCOUNT_WORD, CALENDAR_WORD, STANDING_WORD, FORMAT_WORD];

interface HintedUrl extends UrlParts {
  hint: UrlHint | undefined;
}

/** What all of a site's URLs show of its paths. */
interface PathTree {
  /** How many segments the crawl's own folder has. */
  folderDepth: number;
  /** For each path, how many pages lie below it. Files and copies are no pages. */
  pagesBelow: ReadonlyMap<string, number>;
  /** The stems that have numbered pages. */
  pagedStems: ReadonlySet<string>;
  /** For each stem, how many of its URLs have a query that is more than a page's number. */
  queriesOfStem: ReadonlyMap<string, number>;
}

/** For `/a/b/c`, these are the root, `/a` and `/a/b`. */
const pathsAbove = (stem: string) => [...stem.matchAll(/\//g)].map(({ index }) => stem.slice(0, index));

function treeOf(all: readonly HintedUrl[], folderDepth: number): PathTree {
  const stemsOf = (urls: HintedUrl[]) => urls.map(({ stem }) => stem);
  const pageStems = new Set(stemsOf(all.filter(({ hint }) => hint !== "file" && hint !== "copy")));
  return {
    folderDepth,
    pagesBelow: tally([...pageStems].flatMap(pathsAbove)),
    pagedStems: new Set(stemsOf(all.filter(hasPageNumber))),
    queriesOfStem: tally(stemsOf(all.filter((url) => ownKeys(url).length > 0))),
  };
}

/** Whether the segment may be what gave the URL its hint. It then stays in the shape, to keep the group apart. */
function isKeyword({ segments, hint }: HintedUrl, index: number, { folderDepth }: PathTree): boolean {
  const segment = segments[index] as string;
  const isNearTop = index - folderDepth < SEGMENTS_WITH_KEYWORDS;
  if (isNearTop && hint !== undefined && KEYWORDS.some((words) => words.test(segment))) return true;
  const isLast = index === segments.length - 1;
  return isLast && (FEED_WORD.test(segment) || (hint === "copy" && COPY_WORD.test(segment)));
}

/** Such as `sport`, which many URLs share. */
function isFolderName({ segments }: HintedUrl, index: number, { pagesBelow }: PathTree): boolean {
  const isLast = index === segments.length - 1;
  // What follows `tags` or `authors` is one name of many, although it may have pages below it.
  const isTagOrAuthor = LISTING_WORD.test(segments[index - 1] ?? "");
  if (isLast || isTagOrAuthor) return false;
  const pages = pagesBelow.get(`/${segments.slice(0, index + 1).join("/")}`) ?? 0;
  return pages >= MIN_PAGES_IN_FOLDER && wordCount(segments[index] as string) <= MAX_FOLDER_WORDS;
}

/** Such as `article` in `/article.php?id=7`, which is the same for all the pages that its query picks. */
function isScriptName({ segments, stem, extension, keys }: HintedUrl, index: number, tree: PathTree): boolean {
  const isLast = index === segments.length - 1;
  return isLast && extension !== "" && keys.length > 0 && (tree.queriesOfStem.get(stem) ?? 0) > 1;
}

/** The regex for one segment: the segment itself if it says what the page is, and otherwise one for all like it. */
function segmentPattern(url: HintedUrl, index: number, tree: PathTree): string {
  const segment = url.segments[index] as string;
  if (index < tree.folderDepth || isScriptName(url, index, tree)) return escapeRegex(segment);
  if (isNumber(segment)) return ANY_NUMBER;
  if (MONTH_OR_DAY.test(segment)) return "[\\d-]+";
  const bookIndex = BOOK_INDEX_WORD.exec(segment)?.[0];
  if (bookIndex) return `${bookIndex}[^/?]*`;
  if (isKeyword(url, index, tree)) return escapeRegex(segment).replace(/\d+$/, ANY_NUMBER);
  return isFolderName(url, index, tree) ? escapeRegex(segment) : ANY_SEGMENT;
}

function formOf({ stem, name }: HintedUrl, { pagesBelow, pagedStems }: PathTree): UrlForm {
  // An article may have numbered pages too, but then it has a long name.
  if (pagesBelow.has(stem) || (pagedStems.has(stem) && isShortName(name))) return "hub";
  return isArticleName(name) ? "long" : "short";
}

function shapeOf(url: HintedUrl, tree: PathTree): UrlShape {
  return {
    segments: url.segments.map((_, index) => segmentPattern(url, index, tree)),
    extension: escapeRegex(url.extension),
    paging: escapeRegex(url.paging.replace(/\/$/, "")).replace(/\d+/, ANY_NUMBER),
    keys: url.keys,
    hint: url.hint,
    form: formOf(url, tree),
  };
}

/** `folder` is the path that all of the URLs start with, such as `/` or `/docs/`. */
export function groupUrls(urls: readonly string[], folder: string, isManual = false): UrlGroup[] {
  const folderDepth = depthOfFolder(folder);
  const parts = urls.map((url) => partsOf(url, folderDepth));
  const hints = hintsFor(parts, isManual);
  const all = parts.map((own, index) => ({ ...own, hint: hints[index] }));
  const tree = treeOf(all, folderDepth);
  const groups = new Map<string, UrlGroup>();
  for (const hinted of all) {
    const shape = shapeOf(hinted, tree);
    const key = JSON.stringify(shape);
    const group = groups.get(key) ?? { ...shape, urls: [] };
    group.urls.push(hinted.url);
    groups.set(key, group);
  }
  return [...groups.values()];
}

export const largestFirst = <Group extends UrlGroup>(groups: readonly Group[]) =>
  groups.toSorted((a, b) => b.urls.length - a.urls.length);
