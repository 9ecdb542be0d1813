import { PAYWALL_CUES } from "./cues.ts";
import {
  ABOUT_A_WALL,
  cuesIn,
  type Evidence,
  isOwn,
  NEEDED_POINTS,
  otherLines,
  PHRASE_POINTS,
  paragraphsIn,
  STORY_PARAGRAPHS,
} from "./evidence.ts";
import { PAYWALL_PHRASES } from "./phrases.ts";
import { charsOf, type Reading } from "./reading.ts";

const MAX_TEASER_CHARS = 800;
/** After more text than this, one line of pleading is not enough: it follows whole briefs too. */
const SHORT_TEASER_CHARS = 300;
const OFFER_LINES = { before: 6, after: 12 };

/** At most a teaser, and then an offer. */
export function paywall({ lines, prose, markup, headline }: Reading): Evidence {
  const said = lines.findLastIndex(({ text }) => PAYWALL_PHRASES.test(text));
  const at = said >= 0 ? said : lines.findIndex(({ text }) => PAYWALL_CUES[0]?.test(text));
  const teaser = otherLines(lines, PAYWALL_CUES, PAYWALL_PHRASES);
  if (at < 0 || charsOf(teaser) > MAX_TEASER_CHARS || prose > MAX_TEASER_CHARS * 2) return undefined;
  const told = paragraphsIn(lines).filter(
    (line) => !PAYWALL_PHRASES.test(line.text) && !(line.addressesVisitor && isOwn(line, PAYWALL_CUES)),
  );
  const breaksOff = /(?:\.\.\.|…|\p{Ll})\]?$/u.test(teaser.at(-1)?.block.text ?? "");
  const goesOn = told.filter((line) => lines.indexOf(line) > at && !line.addressesVisitor).length > 1;
  if (
    goesOn ||
    (told.length >= STORY_PARAGRAPHS && !breaksOff) ||
    (ABOUT_A_WALL.test(headline) && PAYWALL_PHRASES.test(headline))
  )
    return undefined;
  // The teaser's own prices and dates are no part of the offer.
  const offer = lines
    .slice(Math.max(0, at - OFFER_LINES.before), at + OFFER_LINES.after)
    .filter((line) => line === lines[at] || isOwn(line, PAYWALL_CUES));
  const points =
    cuesIn(offer, PAYWALL_CUES).length +
    (said >= 0 ? PHRASE_POINTS : 0) +
    Number(breaksOff) +
    Number(markup.includes("paywall"));
  const needed = NEEDED_POINTS + (charsOf(teaser) > SHORT_TEASER_CHARS ? PHRASE_POINTS : 0);
  return points >= needed ? { points: points + 1, quote: lines[at]?.text ?? "" } : undefined;
}
