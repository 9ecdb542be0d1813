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

/** One field of one page, as it was stored and as it is now. */
export interface ValuePair {
  before: Json;
  after: Json;
}

/** A text that keeps less than this share of its old words has been cut or replaced. */
const MIN_KEPT_SHARE = 0.8;
/** A text of which less than this share is old has had something added. */
const MIN_OLD_SHARE = 0.88;
/** Two pages whose added words overlap by more than this have gained the same thing. */
const SAME_ADDITION_OVERLAP = 0.4;

function addedWords({ before, after }: ValuePair): string[] {
  const known = new Set(tokensOf(String(before)));
  return tokensOf(String(after)).filter((word) => !known.has(word));
}

/** A thread grows by replies of its own, but a selector that has become too wide adds the same menus to every page. */
function gainedSameAsOthers(pair: ValuePair, others: ValuePair[]): boolean {
  return others.some((other) => bagOverlap(addedWords(pair), addedWords(other)).f1 > SAME_ADDITION_OVERLAP);
}

/** A paragraph that most pages lose does not count: it is an appeal or a notice that the site has dropped. */
function lostOwnParagraph(pair: ValuePair, others: ValuePair[]): boolean {
  const lostIn = ({ before, after }: ValuePair) => lostPassage(String(after), String(before));
  const lost = lostIn(pair);
  if (lost.length === 0) return false;
  const lostElsewhere = others.map((other) => new Set(lostIn(other)));
  const isOwn = (words: string) => lostElsewhere.filter((set) => set.has(words)).length * 2 <= others.length;
  return lost.filter(isOwn).length >= MIN_PASSAGE_WORDS;
}

function isTextAltered(pair: ValuePair, others: ValuePair[]): boolean {
  const { precision: oldShare, recall: keptShare } = textOverlap(String(pair.after), String(pair.before));
  const gainedTemplate = oldShare < MIN_OLD_SHARE && gainedSameAsOthers(pair, others);
  return keptShare < MIN_KEPT_SHARE || gainedTemplate || lostOwnParagraph(pair, others);
}

/** Prices change each in their own way. When values that differed have all become one, it is a default or another element. */
function haveBecomeOne({ before, after }: ValuePair, others: ValuePair[]): boolean {
  const areAllAlike = others.length > 1 && others.every((other) => other.after === after);
  return areAllAlike && others.some((other) => other.before !== before);
}

function isAltered(field: string, pair: ValuePair, others: ValuePair[]): boolean {
  const { before, after } = pair;
  const isComparable = typeof before === "string" || typeof before === "number";
  if (!isComparable || likeness(after, before) === 1) return false;
  if (field === "published_date") return Math.abs(Date.parse(String(after)) - Date.parse(String(before))) > DAY_MS;
  if (String(before).length > SHORT_CHARS) return isTextAltered(pair, others);
  return haveBecomeOne(pair, others) || field === "title" || !haveSameForm(before, after);
}

/** The pairs whose change looks like a redesign's. Neither side of a pair may be blank. */
export function alteredPairs<Pair extends ValuePair>(field: string, pairs: readonly Pair[]): Pair[] {
  return pairs.filter((pair) => {
    const others = pairs.filter((other) => other !== pair);
    return isAltered(field, pair, others);
  });
}
