// What some pages still show. A stored value that has left its page has changed; one that is still there is being missed.
import type { Json } from "../../core/article.ts";
import type { Page } from "../../html/page.ts";
import { textPieces } from "../../html/tree.ts";
import { squeezed } from "../../selectors/likeness.ts";
import { printOf } from "./pairing.ts";

export type IsShown = (value: Json) => boolean;

/** For pages that are no longer at hand, of which nothing can be ruled out. */
export const MAY_BE_SHOWN: IsShown = () => true;

const digitsOf = (text: string) => text.replace(/\D/g, "").replace(/^0+|0+$/g, "");

/** Scripts do not count, since they may hold the rows of other pages. A number is known by its digits, however it is written. */
export function valuesShownOn(pages: readonly Page[]): IsShown {
  const pieces = pages.flatMap(({ document }) => textPieces(document));
  const links = pages.flatMap((page) => page.named("a").map(({ attribs }) => page.resolve(attribs.href ?? "")));
  const text = squeezed([...pieces, ...links].join(""));
  const numbers = new Set(pieces.flatMap((piece) => piece.match(/\d+(?:[.,]\d+)*/g) ?? []).map(digitsOf));
  return (value) => (typeof value === "number" ? numbers.has(digitsOf(String(value))) : text.includes(printOf(value)));
}
