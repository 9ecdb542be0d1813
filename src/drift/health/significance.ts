// When a count in a small sample is more than chance.

/** So many pages of so many. */
export interface Proportion {
  count: number;
  of: number;
}

const MOST_SHARE = 0.6;
const MIN_FOR_MOST = 2;

/** One page may have been edited by hand, but not most of them. */
export const isMost = (count: number, of: number) => count >= MIN_FOR_MOST && count >= of * MOST_SHARE;

/** A spider's check makes some ten tests, so this keeps false alarms under one check in a hundred. */
const SIGNIFICANCE = 0.001;
const MIN_HISTORY_PAGES = 5;
const MIN_FRESH_PAGES = 2;
/** A smaller fall of the share is not worth an alarm, however certain it is. */
const MIN_FALL = 0.4;
const JEFFREYS_PRIOR = 0.5;

/** The chance of at most `hits` in `tries`, when the rate is known only from `seen` in `of`: a beta-binomial's tail. */
export function chanceOfSoFew(hits: number, tries: number, seen: number, of: number): number {
  const alpha = seen + JEFFREYS_PRIOR;
  const beta = of - seen + JEFFREYS_PRIOR;
  // The chance of no hit at all comes first. That of each next count follows from the one before.
  let chance = 1;
  for (let index = 0; index < tries; index++) chance *= (beta + index) / (alpha + beta + index);
  let total = chance;
  for (let count = 0; count < hits; count++) {
    chance *= ((tries - count) / (count + 1)) * ((alpha + count) / (beta + tries - count - 1));
    total += chance;
  }
  return total;
}

/** Whether the fresh pages' share is far below the history's, and by more than chance. */
export function isTooFew(fresh: Proportion, history: Proportion): boolean {
  if (fresh.of < MIN_FRESH_PAGES || history.of < MIN_HISTORY_PAGES) return false;
  const hasFallenFar = fresh.count / fresh.of <= history.count / history.of - MIN_FALL;
  return hasFallenFar && chanceOfSoFew(fresh.count, fresh.of, history.count, history.of) < SIGNIFICANCE;
}
