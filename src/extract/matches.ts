/**
 * The matches of a global pattern, which must match no empty text. `matchAll` works on a copy of its pattern, which
 * V8 compiles anew after a collection of garbage, and a pattern with Unicode's classes takes milliseconds to compile.
 */
export function matchesOf(pattern: RegExp, text: string, limit = Number.POSITIVE_INFINITY): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match && matches.length < limit; match = pattern.exec(text)) matches.push(match);
  return matches;
}
