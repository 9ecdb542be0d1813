// Bot checks, not-found pages and login walls: a few sentences to the visitor, in the place of everything else.
import { linkShare } from "../../html/block.ts";
import { BOT_CHECK_CUES, LOGIN_CUES, SOFT_404_CUES } from "./cues.ts";
import {
  ABOUT_A_WALL,
  cuesIn,
  type Evidence,
  MAX_NOTICE_LINES,
  MIN_SENTENCE_CHARS,
  NEEDED_POINTS,
  otherLines,
  PHRASE_POINTS,
  paragraphsIn,
  STORY_PARAGRAPHS,
} from "./evidence.ts";
import { BOT_CHECK_PHRASES, LOGIN_PHRASES, SOFT_404_PHRASES } from "./phrases.ts";
import { charsOf, type Reading } from "./reading.ts";

const MAX_NOTICE_PROSE = 1500;
/** Text on other matters: beside a notice, and under one that opens the page. */
const MAX_OTHER_CHARS = 200;
const MAX_OTHER_CHARS_UNDER_OPENING = 600;
const OPENING_LINES = 4;

interface NoticeKind {
  cues: RegExp[];
  phrases: RegExp;
  markup: RegExp;
}

export const BOT_CHECK = { cues: BOT_CHECK_CUES, phrases: BOT_CHECK_PHRASES, markup: /captcha|challenge|turnstile/ };
export const SOFT_404 = {
  cues: SOFT_404_CUES,
  phrases: SOFT_404_PHRASES,
  markup: /(?<!\d)404(?!\d)|not-?_?found|error-?page/,
};
export const LOGIN = { cues: LOGIN_CUES, phrases: LOGIN_PHRASES, markup: /input=password|regwall|members-only/ };

export function notice(reading: Reading, { cues, phrases, markup }: NoticeKind): Evidence {
  const { headline, title, prose, isSigned } = reading;
  const main = reading.lines.filter(({ isAside }) => !isAside);
  if (prose > MAX_NOTICE_PROSE || main.length > MAX_NOTICE_LINES || ABOUT_A_WALL.test(headline)) return undefined;
  const paragraphs = paragraphsIn(main);
  const told = paragraphs.filter(({ addressesVisitor }) => !addressesVisitor).length;
  const isShort = paragraphs.length < STORY_PARAGRAPHS;
  const isMarked = markup.test(reading.markup);
  const opening = main
    .slice(0, OPENING_LINES)
    .filter(({ block, text }) => linkShare(block) < 0.5 && text.length < 100 && (text.length > 20 || /\d/.test(text)));
  const heading = [headline, title, ...(isSigned ? [] : opening.map(({ text }) => text))].find((text) =>
    phrases.test(text),
  );
  // A help page speaks to the visitor too, but at length and under a headline of its own.
  if (!isShort && (heading === undefined ? told >= STORY_PARAGRAPHS || !isMarked : told * 2 > paragraphs.length))
    return undefined;
  const other = charsOf(
    otherLines(main, cues, phrases).filter((line) => !(isShort && !isSigned && line.addressesVisitor)),
  );
  if (other > (heading === undefined || isSigned ? MAX_OTHER_CHARS : MAX_OTHER_CHARS_UNDER_OPENING)) return undefined;
  // What a form or a dialog says counts only where the page has hardly any text of its own.
  const isSparse = reading.lines.length <= MAX_NOTICE_LINES;
  const lines = isSparse && other < MIN_SENTENCE_CHARS * 2 ? reading.lines : main;
  const said = lines.find(({ text, block }) => linkShare(block) < 0.9 && text.length > 8 && phrases.test(text))?.text;
  const isSpoken = isSparse && !reading.hasArticle && lines.some((line) => line.addressesVisitor);
  const quote = heading ?? said ?? (isSpoken ? lines.find((line) => cuesIn([line], cues).length > 0)?.text : undefined);
  const phrasePoints = PHRASE_POINTS * (Number(heading !== undefined) + Number(said !== undefined));
  const points = cuesIn(lines, cues).length + phrasePoints + Number(isMarked);
  const needed = NEEDED_POINTS + (isSigned && paragraphs.length > 1 ? PHRASE_POINTS + 1 : 0);
  return quote !== undefined && points >= needed ? { points, quote } : undefined;
}
