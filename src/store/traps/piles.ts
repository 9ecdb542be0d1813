// Ends piles: pages that link to a longer address of themselves, through a relative link or a parameter.
// A page's twins are the pages with the same text. An address's length is counted in pieces: segments and parameters.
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
/** A page that shows its own address or a counter has no twins. Its pile ends when so many pieces are repeats. */
const MAX_IDLE_REPEATS = 4;

export interface PiledPage {
  url: string;
  foundOn: string | null;
  /** A hash of the page's text. */
  textPrint: string;
  /** Its item, or its rows. */
  items: readonly ItemValues[];
  /** The sure and the proven session ids have been taken out of their keys. */
  links: readonly FoundLink[];
}

/** Nothing here is stored. A process that has seen fewer of a pile's pages lets it grow a little higher. */
export class Piles {
  /** For each text's hash, the first address of each length that had the text. */
  readonly #twins = new QuickLRU<string, Map<number, string>>({ maxSize: REMEMBERED_PAGES });
  /** The pages that have a shorter twin. */
  readonly #copies = new QuickLRU<string, true>({ maxSize: REMEMBERED_PAGES });
  /** For each title and length of text, the id of the first URL whose item had them. */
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
    const titleAndLength = `${title} ${content?.length}`;
    const firstId = this.#firstUrls.get(titleAndLength);
    if (firstId === undefined) this.#firstUrls.set(titleAndLength, urlId);
    if (firstId === undefined || firstId === urlId) return undefined;
    const linkedUrls = links.map((link) => link.url);
    const mayBeOnPile = repeatsIn(piecesOf(url)) > 0 || repeatedEnding(url, linkedUrls) !== undefined;
    return mayBeOnPile ? firstId : undefined;
  }

  /** Remembers the page, and returns its twins that have shorter addresses. */
  #shorterTwins({ url, textPrint }: PiledPage, length: number): string[] {
    const twins = this.#twins.get(textPrint) ?? new Map<number, string>();
    if (!twins.has(length)) this.#twins.set(textPrint, twins.set(length, url));
    const shorter = [...twins].filter(([twinLength]) => twinLength < length).map(([, twin]) => twin);
    if (shorter.length > 0) this.#copies.set(url, true);
    return shorter;
  }

  #whyPiled(page: PiledPage): string | undefined {
    const { url, foundOn } = page;
    const pieces = piecesOf(url);
    const repeats = repeatsIn(pieces);
    const shorterTwins = this.#shorterTwins(page, pieces.length);
    const isSuspicious = shorterTwins.length > 0 || repeats > 0;
    if (!isSuspicious || this.#novelty.hasNew(marksOf(page, pieces))) return undefined;
    // Stubs in unrelated folders are twins too, but one does not lead to the next.
    const isOnPile = repeats > 0 || (foundOn !== null && this.#copies.get(foundOn));
    if (isOnPile && shorterTwins.length >= MIN_SHORTER_TWINS) {
      return `its address piles up: it adds to that of a page which only repeats ${shorterTwins[0]}`;
    }
    if (repeats < MAX_IDLE_REPEATS) return undefined;
    return "its address piles up: it adds to one that repeats itself, and whose page had nothing new";
  }
}

/** Gives a test for the links that add to the page's address, whatever session id each of them has. */
function growsFrom(pageUrl: string): (link: FoundLink) => boolean {
  const grows = growthTest(withoutRandomIds(pageUrl));
  return ({ url }) => grows(withoutRandomIds(url));
}

/** A page that shows its address has more words at each level of a pile, but no other words. */
function vocabularyPrint({ title, content, metadata }: ItemValues): string {
  // A callback's fields are in the metadata.
  const fields = metadata._callback === undefined ? "" : JSON.stringify(metadata);
  const words = new Set(`${title} ${content} ${fields}`.match(/[\p{L}\p{N}]+/gu));
  return String(hashText([...words].join(" ")));
}

/** What a page gives, for telling whether any of it is new: its text and links, without what only reflects its address. */
function* marksOf({ url, items, links }: PiledPage, ownPieces: readonly string[]): Generator<string> {
  for (const item of items) yield vocabularyPrint(item);
  const grows = growsFrom(url);
  for (const link of links) {
    if (!link.route) continue;
    // Each level of a pile is linked only once, so nothing there can prove its session id to be one.
    const pieces = piecesOf(grows(link) ? withoutRandomIds(link.key) : link.key);
    yield pieces.filter((piece) => !ownPieces.includes(piece)).join("/");
  }
}
