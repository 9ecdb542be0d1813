import { ConfigError } from "../core/errors.ts";

/** Ranking reads every match, so a word that half a million items have is ranked among its newest ones. */
export const MAX_RANKED = 20_000;
const MAX_TERMS = 100;

export interface Term {
  /** A word or a phrase. */
  text: string;
  isPrefix: boolean;
}

export interface SearchTerms {
  /** One of each list must occur. */
  wanted: Term[][];
  excluded: Term[];
}

/** Words and "phrases" must all occur; `OR` joins two, `-` excludes one, and `*` ends a prefix. Nothing else is syntax. */
export function searchTerms(query: string, key = "--search"): SearchTerms {
  const terms: SearchTerms = { wanted: [], excluded: [] };
  const tokens = [...query.matchAll(/(-?)(?:["“„]([^"“”]*)["“”]?|(\S+))/g)].slice(0, MAX_TERMS);
  let joinsNext = false;
  for (const [whole, minus, phrase, word] of tokens) {
    const text = phrase ?? word ?? "";
    if (whole === "AND" || !/[\p{L}\p{N}]/u.test(text)) continue;
    const term = { text: text.replace(/["\0]/g, " "), isPrefix: word?.endsWith("*") ?? false };
    if (whole === "OR" && terms.wanted.length > 0) joinsNext = true;
    else if (minus) terms.excluded.push(term);
    else {
      terms.wanted.push([...((joinsNext && terms.wanted.pop()) || []), term]);
      joinsNext = false;
    }
  }
  if (terms.wanted.length > 0) return terms;
  throw new ConfigError({
    key,
    problem: "it has no word to look for",
    fix: "Give at least one that must occur.",
  });
}
