// What the words say: those of a block's text, those of the class names around it, and those that tell the page's type.
import { type Lexicon, scoreBags } from "./bags.ts";
import { addCueFeatures } from "./cue-features.ts";
import { RowWriter } from "./row-writer.ts";
import { COLUMNS, firstGroup, LEVELS, type PageView, runningSums, sumBetween, WIDTH, widerRegion } from "./view.ts";

export const PAGE_TYPES = ["article", "forum", "product", "collection", "listing", "documentation", "service"] as const;

export type PageType = (typeof PAGE_TYPES)[number];

export interface Lexicons {
  text: Lexicon;
  names: Lexicon;
  cues: Lexicon;
  /** In the order of `PAGE_TYPES`. */
  types: Lexicon[];
}

/** Each region's score together with those of all the regions around it. */
export function inheritedScores({ parents, narrowness }: PageView["regions"], own: Float32Array): Float32Array {
  const scores = new Float32Array(own.length);
  for (let region = 0; region < own.length; region++) {
    scores[region] =
      (scores[parents[region] as number] ?? 0) + (own[region] as number) * (narrowness[region] as number);
  }
  return scores;
}

function typeScore({ outline }: PageView, lexicon: Lexicon): number {
  return scoreBags(outline, lexicon).reduce((sum, score) => sum + score, 0);
}

export function addLexicalFeatures(view: PageView, lexicons: Lexicons): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.lexical);
  const { count, regions, regionOf, sizes } = view;
  const text = scoreBags(view.text, lexicons.text);
  const own = scoreBags(regions.names, lexicons.names);
  const inherited = inheritedScores(regions, own);
  const lowest = new Float32Array(own.length);
  const highest = new Float32Array(own.length);
  for (const [region, parent] of regions.parents.entries()) {
    lowest[region] = Math.min(lowest[parent] ?? 0, (own[region] as number) * (regions.narrowness[region] as number));
    highest[region] = Math.max(highest[parent] ?? 0, own[region] as number);
  }
  const textSums = runningSums(count, (row) => text[row] as number);
  const types = lexicons.types.map((lexicon) => typeScore(view, lexicon));
  const namesAt = (row: number) => inherited[regionOf[row] ?? -1] ?? 0;
  for (let row = 0; row < count; row++) {
    const region = regionOf[row] as number;
    out.startRow(row);
    out.add(text[row] as number);
    out.add((text[row] as number) / Math.sqrt((sizes[row] as number) || 1));
    out.add(text[row - 1] ?? 0);
    out.add(text[row + 1] ?? 0);
    out.add(text[view.headings[row] as number] ?? 0);
    out.add(namesAt(row));
    out.add(namesAt(row - 1));
    out.add(namesAt(row + 1));
    out.add(lowest[region] as number);
    out.add(highest[region] as number);
    for (
      let level = 0, around = firstGroup(view, row);
      level < LEVELS;
      level++, around = widerRegion(regions, around)
    ) {
      const start = regions.starts[around] ?? 0;
      const end = regions.ends[around] ?? 0;
      out.add(namesAt(row) - (inherited[around] ?? 0));
      out.share(sumBetween(textSums, start, end), end - start);
    }
    for (const score of types) out.add(score);
    out.endRow();
  }
  addCueFeatures(view, lexicons.cues, text);
}

/** The likeliest type of a page whose lexical features are filled in. */
export function pageTypeOf({ values }: PageView): PageType {
  const scores = values.subarray(COLUMNS.lexical[1] - PAGE_TYPES.length, COLUMNS.lexical[1]);
  return PAGE_TYPES[scores.indexOf(Math.max(...scores))] ?? "article";
}
