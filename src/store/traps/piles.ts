// Ends piles: pages that link to a longer address of themselves, through a relative link or a parameter.

import QuickLRU from "quick-lru";
import type { ItemValues } from "../../core/item.ts";
import { hashText } from "../../core/random.ts";
import { withoutRandomIds } from "../../core/session-ids.ts";
import { growthTest, piecesOf, repeatedEnding, repeatsIn } from "../../core/url-growth.ts";
import type { FoundLink } from "../frontier.ts";
import { Novelty } from "./novelty.ts";
import { refusing } from "./refusal.ts";

const REMEMBERED_PAGES = 2000;
/** One shorter twin is common on real sites: `/docs/` and `/docs/latest/` may have one index and different pages. */
const MIN_SHORTER_TWINS = 2;
/** For pages that show their own address or a counter, and so never have the same text. */
const MAX_IDLE_REPEATS = 4;

export interface PiledPage {
  url: string;
  foundOn: string | null;
  textPrint: string;
  item: ItemValues | undefined;
  /** Their keys are without the session ids that are known to be such. */
  links: readonly FoundLink[];
}

/** It remembers only what this process has recorded. A process that knows less lets a pile grow a little higher. */
export class Piles {
  /** By a text's print, the first address that had it for each number of pieces. */
  readonly #twins = new QuickLRU<string, Map<number, string>>({ maxSize: REMEMBERED_PAGES });
  /** The pages that have a shorter twin. */
  readonly #copies = new QuickLRU<string, true>({ maxSize: REMEMBERED_PAGES });
  /** By an item's title and length, the id of the first URL that had them. */
  readonly #firstUrls = new QuickLRU<string, number>({ maxSize: REMEMBERED_PAGES });
  readonly #novelty = new Novelty();

  /** The page's links, with those that would make a pile higher refused. */
  cut(page: PiledPage): readonly FoundLink[] {
    const why = this.#whyPiled(page);
    return why === undefined ? page.links : refusing(page.links, growsFrom(page.url), why);
  }

  /** The id of the URL whose item this one may repeat, if its own address repeats itself or is about to. */
  likelyOriginal(
    urlId: number,
    url: string,
    { title, content }: ItemValues,
    links: readonly FoundLink[],
  ): number | undefined {
    const look = `${title} ${content?.length}`;
    const first = this.#firstUrls.get(look);
    if (first === undefined) this.#firstUrls.set(look, urlId);
    if (first === undefined || first === urlId) return undefined;
    const linked = links.map((link) => link.url);
    return repeatsIn(piecesOf(url)) > 0 || repeatedEnding(url, linked) !== undefined ? first : undefined;
  }

  #whyPiled(page: PiledPage): string | undefined {
    const { url, foundOn, textPrint } = page;
    const pieces = piecesOf(url);
    const repeats = repeatsIn(pieces);
    const twins = this.#twins.get(textPrint) ?? new Map<number, string>();
    if (!twins.has(pieces.length)) this.#twins.set(textPrint, twins.set(pieces.length, url));
    const shorter = [...twins].filter(([size]) => size < pieces.length).map(([, twin]) => twin);
    if (shorter.length > 0) this.#copies.set(url, true);
    if (shorter.length === 0 && repeats === 0) return undefined;
    if (this.#novelty.hasNew(marksOf(page, pieces))) return undefined;
    // Stubs in unrelated folders are twins too, but one does not lead to the next.
    const isOnPile = repeats > 0 || (foundOn !== null && this.#copies.get(foundOn));
    if (shorter.length >= MIN_SHORTER_TWINS && isOnPile)
      return `its address piles up: it adds to that of a page which only repeats ${shorter[0]}`;
    return repeats >= MAX_IDLE_REPEATS
      ? "its address piles up: it adds to one that repeats itself, and whose page had nothing new"
      : undefined;
  }
}

/** Gives a test for the links that add to the page's address, whatever session id each of them has. */
function growsFrom(pageUrl: string): (link: FoundLink) => boolean {
  const grows = growthTest(withoutRandomIds(pageUrl));
  return ({ url }) => grows(withoutRandomIds(url));
}

/** The page's text and links, without what only reflects its address. */
function* marksOf({ url, item, links }: PiledPage, ownPieces: readonly string[]): Generator<string> {
  // A page that shows its address has more words at each level, but no other ones.
  if (item) yield String(hashText([...new Set(`${item.title} ${item.content}`.match(/[\p{L}\p{N}]+/gu))].join(" ")));
  const grows = growsFrom(url);
  for (const link of links) {
    if (!link.route) continue;
    // Each level of a pile is linked only once, so nothing there can prove its session id to be one.
    const pieces = piecesOf(grows(link) ? withoutRandomIds(link.key) : link.key);
    yield pieces.filter((piece) => !ownPieces.includes(piece)).join("/");
  }
}
