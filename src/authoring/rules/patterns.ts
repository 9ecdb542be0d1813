// Small parts of the patterns that rules are planned in. Such a pattern matches all that follows a URL's host.
import { afterHost } from "../urls/url-parts.ts";

/** The rest of a path, at any depth, with no query. */
export const ANY_PATH = "[^?]*";
/** Whatever comes before a path's ending, which may be nothing. */
export const ANY_START = `(/${ANY_PATH})?`;

export const oneOf = (options: readonly string[]) => (options.length > 1 ? `(${options.join("|")})` : options.join(""));

export const optional = (options: readonly string[]) => (options.length > 0 ? `(${options.join("|")})?` : "");

export const distinctSorted = (patterns: readonly string[]) => [...new Set(patterns)].sort();

/** Gives a test of whether one of the patterns matches a URL. */
export function matcherFor(patterns: readonly string[]): (url: string) => boolean {
  const regex = new RegExp(`^(?:${patterns.join("|")})$`);
  return (url) => patterns.length > 0 && regex.test(afterHost(url));
}
