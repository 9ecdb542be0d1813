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

/** An optional minus, and then a phrase in quotes or a word. */
const TOKEN = /(-?)(?:["“„]([^"“”]*)["“”]?|(\S+))/g;

interface QueryToken {
  term: Term;
  isOr: boolean;
  isExcluded: boolean;
}

/** Leaves out `AND`, which goes without saying, and whatever has no letter or digit. */
function tokensOf(query: string): QueryToken[] {
  return [...query.matchAll(TOKEN)].slice(0, MAX_TERMS).flatMap(([whole, minus, phrase, word]) => {
    const text = phrase ?? word ?? "";
    if (whole === "AND" || !/[\p{L}\p{N}]/u.test(text)) return [];
    const term = { text: text.replace(/["\0]/g, " "), isPrefix: word?.endsWith("*") ?? false };
    return { term, isOr: whole === "OR", isExcluded: minus === "-" };
  });
}

/** Words and "phrases" must all occur; `OR` joins two, `-` excludes one, and `*` ends a prefix. Nothing else is syntax. */
export function searchTerms(query: string): SearchTerms {
  const terms: SearchTerms = { wanted: [], excluded: [] };
  /** After an `OR`: the list that the next wanted term joins. */
  let alternatives: Term[] | undefined;
  for (const { term, isOr, isExcluded } of tokensOf(query)) {
    if (isOr && terms.wanted.length > 0) alternatives = terms.wanted.at(-1);
    else if (isExcluded) terms.excluded.push(term);
    else if (alternatives) {
      alternatives.push(term);
      alternatives = undefined;
    } else terms.wanted.push([term]);
  }
  if (terms.wanted.length > 0) return terms;
  throw new ConfigError({
    key: "search",
    problem: "it has no word to look for",
    fix: "Give at least one that must occur.",
  });
}
