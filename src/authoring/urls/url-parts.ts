// Takes a URL apart into the pieces by which URLs are compared.

const PAGE_EXTENSION = /\.(?:[sx]?html?|php|aspx?|jsp|cfm)$/i;
const PAGING_IN_PATH = /\/(?:(?:page|pagina|seite|strona|sida|sayfa)[-_/]?\d+|index[-_]?\d*(?=\.))(\.\w+)?\/?$/i;
const PAGING_KEY = /^(?:page|paged|pg|pagenum|pageno|seite|offset|start)$/i;
/** A word of two characters, in a script that takes nine for each when it is percent-encoded. */
const ENCODED_WORD_CHARS = 18;
/** A section's name has at most this many words. An article's name mostly has more. */
const MAX_SHORT_NAME_WORDS = 2;

/** The examples are for `/docs/guide/page/2?sort=new`, in a crawl that keeps under `/docs/`. */
export interface UrlParts {
  url: string;
  /** The path without its paging, its extension and its final slash: `/docs/guide`. */
  stem: string;
  /** The stem's segments: `docs` and `guide`. */
  segments: string[];
  /** The segments below the crawl's folder: `guide`. */
  inFolder: string[];
  /** The last segment, or empty for the site's root. */
  name: string;
  /** Such as `.html`, or empty. */
  extension: string;
  /** `/page/2`. It may also be `/index.html`, or empty. */
  paging: string;
  /** The query's keys, in their order: `sort`. */
  keys: string[];
}

/** The path, the query and the fragment. */
export const afterHost = (url: string) => url.replace(/^\w+:\/\/[^/]*/, "");

/** A query before a fragment stays, since there the fragment names the page. */
export const withoutQuery = (url: string) => url.replace(/\?[^#]*$/, "");

/** How many segments a path such as `/` or `/docs/` has. */
export const depthOfFolder = (path: string) => path.split("/").length - 2;

export const isPagingKey = (key: string) => PAGING_KEY.test(key);

/** The query's keys, other than those for a page's number. */
export const ownKeys = ({ keys }: { keys: readonly string[] }) => keys.filter((key) => !isPagingKey(key));

export const hasPageNumber = ({ paging, keys }: UrlParts) => /\d/.test(paging) || keys.some(isPagingKey);

export const isNumber = (segment: string) => /^\d+$/.test(segment);

export function wordCount(segment: string): number {
  const isEncoded = /%[0-9a-f]{2}/i.test(segment);
  return isEncoded ? segment.length / ENCODED_WORD_CHARS : segment.split(/[-_+.]+/).length;
}

export const isShortName = (segment: string) => wordCount(segment) <= MAX_SHORT_NAME_WORDS;

/** An article is mostly named by its id or by the words of its headline. */
export const isArticleName = (segment: string) => isNumber(segment) || !isShortName(segment);

export function partsOf(url: string, folderDepth: number): UrlParts {
  const [path = "", query = ""] = afterHost(url).split(/\?(.*)/s);
  const paging = PAGING_IN_PATH.exec(path)?.[0] ?? "";
  const beforePaging = path.slice(0, path.length - paging.length).replace(/\/$/, "");
  const extension = PAGE_EXTENSION.exec(beforePaging)?.[0] ?? "";
  const stem = beforePaging.slice(0, beforePaging.length - extension.length);
  const segments = stem.split("/").slice(1);
  const parameters = query.split("&").filter(Boolean);
  return {
    url,
    stem,
    segments,
    inFolder: segments.slice(folderDepth),
    name: segments.at(-1) ?? "",
    extension,
    paging,
    keys: parameters.map((parameter) => parameter.replace(/=.*/s, "")),
  };
}
