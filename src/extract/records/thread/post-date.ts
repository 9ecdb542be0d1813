// Finds when each post was written.
import { appendTo } from "../../../core/lists.ts";
import { findDate, parseDateLeniently } from "../../metadata/date-text/find-date.ts";
import { bylinePieces } from "./byline.ts";
import type { PostPlace } from "./frames.ts";
import { datesPost } from "./other-days.ts";
import { boxesAround, type Outline, type Piece } from "./outline.ts";
import { isUnixTime } from "./stamps.ts";

const NAMING_STEPS = 3;
const POINTS = { readable: 2, attribute: 1, timeOfDay: 1, named: 1, everyPost: 2, inOrder: 2 };

const TIME_OF_DAY = /^(?:at |um |à |[,-] ?)?\d\d?[:h]\d\d/;
const NUMBERED_DAY = /(?<![\d/-])(\d\d?)[/-](\d\d?)[/-]\d\d/;
const SHORT_YEAR = /(?<=(?<![\d.])\d\d?[/.-](?:\d\d?|\p{L}{3})[/.-]|\p{L} \d\d?,? ')(\d\d)(?![\d:])/u;
/** There were no forums in the 1980s. */
const FIRST_SHORT_YEAR = 90;
const MONTHS_IN_YEAR = 12;

/** A stamp's text in the form that the date readers know: with its time of day, and with all four digits of its year. */
function spelledOut(stamp: Piece, { pieces }: Outline): string {
  const next = pieces[stamp.at + 1]?.text ?? "";
  const text = stamp.node && TIME_OF_DAY.test(next) ? `${stamp.text} ${next}` : stamp.text;
  return text
    .replace(SHORT_YEAR, (year) => (Number(year) < FIRST_SHORT_YEAR ? `20${year}` : `19${year}`))
    .replace(/ '(?=\d{4})/, " ")
    .replace(/(?<=\d)h(?=\d\d)/, ":");
}

const MONTH_FIRST = "en-us";
const DAY_FIRST = "en-gb";

/** How far the dates are from one another in all, in milliseconds. */
function spreadOf(texts: readonly string[], language: string): number {
  const times = texts.flatMap((text) => findDate(text, language) ?? []).map((date) => Date.parse(date));
  return times.reduce((sum, time, at) => sum + Math.abs(time - (times[at - 1] ?? time)), 0);
}

/**
 * The language in which to read a date such as 3/4/2024. One 25/3/2024 anywhere on the page shows the order of day and
 * month. Otherwise the reading that puts the posts closer in time is right. Undefined if nothing tells.
 */
function languageOfNumbers(texts: readonly string[], { pieces }: Outline, language = "en"): string | undefined {
  for (const { text } of pieces.filter(({ isStamp }) => isStamp)) {
    const [, first, second] = NUMBERED_DAY.exec(text) ?? [];
    if (Number(first) > MONTHS_IN_YEAR) return DAY_FIRST;
    if (Number(second) > MONTHS_IN_YEAR) return MONTH_FIRST;
  }
  // Programs declare American English wherever nobody has chosen a language.
  if (language !== "en" && language !== MONTH_FIRST) return language;
  const numbered = texts.filter((text) => NUMBERED_DAY.test(text));
  const difference = spreadOf(numbered, MONTH_FIRST) - spreadOf(numbered, DAY_FIRST);
  if (difference === 0) return undefined;
  return difference < 0 ? MONTH_FIRST : DAY_FIRST;
}

interface Stamp {
  piece: Piece;
  place: string;
  date: string | undefined;
}

/** "3 days ago" and "5 March" give nothing: a saved page does not say from which day they count. */
function dateIn(text: string, language: string | undefined, numbersLanguage: string | undefined): string | undefined {
  if (isUnixTime(text)) return parseDateLeniently(text);
  if (!NUMBERED_DAY.test(text)) return findDate(text, language);
  const date = findDate(text, numbersLanguage ?? MONTH_FIRST);
  return numbersLanguage || date === findDate(text, DAY_FIRST) ? date : undefined;
}

/** Posts come one after another, and the days on which their authors joined do not. */
function orderedShare(dates: readonly (string | undefined)[]): number {
  const known = dates.filter((date) => date !== undefined);
  const rising = known.filter((date, at) => date >= (known[at - 1] ?? date)).length;
  return known.length === 0 ? 1 : rising / known.length;
}

function pointsOf({ piece, date }: Stamp): number {
  let points = date ? POINTS.readable : 0;
  if (!piece.node) points += POINTS.attribute;
  if (date?.includes("T") ?? true) points += POINTS.timeOfDay;
  if (boxesAround(piece.box, NAMING_STEPS).some(({ named }) => /date|time|created|posted/.test(named.words)))
    points += POINTS.named;
  return points;
}

/** Each post's date in ISO 8601. */
export function datesOf(
  posts: readonly PostPlace[],
  outline: Outline,
  language: string | undefined,
): (string | undefined)[] {
  const stampPieces = posts.map((post) => bylinePieces(post, outline).filter((piece) => datesPost(piece, outline)));
  const firstTexts = stampPieces.flatMap(([first]) => (first ? spelledOut(first, outline) : []));
  const numbersLanguage = languageOfNumbers(firstTexts, outline, language);
  const candidates = stampPieces.map((pieces) =>
    pieces.map(
      (piece): Stamp => ({
        piece,
        place: `${piece.node ? "text" : "attribute"} ${piece.box.place}`,
        date: dateIn(spelledOut(piece, outline), language, numbersLanguage),
      }),
    ),
  );
  const datesAt = new Map<string, (string | undefined)[]>();
  for (const { place, date } of candidates.flat()) appendTo(datesAt, place, date);
  const placePoints = (dates: (string | undefined)[]) =>
    POINTS.everyPost * Math.min(1, dates.length / posts.length) + POINTS.inOrder * orderedShare(dates);
  const bonuses = new Map(Array.from(datesAt, ([place, dates]) => [place, placePoints(dates)]));
  const total = (stamp: Stamp) => pointsOf(stamp) + (bonuses.get(stamp.place) ?? 0);
  return candidates.map((stamps) => stamps.sort((a, b) => total(b) - total(a))[0]?.date);
}
