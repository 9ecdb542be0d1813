// What the words say: those of a block's text, those of the class names around it, and those that tell the page's type.
import { scoreBags } from "./bags.ts";
import { ColumnWriter } from "./column-writer.ts";
import { differences, picked, summed, valueAt } from "./columns.ts";
import { addCueFeatures } from "./cue-features.ts";
import type { Lexicon } from "./lexicon.ts";
import { COLUMNS, type PageView, type RegionTable } from "./view.ts";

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
export function inheritedScores({ parents, narrowness }: RegionTable, own: Float32Array): Float32Array {
  const scores = new Float32Array(own.length);
  for (let region = 0; region < own.length; region++) {
    scores[region] =
      valueAt(scores, parents[region] as number, 0) + (own[region] as number) * (narrowness[region] as number);
  }
  return scores;
}

function typeScore({ outline }: PageView, lexicon: Lexicon): number {
  return scoreBags(outline, lexicon).reduce((sum, score) => sum + score, 0);
}

/** The lowest and the highest score among each region and those around it. */
function extremeScores({ parents, narrowness }: RegionTable, own: Float32Array) {
  const lowest = new Float32Array(own.length);
  const highest = new Float32Array(own.length);
  for (let region = 0; region < own.length; region++) {
    const parent = parents[region] as number;
    lowest[region] = Math.min(valueAt(lowest, parent, 0), (own[region] as number) * (narrowness[region] as number));
    highest[region] = Math.max(valueAt(highest, parent, 0), own[region] as number);
  }
  return { lowest, highest };
}

export function addLexicalFeatures(view: PageView, lexicons: Lexicons): void {
  const out = new ColumnWriter(view, COLUMNS.lexical);
  const { regions, regionOf, sizes, headings, groups, rowSums } = view;
  const text = scoreBags(view.text, lexicons.text);
  out.add(text);
  out.add(text.map((score, row) => score / Math.sqrt((sizes[row] as number) || 1)));
  out.addNeighbours(text, -1);
  out.addNeighbours(text, 1);
  out.addPicked(text, headings);

  const own = scoreBags(regions.names, lexicons.names);
  const inherited = inheritedScores(regions, own);
  const names = picked(inherited, regionOf);
  const { lowest, highest } = extremeScores(regions, own);
  out.add(names);
  out.addNeighbours(names, -1);
  out.addNeighbours(names, 1);
  out.addPicked(lowest, regionOf);
  out.addPicked(highest, regionOf);

  const textSums = summed(text);
  for (const group of groups) {
    out.add(differences(names, picked(inherited, group.regions)));
    out.addShares(textSums, rowSums, group);
  }
  for (const lexicon of lexicons.types) out.addForAll(typeScore(view, lexicon));
  out.end();
  addCueFeatures(view, lexicons.cues, text);
}

/** The likeliest type of a page whose lexical features are filled in. */
export function pageTypeOf({ values, count }: PageView): PageType {
  const firstColumn = COLUMNS.lexical[1] - PAGE_TYPES.length;
  const scores = PAGE_TYPES.map((_, type) => values[(firstColumn + type) * count] ?? 0);
  return PAGE_TYPES[scores.indexOf(Math.max(...scores))] ?? "article";
}
