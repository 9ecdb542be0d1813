import { distance } from "fastest-levenshtein";

/** A misspelling has at most this share of its letters wrong. */
const MAX_EDIT_SHARE = 0.5;
const MAX_COMPARED_CHARS = 255;

/** The choice that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, choices: Iterable<string>): string | undefined {
  const typed = word.slice(0, MAX_COMPARED_CHARS).toLowerCase();
  let best: string | undefined;
  let bestShare = MAX_EDIT_SHARE;
  for (const choice of choices) {
    const known = choice.toLowerCase();
    const share = distance(typed, known) / Math.max(typed.length, known.length);
    const related = typed.length > 2 && (known.includes(typed) || typed.includes(known));
    const score = related ? share / 2 : share;
    const isBest = best === undefined ? score <= MAX_EDIT_SHARE : score < bestShare;
    if (!isBest) continue;
    best = choice;
    bestShare = score;
  }
  return best;
}

const MAX_LISTED_CHOICES = 15;

/** A fix for an unknown name: the nearest choice, or else the choices. */
export function suggest(word: string, choices: readonly string[]): string {
  const guess = nearest(word, choices);
  if (guess !== undefined) return `Did you mean "${guess}"?`;
  const more = choices.length > MAX_LISTED_CHOICES ? ", …" : ".";
  return `Use one of: ${choices.slice(0, MAX_LISTED_CHOICES).join(", ")}${more}`;
}
