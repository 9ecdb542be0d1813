// Whether something that a page declares is what the page is about. Sites also declare what they only advertise or list.
import type { Page } from "../../html/page.ts";
import { BLANK_PAGE_CHARS } from "../../html/visibility.ts";
import { textLength } from "../extractor.ts";
import { headlineOf, MAX_TITLE_CHARS } from "../metadata/headline.ts";
import { type Thing, textAt } from "../metadata/markup/thing.ts";
import { thingsOf } from "../metadata/markup/things.ts";
import { piecesOf } from "../words.ts";

/** The share of a name's words that a headline must have. It may add words of its own, such as a place. */
const MIN_SHARE_IN_HEADLINE = 0.6;
/** Among several things, or beside a story, the name and the headline must be nearly the same. */
const MIN_CLOSE_LIKENESS = 0.8;
const STORY = /Article$|^BlogPosting$/;

type Detail = (thing: Thing) => string | null | undefined;

interface Likeness {
  /** The share of the name's words that are in the headline. */
  inHeadline: number;
  /** The same, or the share of the headline's words that are in the name if that is lower. */
  mutual: number;
}

const wordSet = (text: string) => new Set(piecesOf(text.slice(0, MAX_TITLE_CHARS)));

function readHeadlineWords(page: Page): Set<string>[] {
  const { title, heading } = headlineOf(page);
  return [title, heading?.text ?? ""].map(wordSet);
}

export function likenessToHeadline(page: Page, name: string | undefined): Likeness {
  const words = [...wordSet(name ?? "")];
  const likeness = { inHeadline: 0, mutual: 0 };
  for (const headline of page.derive(readHeadlineWords)) {
    const shared = words.filter((word) => headline.has(word)).length;
    if (shared === 0) continue;
    likeness.inHeadline = Math.max(likeness.inHeadline, shared / words.length);
    likeness.mutual = Math.max(likeness.mutual, shared / Math.max(words.length, headline.size));
  }
  return likeness;
}

export const isHeadlined = (page: Page, name: string | undefined) =>
  likenessToHeadline(page, name).inHeadline >= MIN_SHARE_IN_HEADLINE;

/** An application's shell has the site's title whatever it is about to show. */
const isBlank = (page: Page) => !headlineOf(page).heading && textLength(page.blocks) < BLANK_PAGE_CHARS;

/**
 * The thing that the page's headline names. Each of `details` tells things of one name apart, such as the dates of a tour. The
 * same thing is often declared twice, but several that differ are a list.
 */
export function subjectAmong(page: Page, things: readonly Thing[], details: readonly Detail[]): Thing | undefined {
  if (things.length === 0) return undefined;
  const named = things.map((thing) => ({ thing, name: textAt(thing, "title", "name") }));
  const isAlone = new Set(named.map(({ name }) => name)).size === 1 && thingsOf(page, STORY).length === 0;
  const fits = (name: string | undefined) =>
    isAlone ? isHeadlined(page, name) || isBlank(page) : likenessToHeadline(page, name).mutual >= MIN_CLOSE_LIKENESS;
  const fitting = named.filter(({ name }) => name !== undefined && fits(name)).map(({ thing }) => thing);
  const differ = (detailOf: Detail) => new Set(fitting.flatMap((thing) => detailOf(thing) ?? [])).size > 1;
  return details.some(differ) ? undefined : fitting[0];
}
