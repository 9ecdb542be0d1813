// Reads JSON that a site wrote. Unlike JSON.parse, it rounds no id, and gives nothing too deep to be stored.
import type { Json } from "./article.ts";

/** Whatever stores, compares or copies a value does so by recursion. */
export const MAX_JSON_NESTING = 200;

const LONG_INTEGER = /^-?[1-9]\d{15,}$/;
const STRUCTURE = /["[\]{}]|-?\d[\d.eE+-]{15,}/g;
const DEPTH_CHANGES = new Map(Object.entries({ "[": 1, "{": 1, "]": -1, "}": -1 }));

/** An integer that a number would round, such as a 64-bit id. It is kept as text. */
export const isBigInteger = (numeral: string) => LONG_INTEGER.test(numeral) && !Number.isSafeInteger(Number(numeral));

/** The place after the quote that closes the string opened at `start`, or -1. */
export function endOfString(text: string, start: number): number {
  const quote = text.charAt(start);
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return -1;
}

/** The text with its big integers in quotes. Nothing if it nests past the limit, or ends within a string. */
function withIdsQuoted(text: string): string | undefined {
  const tokens = new RegExp(STRUCTURE);
  let quoted = "";
  let copiedTo = 0;
  let depth = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === '"') {
      const end = endOfString(text, match.index);
      if (end < 0) return undefined;
      tokens.lastIndex = end;
    } else if (isBigInteger(token)) {
      quoted += `${text.slice(copiedTo, match.index)}"${token}"`;
      copiedTo = tokens.lastIndex;
    }
    depth += DEPTH_CHANGES.get(token) ?? 0;
    if (depth > MAX_JSON_NESTING) return undefined;
  }
  return quoted + text.slice(copiedTo);
}

/** Nothing for a text that is not JSON, or that nests past the limit. */
export function parseJson(text: string): Json | undefined {
  const safe = withIdsQuoted(text);
  try {
    return safe === undefined ? undefined : JSON.parse(safe);
  } catch {
    return undefined;
  }
}
