// The shape that a group's URLs share, and the regex that matches it.
import { escapeRegex } from "../../crawl/advice.ts";
import type { UrlHint } from "./hints.ts";
import { isPagingKey } from "./url-parts.ts";
import { BOOK_INDEX_WORD } from "./words.ts";

export const ANY_SEGMENT = "[^/?]+";
export const ANY_NUMBER = "\\d+";

/**
 * A `hub` has pages below it or numbered pages, as `/sport/` has. Other URLs go by their last segment, which is `long`
 * if it is a number or three words or more, as most articles' are, and otherwise `short`.
 */
export type UrlForm = "hub" | "short" | "long";

export interface UrlShape {
  /** A regex for each segment of the path, before any paging. */
  segments: string[];
  /** A regex such as `\.html`, or empty. */
  extension: string;
  /** A regex for `/page/2` or `/index.html`, or empty. */
  paging: string;
  /** The query's keys, in their order. */
  keys: string[];
  hint: UrlHint | undefined;
  form: UrlForm;
}

/** Whether a segment's regex matches one fixed word, and not any segment or any number. */
export const isLiteralSegment = (segment: string | undefined) => segment !== undefined && !/\\d|\[/.test(segment);

/** A book's index is a listing, however much text it has. */
export const isBookIndex = ({ segments }: UrlShape) => BOOK_INDEX_WORD.test(segments.at(-1) ?? "");

/** The regex for the path's last extension, such as `\.html`, even if that is a part of its paging. Or empty. */
export const finalExtension = ({ extension, paging }: UrlShape) => /\\\.\w+$/.exec(extension + paging)?.[0] ?? "";

export function queryPattern(keys: readonly string[]): string {
  const parameters = keys.map((key) => escapeRegex(key) + (isPagingKey(key) ? `=${ANY_NUMBER}` : "[^&]*"));
  return keys.length === 0 ? "" : `\\?${parameters.join("&")}`;
}

/** For the path without its paging and its final slash. */
export const stemPattern = ({ segments, extension }: UrlShape) =>
  segments.map((segment) => `/${segment}`).join("") + extension;

/** For all that follows a URL's host. */
export function patternOf(shape: UrlShape): string {
  const finalSlash = finalExtension(shape) === "" ? "/?" : "";
  return stemPattern(shape) + shape.paging + finalSlash + queryPattern(shape.keys);
}
