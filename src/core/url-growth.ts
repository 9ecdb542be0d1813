// Tells links that repeat their page's address and add to it, as those of a pile do: `/a/b/a/b/`, `?to=/in?to=/in`.
import { afterHost } from "./urls.ts";

/** `/`, `?` and `&`, however many times they have been escaped. */
const SEPARATOR = /[/?&]|%(?:25)*(?:2F|3F|26)/i;
const ESCAPED_AGAIN = /%(?:25)+/g;

/** The segments and parameters of a URL, with those of the URLs that it holds. */
export function piecesOf(url: string): string[] {
  const pieces = afterHost(url).split(SEPARATOR).filter(Boolean);
  return url.includes("%") ? pieces.map((piece) => piece.replace(ESCAPED_AGAIN, "%").replace(/%3D/gi, "=")) : pieces;
}

/** How many pieces repeat an earlier one. Numbers do not count, since dates repeat them. */
export function repeatsIn(pieces: readonly string[]): number {
  const words = pieces.filter((piece) => !/^\d+$/.test(piece));
  return words.length - new Set(words).size;
}

/** What a link that names only a file resolves against. */
function folderOf(url: string): string {
  const mark = url.indexOf("?");
  return url.slice(0, url.lastIndexOf("/", mark < 0 ? url.length : mark) + 1);
}

/** Gives a test for the links that are longer than the page's URL, and lie below its folder or hold all of it. */
export function growthTest(pageUrl: string): (link: string) => boolean {
  const folder = folderOf(pageUrl);
  const own = piecesOf(pageUrl);
  return (link) => {
    const isBelow = link.startsWith(folder);
    const hasQuery = link.includes("?");
    if (!hasQuery && !(isBelow && link.includes("/", folder.length))) return false;
    const pieces = piecesOf(link);
    return pieces.length > own.length && (isBelow || own.every((piece) => pieces.includes(piece)));
  };
}

/** The end of the URL that one of its page's links adds once more: `more/`, if `/a/more/` links to `/a/more/more/`. */
export function repeatedEnding(url: string, links: readonly string[]): string | undefined {
  const endings = links.flatMap((link) => (link.startsWith(url) ? link.slice(url.length) : []));
  return endings.find((ending) => ending.length > 1 && url.endsWith(ending));
}
