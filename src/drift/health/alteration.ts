// Whether a field's values on pages that were fetched again have changed as a redesign changes them, or as time does.

import type { Json } from "../../core/article.ts";
import { DAY_MS } from "../../core/clock.ts";
import { bagOverlap } from "../../eval/text-scores.ts";
import {
  haveSameForm,
  likeness,
  lostPassage,
  MIN_PASSAGE_WORDS,
  SHORT_CHARS,
  textOverlap,
  tokensOf,
} from "../../selectors/likeness.ts";

export interface ValuePair {
  before: Json;
  after: Json;
}

const MIN_KEPT_WORDS = 0.8;
const MIN_OWN_WORDS = 0.88;

function addedWords({ before, after }: ValuePair): string[] {
  const known = new Set(tokensOf(String(before)));
  return tokensOf(String(after)).filter((word) => !known.has(word));
}

/** A paragraph of the page's own is gone. One that all pages lose is a plea or a notice that the site has dropped. */
function isCut(pair: ValuePair, others: ValuePair[]): boolean {
  const lostIn = ({ before, after }: ValuePair) => lostPassage(String(after), String(before));
  const lost = lostIn(pair);
  if (lost.length === 0) return false;
  const elsewhere = others.map((other) => new Set(lostIn(other)));
  const isOwn = (words: string) => elsewhere.filter((set) => set.has(words)).length * 2 <= others.length;
  return lost.filter(isOwn).length >= MIN_PASSAGE_WORDS;
}

function isAltered(name: string, pair: ValuePair, others: ValuePair[]): boolean {
  const { before, after } = pair;
  if (typeof before === "object" || typeof before === "boolean" || likeness(after, before) === 1) return false;
  if (name === "published_date") return Math.abs(Date.parse(String(after)) - Date.parse(String(before))) > DAY_MS;
  if (String(before).length > SHORT_CHARS) {
    const { precision, recall } = textOverlap(String(after), String(before));
    // A thread grows by replies of its own; a wrapper adds the same menus to every page.
    const gainedFurniture =
      precision < MIN_OWN_WORDS && others.some((other) => bagOverlap(addedWords(pair), addedWords(other)).f1 > 0.4);
    return recall < MIN_KEPT_WORDS || gainedFurniture || isCut(pair, others);
  }
  // Prices change each in their own way. One value on all pages is a default, or some other element.
  const haveMerged =
    others.length > 1 &&
    others.every((other) => other.after === after) &&
    others.some((other) => other.before !== before);
  return haveMerged || name === "title" || !haveSameForm(before, after);
}

/** The pairs whose change is suspect. Both sides of each are filled. */
export function alteredPairs<Pair extends ValuePair>(name: string, pairs: readonly Pair[]): Pair[] {
  return pairs.filter((pair) =>
    isAltered(
      name,
      pair,
      pairs.filter((other) => other !== pair),
    ),
  );
}

/** One page may have been edited; most of them were not. */
export const isMost = (count: number, of: number) => count >= 2 && count >= of * 0.6;
