// Writes a planned rule's patterns as a person would.
//
// A planned pattern matches all that follows a URL's host, while a spider's is looked for anywhere in the whole URL.
// No pattern names the host, since `INCLUDE_SUBDOMAINS: false` keeps the rules to it.
import { escapeRegex } from "../../crawl/advice.ts";
import { ANY_SEGMENT, queryPattern } from "../urls/shape.ts";
import { afterHost } from "../urls/url-parts.ts";
import { ANY_PATH, ANY_START, matcherFor, oneOf } from "./patterns.ts";
import type { RulePlan } from "./plan.ts";

export interface SpellingGuide {
  /** Every URL that the sample has shown. A short pattern must take just those that the planned one takes. */
  seenUrls: readonly string[];
  /** Query keys such as `ref` that make no difference to a page, which may be linked only with one. */
  idleKeys: readonly string[];
  /** The same holds for the keys that start with `utm_`. */
  hasTrackedLinks: boolean;
}

const AT_ROOT = "^https?://[^/]+";
/** Matches a pattern that starts with a fixed segment, such as `/articles/…`. It captures that word and the rest. */
const FIRST_WORD = /^\/([A-Za-z][\w-]*)((?:[/([\\].*)?)$/;
const MAX_JOINED_WORDS = 6;

interface JoinedPattern {
  /** The fixed first segments, of which there are none if the pattern starts in another way. */
  words: string[];
  rest: string;
}

/** `/tag/[^/?]+` and `/author/[^/?]+` become one, with both words. */
function joinFirstWords(patterns: readonly string[]): JoinedPattern[] {
  const joined: JoinedPattern[] = [];
  for (const pattern of patterns) {
    const [, word, rest = pattern] = FIRST_WORD.exec(pattern) ?? [];
    const hasRoom = ({ words }: JoinedPattern) => words.length > 0 && words.length < MAX_JOINED_WORDS;
    const sibling = joined.find((other) => other.rest === rest && hasRoom(other));
    if (word && sibling) sibling.words.push(word);
    else joined.push({ words: word ? [word] : [], rest });
  }
  return joined;
}

/** The form that takes exactly the URLs that the planned pattern does. */
function anchored(pattern: string): string {
  const anyStart = [ANY_START, `/${ANY_PATH}`].find((start) => pattern.startsWith(start));
  if (anyStart) return `^${ANY_PATH}${pattern.slice(anyStart.length)}`;
  // Even the root has its slash, so there it is not optional.
  return AT_ROOT + pattern.replace(/^\/\?/, "/");
}

/** The end of the URL, or the start of a parameter that makes no difference. */
function endingFor({ idleKeys, hasTrackedLinks }: SpellingGuide): string {
  const starts = [...(hasTrackedLinks ? ["utm_"] : []), ...idleKeys.map((key) => `${escapeRegex(key)}=`)];
  return starts.length > 0 ? `($|[?&]${oneOf(starts)})` : "$";
}

/** Whether the pattern is another one with an idle query, which the other one's ending takes already. */
function isTakenByEnding(pattern: string, all: readonly string[], { idleKeys, seenUrls }: SpellingGuide): boolean {
  const key = idleKeys.find((idle) => all.some((other) => other + queryPattern([idle]) === pattern));
  // The ending does not take a key without a value.
  return (
    key !== undefined && seenUrls.filter(matcherFor([pattern])).every((url) => afterHost(url).includes(`?${key}=`))
  );
}

function takeSameUrls(first: string, second: string, urls: readonly string[]): boolean {
  const firstRegex = new RegExp(first);
  const secondRegex = new RegExp(second);
  return urls.every((url) => firstRegex.test(url) === secondRegex.test(url));
}

/** A pattern that starts with a word needs no anchor, unless the site also has that word deeper down or in a query. */
function spelled(patterns: readonly string[], guide: SpellingGuide, mayBeShort: boolean): string[] {
  const needed = patterns.filter((pattern) => !isTakenByEnding(pattern, patterns, guide));
  return joinFirstWords(needed).map(({ words, rest }) => {
    const start = words.length > 0 ? `/${oneOf(words)}` : "";
    const short = start + rest + endingFor(guide);
    const exact = anchored(short);
    return mayBeShort && words.length > 0 && takeSameUrls(short, exact, guide.seenUrls) ? short : exact;
  });
}

export function spellRule({ allow, deny }: RulePlan, guide: SpellingGuide): RulePlan {
  // A rule for a whole folder meets many paths that the sample did not see. Without their anchors, `/docs/…` would take
  // all of `/fr/docs/`, and `/index\.html$` would deny the first page of every chapter.
  const mayBeShort = !allow.some((pattern) => pattern.includes(`/${ANY_PATH}`));
  return { allow: spelled(allow, guide, mayBeShort), deny: spelled(deny, guide, mayBeShort) };
}

/** Lines that explain the parts of these rules' patterns, for a reader who does not write regexes every day. */
export function legendFor(rules: readonly RulePlan[], guide: SpellingGuide): string[] {
  const uses = (part: string) => rules.some(({ allow }) => allow.some((pattern) => pattern.includes(part)));
  const ending = endingFor(guide);
  return [
    ...(uses(ANY_SEGMENT) ? [`${ANY_SEGMENT} is one segment of a path.`] : []),
    ...(uses(`/${ANY_PATH}`) ? [`${ANY_PATH} is any path, with no query.`] : []),
    ...(ending === "$" ? [] : [`${ending} is the URL's end, or a parameter that makes no difference.`]),
  ];
}
