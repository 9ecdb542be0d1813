// Finds the text that a site repeats in the same place in its articles.
import { type Boilerplate, EDGE_BLOCKS, placesOf, withoutBoilerplate } from "../../extract/site-boilerplate.ts";
import { essence, wordsOf } from "../../extract/words.ts";
import type { Block } from "../../html/block.ts";
import { classesOf, collapse, parentElement } from "../../html/tree.ts";

export const MIN_BOILERPLATE_PAGES = 5;
const MIN_REPEATS = 4;
/** In an ordinary paragraph, text must be on this share of the pages. In markup that holds nothing else, less will do. */
const PLAIN_SHARE = 0.4;
const OWN_MARKUP_SHARE = 0.2;
const MANUAL_SHARE = 0.7;
const SAME_PLACE_SHARE = 0.8;
/** Shorter texts are mostly labels, which belong to what follows them. */
const MIN_WORDS = 5;
/** What leaves less than this of the usual article is its content, however often it is repeated. */
const MIN_KEPT_SHARE = 0.4;

type Article = readonly Block[];

export interface BoilerplateOptions {
  /** A manual repeats notes, labels and closing sections on purpose, so only what frames nearly every page counts. */
  isManual?: boolean;
}

interface Sighting {
  block: Block;
  start: boolean;
  end: boolean;
  /** The page's own blocks before it. */
  after: number;
  isLast: boolean;
  /** It is a heading, or stands right under one. */
  isHeaded: boolean;
}

function markupOf({ element }: Block): string {
  const step = (outer: typeof element | undefined) =>
    outer ? [outer.name, ...classesOf(outer).filter((name) => !/\d/.test(name))].join(".") : "";
  return `${step(parentElement(element))} ${step(element)}`;
}

function countsOf(keys: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

const shareOf = <T>(list: T[], test: (entry: T) => boolean) => list.filter(test).length / list.length;

function sightingsIn(articles: Article[], repeated: Set<string>): Map<string, Sighting[]> {
  const sightings = new Map<string, Sighting[]>();
  for (const blocks of articles) {
    const isRepeated = blocks.map(({ text }) => repeated.has(essence(text)));
    const [places, lastOwn] = [placesOf(isRepeated), isRepeated.lastIndexOf(false)];
    let after = 0;
    for (const [index, block] of blocks.entries()) {
      if (!isRepeated[index]) after++;
      else {
        const sighting = {
          block,
          ...(places[index] as { start: boolean; end: boolean }),
          after,
          isLast: index > lastOwn,
          isHeaded: block.kind === "heading" || blocks[index - 1]?.kind === "heading",
        };
        if (!sightings.get(essence(block.text))?.push(sighting)) sightings.set(essence(block.text), [sighting]);
      }
    }
  }
  return sightings;
}

function placeOf(
  sightings: Sighting[],
  pageShare: number,
  hasOwnMarkup: boolean,
): Boilerplate[number]["at"] | undefined {
  const [{ block, after }] = sightings as [Sighting];
  if (block.kind === "row" || block.kind === "code" || pageShare < (hasOwnMarkup ? OWN_MARKUP_SHARE : PLAIN_SHARE))
    return undefined;
  const mostly = (test: (sighting: Sighting) => boolean) => shareOf(sightings, test) >= SAME_PLACE_SHARE;
  if (block.kind === "heading" || wordsOf(block.text).length < MIN_WORDS || /:$/.test(block.text))
    return mostly(({ isLast }) => isLast) ? "end" : undefined;
  if (mostly(({ end }) => end)) return "end";
  if (mostly(({ start }) => start)) return "start";
  return hasOwnMarkup || (after > EDGE_BLOCKS && mostly((sighting) => sighting.after === after))
    ? "anywhere"
    : undefined;
}

function placeInManual(sightings: Sighting[], pageShare: number): Boilerplate[number]["at"] | undefined {
  const isContent = ({ block, isHeaded }: Sighting) => isHeaded || block.kind === "code" || block.text.endsWith(":");
  if (pageShare < MANUAL_SHARE || shareOf(sightings, isContent) > 0.5) return undefined;
  if (shareOf(sightings, ({ isLast }) => isLast) >= SAME_PLACE_SHARE) return "end";
  const isOpeningLink = ({ after, block }: Sighting) => after === 0 && block.linkChars > 0;
  return shareOf(sightings, isOpeningLink) >= SAME_PLACE_SHARE ? "start" : undefined;
}

const charsOf = (blocks: Article) => blocks.reduce((sum, { text }) => sum + text.length, 0);

/** Each article is its blocks, as extracted. Their order makes no difference. */
export function learnBoilerplate(given: readonly Article[], { isManual }: BoilerplateOptions = {}): Boilerplate {
  const byText = new Map(
    given.map((blocks) => [
      blocks.map(({ text }) => text).join("\n"),
      blocks.filter(({ text }) => essence(text) !== ""),
    ]),
  );
  const articles = [...byText.keys()].sort().map((text) => byText.get(text) as Article);
  if (articles.length < MIN_BOILERPLATE_PAGES) return [];
  const pagesWith = countsOf(articles.flatMap((blocks) => [...new Set(blocks.map(({ text }) => essence(text)))]));
  const repeated = new Set(
    [...pagesWith]
      .filter(([, pages]) => pages >= Math.max(MIN_REPEATS, articles.length * OWN_MARKUP_SHARE))
      .map(([text]) => text),
  );
  const ownUses = countsOf(
    articles
      .flat()
      .filter(({ text }) => !repeated.has(essence(text)))
      .map(markupOf),
  );
  const found = [...sightingsIn(articles, repeated)].flatMap(([text, sightings]) => {
    const { block } = sightings[0] as Sighting;
    const hasOwnMarkup =
      shareOf(sightings, (sighting) => !ownUses.has(markupOf(sighting.block))) >= SAME_PLACE_SHARE && !block.nesting;
    const pageShare = (pagesWith.get(text) ?? 0) / articles.length;
    const at = isManual ? placeInManual(sightings, pageShare) : placeOf(sightings, pageShare, hasOwnMarkup);
    return at ? { text: collapse(block.text), at } : [];
  });
  const keepsEnough =
    shareOf(articles, (blocks) => charsOf(withoutBoilerplate(blocks, found)) >= charsOf(blocks) * MIN_KEPT_SHARE) >=
    0.5;
  return keepsEnough ? found.sort((a, b) => (a.text < b.text ? -1 : 1)) : [];
}

/** On how many of the articles each entry takes something out. */
export function boilerplateHits(articles: readonly Article[], boilerplate: Boilerplate): number[] {
  const dropped = articles.map((blocks) => {
    const kept = new Set(withoutBoilerplate(blocks, boilerplate));
    return new Set(blocks.filter((block) => !kept.has(block)).map(({ text }) => essence(text)));
  });
  return boilerplate.map(({ text }) => dropped.filter((texts) => texts.has(essence(text))).length);
}

/** What both halves of the articles bear out, so that it is no accident of the sample. */
export function confirmedBoilerplate(articles: readonly Article[], options?: BoilerplateOptions): Boilerplate {
  const found = learnBoilerplate(articles, options);
  const halves = [0, 1].map((half) =>
    boilerplateHits(
      articles.filter((_, index) => index % 2 === half),
      found,
    ),
  );
  return found.filter((_, index) => halves.every((hits) => (hits[index] ?? 0) > 0));
}
