// Compares a thread's posts with the labelled ones, whose dates and users are as the page prints them.
import type { Post } from "../core/records.ts";
import { findDate } from "../extract/metadata/date-text/find-date.ts";
import { essence } from "../extract/words.ts";
import { visibleText } from "../html/blocks.ts";
import type { Page } from "../html/page.ts";
import type { LabelledPost } from "./corpus.ts";
import { MATCHES } from "./field-scores.ts";
import { sumOfTallies, tallyOf, type ValueTally } from "./tally.ts";
import { bagOverlap, TOKENIZERS } from "./text-scores.ts";

const MIN_POST_F1 = 0.8;
const DAY_MS = 86_400_000;
const PROFILE_ADDRESS = /\/|\?\w+=/;
const FULL_YEAR = /\d{4}/;
const SHORT_YEAR = /(?<=\d[./-]\w+[./-]|')(\d\d)(?![\d:])/;

export interface PostPair {
  given: Post;
  wanted: LabelledPost;
}

/** Each labelled post with the post that is nearest to it in words, if that is near enough. No post is used twice. */
export function pairPosts(given: readonly Post[], wanted: readonly LabelledPost[]): PostPair[] {
  const wordsIn = ({ text }: { text: string }) => TOKENIZERS.words(text.toLowerCase());
  const unpaired = new Map(given.map((post) => [post, wordsIn(post)]));
  return wanted.flatMap((labelled) => {
    const labelledWords = wordsIn(labelled);
    let best: { post: Post; f1: number } | undefined;
    for (const [post, words] of unpaired) {
      const { f1 } = bagOverlap(words, labelledWords);
      if (f1 >= MIN_POST_F1 && f1 > (best?.f1 ?? 0)) best = { post, f1 };
      if (f1 === 1) break;
    }
    if (!best) return [];
    unpaired.delete(best.post);
    return { given: best.post, wanted: labelled };
  });
}

/** A label that is a profile's address stands for the name in it, and for the text of the page's links to it. */
export function isSameUser(author: string, user: string, page: Page): boolean {
  if (MATCHES.author(author, user)) return true;
  if (!PROFILE_ADDRESS.test(user)) return false;
  if (user.split(/[/.?=&]/).some((part) => essence(part) !== "" && essence(part) === essence(author))) return true;
  const profile = page.resolve(user);
  const links = page.named("a").filter(({ attribs }) => page.resolve(attribs.href) === profile);
  return links.some((link) => MATCHES.author(author, visibleText(link)));
}

/** The day that a label prints, read with the day first and with the month first. `year` stands in for a missing one. */
function daysIn(printed: string, year: string): string[] {
  const plain = FULL_YEAR.test(printed) ? printed : printed.replace(SHORT_YEAR, "20$1").replace("'", "");
  const withYear = FULL_YEAR.test(plain) ? plain : `${plain} ${year}`;
  return ["en-gb", "en-us"].flatMap((language) => findDate(withYear, language)?.slice(0, "YYYY-MM-DD".length) ?? []);
}

/** A date with a zone is an instant, which the page may print as the day before or after in a zone of its own. */
export function isSameDay(date: string, printed: string): boolean {
  const hasZone = /T.*(?:Z|[+-]\d\d:?\d\d)$/.test(date);
  const isThatDay = (day: string) =>
    date.startsWith(day) || (hasZone && Math.abs(Date.parse(date) - Date.parse(`${day}T12:00Z`)) <= DAY_MS);
  return daysIn(printed, date.slice(0, "YYYY".length)).some(isThatDay);
}

/** Authors and dates are scored on the posts that were found. */
export function scorePosts(
  given: readonly Post[],
  wanted: readonly LabelledPost[],
  page: Page,
): Record<"posts" | "author" | "date", ValueTally> {
  const pairs = pairPosts(given, wanted);
  const authors = pairs.flatMap(({ given: { author }, wanted: { user } }) =>
    user === undefined ? [] : tallyOf(author, Boolean(user), isSameUser(author ?? "", user ?? "", page)),
  );
  const dates = pairs.flatMap(({ given: { date }, wanted: { date: printed } }) =>
    printed === undefined ? [] : tallyOf(date, Boolean(printed), isSameDay(date ?? "", printed ?? "")),
  );
  return {
    posts: { right: pairs.length, given: given.length, wanted: wanted.length },
    author: sumOfTallies(authors),
    date: sumOfTallies(dates),
  };
}
