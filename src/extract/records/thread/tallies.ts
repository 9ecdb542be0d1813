// Tells what people wrote from what the forum's template printed, and counts both for any span in constant time.
import { UNSPACED_SCRIPT } from "../../words.ts";
import { isMemberLink } from "./byline.ts";
import { datesJoining, datesPost } from "./other-days.ts";
import { type Box, findAround, type Outline, type Piece, type Span, type Tally } from "./outline.ts";
import { namePoints } from "./post-author.ts";
import { isMemberAddress } from "./signs.ts";

/** A sign of Chinese or Japanese says as much as this many letters. */
const UNSPACED_SIGN_CHARS = 2.5;
const MIN_TITLE_CHARS = 18;
const MIN_SENTENCE_CHARS = 25;
const NEAR_STEPS = 3;
const TITLE_TAGS = new Set(["h1", "h2", "h3", "h4"]);

export interface Tallies {
  /** The characters that are neither the template's nor in a link. */
  prose: Tally;
  /** The same, without those in the page's margins. */
  mainProse: Tally;
  /** Dates, names, trimmings, and texts that recur in one place. */
  template: Tally;
  /** Short texts that stand in no sentence, such as the items of a menu. */
  labels: Tally;
  /** The dates that may be a post's own. */
  stamps: Tally;
  /** The days on which users joined. */
  joinings: Tally;
  names: Tally;
  /** The names that link to a profile. */
  members: Tally;
  /** Links that read like the title of another page. */
  titles: Tally;
  /** The first and the last of the span's stamps, and the first of its names. */
  signings(span: Span): Piece[];
}

function tallyOf(pieces: readonly Piece[], count: (piece: Piece) => number | boolean): Tally {
  const sums = new Float64Array(pieces.length + 1);
  for (const piece of pieces) sums[piece.at + 1] = (sums[piece.at] as number) + Number(count(piece));
  return ({ start, end }) => (sums[end] as number) - (sums[start] as number);
}

const charsOf = ({ text }: Piece) => text.length * (UNSPACED_SCRIPT.test(text) ? UNSPACED_SIGN_CHARS : 1);

/** Whether each piece's words, whatever their numbers, stand in the same place elsewhere on the page. */
function recurrences(pieces: readonly Piece[]): boolean[] {
  const firstsByPlace = new Map<number, Map<string, Piece>>();
  const recurs = pieces.map(() => false);
  for (const piece of pieces) {
    const words = /\d/.test(piece.text) ? piece.text.replace(/\d[\d,.]*/g, "0") : piece.text;
    const firsts = firstsByPlace.get(piece.box.place) ?? new Map<string, Piece>();
    firstsByPlace.set(piece.box.place, firsts);
    const first = firsts.get(words);
    if (first) recurs[first.at] = recurs[piece.at] = true;
    else firsts.set(words, piece);
  }
  return recurs;
}

const hasSentence = ({ element, ownChars }: Box) => element.name === "p" || ownChars >= MIN_SENTENCE_CHARS;

function isLabel(piece: Piece): boolean {
  const { box, node } = piece;
  if (!node || box.inCode || box.inQuote || (!box.link && charsOf(piece) >= MIN_SENTENCE_CHARS)) return false;
  return !findAround(box, NEAR_STEPS, hasSentence);
}

const isTitleBox = ({ element, named }: Box) => TITLE_TAGS.has(element.name) || named.isTitle;

/** A post's own subject links to the post, by a fragment. */
function isTitleLink(piece: Piece): boolean {
  const { link, inTrimming, inQuote } = piece.box;
  if (!link || inTrimming || inQuote) return false;
  if (charsOf(piece) < MIN_TITLE_CHARS && !findAround(piece.box, NEAR_STEPS, isTitleBox)) return false;
  const { href = "" } = link.element.attribs;
  return /\p{L}/u.test(piece.text) && !href.includes("#") && !href.startsWith("javascript:") && !isMemberAddress(href);
}

export function talliesOf(outline: Outline): Tallies {
  const { pieces } = outline;
  const recurs = recurrences(pieces);
  const isName = pieces.map((piece) => namePoints(piece) > 0);
  const isTemplate = ({ at, box, text, isStamp }: Piece) => {
    if (box.inTrimming || isStamp) return true;
    return !box.inQuote && !box.inCode && Boolean(recurs[at] || isName[at]) && /[\p{L}\p{N}]/u.test(text);
  };
  const templates = pieces.map(isTemplate);
  const proseChars = pieces.map((piece) => (templates[piece.at] || piece.box.link ? 0 : charsOf(piece)));
  const proseOf = ({ at }: Piece) => proseChars[at] as number;
  const stampPieces = pieces.filter((piece) => datesPost(piece, outline));
  const namePieces = pieces.filter(({ at }) => isName[at]);
  const isOwnStamp = new Set(stampPieces);
  const stamps = tallyOf(pieces, (piece) => piece.isStamp && isOwnStamp.has(piece));
  const names = tallyOf(pieces, ({ at }) => isName[at] === true);
  const signings = (span: Span) => {
    const above = { start: 0, end: span.start };
    const found: Piece[] = [];
    if (stamps(span) > 0)
      found.push(stampPieces[stamps(above)] as Piece, stampPieces[stamps(above) + stamps(span) - 1] as Piece);
    if (names(span) > 0) found.push(namePieces[names(above)] as Piece);
    return found;
  };
  return {
    prose: tallyOf(pieces, proseOf),
    mainProse: tallyOf(pieces, (piece) => (piece.box.inMargin ? 0 : proseOf(piece))),
    template: tallyOf(pieces, ({ at }) => templates[at] === true),
    labels: tallyOf(pieces, (piece) => !templates[piece.at] && isLabel(piece)),
    stamps,
    joinings: tallyOf(pieces, (piece) => datesJoining(piece, outline)),
    names,
    members: tallyOf(pieces, (piece) => isName[piece.at] === true && isMemberLink(piece)),
    titles: tallyOf(pieces, (piece) => !templates[piece.at] && isTitleLink(piece)),
    signings,
  };
}
