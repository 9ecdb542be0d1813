// The patterns for a site's listings, with all of their pages.
import { escapeRegex } from "../../crawl/advice.ts";
import { ANY_NUMBER, isLiteralSegment, patternOf, queryPattern, stemPattern, type UrlShape } from "../urls/shape.ts";
import { isPagingKey, ownKeys } from "../urls/url-parts.ts";
import { generalised } from "./generalise.ts";
import { distinctSorted, oneOf, optional } from "./patterns.ts";

/** The ways in which a site numbers the pages of its listings. */
interface SitePaging {
  /** Regexes such as `/page/\d+`. */
  inPath: string[];
  /** Query keys such as `page`. */
  keys: string[];
}

/** Any listing may have more pages than the sample has seen, numbered as the others' are. */
function withAnyPage(shape: UrlShape, paging: SitePaging): string {
  const pageInPath = shape.extension ? "" : `${optional(paging.inPath)}/?`;
  const separator = shape.keys.length > 0 ? "&" : "\\?";
  const pageParameter = `${separator}${oneOf(paging.keys.map(escapeRegex))}=${ANY_NUMBER}`;
  const pageInQuery = paging.keys.length > 0 ? optional([pageParameter]) : "";
  return stemPattern(shape) + pageInPath + queryPattern(shape.keys) + pageInQuery;
}

export function listingPatterns(listings: readonly UrlShape[], folderDepth: number): string[] {
  const paging = {
    inPath: distinctSorted(listings.map((shape) => shape.paging).filter(Boolean)),
    keys: distinctSorted(listings.flatMap(({ keys }) => keys.filter(isPagingKey))),
  };
  const firstPages = listings.map((shape) => ({ ...shape, paging: "", keys: ownKeys(shape) }));
  // `/tag/…` and `/author/…` must keep their words, or their pattern would take every path of that depth.
  const isKnownByWord = ({ hint, segments }: UrlShape) =>
    hint === "listing" && segments.slice(folderDepth).some(isLiteralSegment);
  const others = firstPages.filter((shape) => !isKnownByWord(shape));
  const shapes = [...generalised(others, folderDepth), ...firstPages.filter(isKnownByWord)];
  // `withAnyPage` puts the page's number last in the query, so a listing that has it first needs its own pattern.
  const numberedFirst = listings.filter(({ keys }) => keys.length > 1 && isPagingKey(keys[0] ?? ""));
  return distinctSorted([...shapes.map((shape) => withAnyPage(shape, paging)), ...numberedFirst.map(patternOf)]);
}
