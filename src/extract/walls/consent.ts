import { CONSENT_CUES } from "./cues.ts";
import {
  ABOUT_A_WALL,
  cuesIn,
  type Evidence,
  isSentence,
  MAX_NOTICE_LINES,
  MIN_SENTENCE_CHARS,
  otherLines,
  paragraphsIn,
  STORY_PARAGRAPHS,
} from "./evidence.ts";
import { POLICY_TITLE } from "./phrases.ts";
import { charsOf, type Line, type Reading } from "./reading.ts";

const [ASKS, COOKIES, PERSONAL_DATA] = CONSENT_CUES as [RegExp, RegExp, RegExp];
const MAX_ASIDE_CHARS = 600;
const MAX_LABELS = 8;

const hasCue = (line: Line) => cuesIn([line], CONSENT_CUES).length > 0;
const isPlain = (line: Line) => isSentence(line) && cuesIn([line], CONSENT_CUES).length > 1;

/** Whether anything but the request for consent is on the page. */
function hasContent({ lines, headline, isSigned }: Reading, hasButton: boolean): boolean {
  const main = lines.filter(({ isAside }) => !isAside);
  const explained = charsOf(main.filter((line) => isSentence(line) && hasCue(line)));
  const other = otherLines(main, CONSENT_CUES).filter(({ addressesVisitor }) => explained === 0 || !addressesVisitor);
  const paragraphs = paragraphsIn(main).length;
  // A policy or an article has no button of its own, though the site's banner over it has.
  const hasBanner = lines.some((line) => line.isAside && isPlain(line));
  const isExplanation =
    paragraphs >= STORY_PARAGRAPHS - Number(isSigned || POLICY_TITLE.test(headline)) &&
    (!hasButton || hasBanner || isSigned);
  const plainChars = charsOf(main.filter(isPlain));
  return (
    isExplanation ||
    (explained > 0 && plainChars < charsOf(main.filter(isSentence)) / 5) ||
    (lines.length > MAX_NOTICE_LINES && plainChars < charsOf(lines) / 4) ||
    charsOf(other) >
      Math.max(
        MIN_SENTENCE_CHARS * 2,
        hasButton && !hasBanner && isPlain(paragraphsIn(main)[0] ?? (lines[0] as Line))
          ? explained * 1.5
          : explained / 2,
      ) ||
    charsOf(lines.filter((line) => line.isAside && isSentence(line) && !hasCue(line))) > MAX_ASIDE_CHARS ||
    // Behind a banner, a list of short lines is content too.
    main.filter((line) => !hasCue(line)).length > MAX_LABELS + explained / 25
  );
}

export function consent(reading: Reading): Evidence {
  const { lines, headline, buttons } = reading;
  const button = buttons.find((label) => ASKS.test(label));
  const quote = lines.find(({ text }) => ASKS.test(text))?.text ?? button;
  const speaksOfData = lines.some(
    (line) => isSentence(line) && (COOKIES.test(line.text) || PERSONAL_DATA.test(line.text)),
  );
  if (
    quote === undefined ||
    !speaksOfData ||
    ABOUT_A_WALL.test(headline) ||
    !lines.some((line) => line.addressesVisitor && hasCue(line))
  )
    return undefined;
  const cues = cuesIn(lines, CONSENT_CUES);
  const isEnough = cues.length >= (cues.includes(COOKIES) ? 2 : 4);
  return isEnough && !hasContent(reading, button !== undefined)
    ? { points: cues.length + Number(button !== undefined) * 2, quote }
    : undefined;
}
