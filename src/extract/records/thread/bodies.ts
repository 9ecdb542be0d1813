// How likely an element is to hold one post's text, all of it and nothing else.
import { EDGE_PIECES, type PostPlace } from "./frames.ts";
import type { Box, Outline, Span } from "./outline.ts";
import { isDeclaredBody } from "./parts.ts";
import type { Tallies } from "./tallies.ts";

const BODY_TAGS = new Set("div td article section blockquote p span dd li font pre".split(" "));
const FLOW_TAGS = new Set("p pre ul ol blockquote".split(" "));
/** A box with this much running text beside it is only a part of what was written. */
const MAX_BESIDE_CHARS = 30;
/** Below 1, so that many posts count for more than one wrapper around them all. */
const LENGTH_EXPONENT = 0.75;
/** A label such as "Reply" is short, and yet a body that holds it is too wide. Each counts as this many characters. */
const CLUTTER_CHARS = 15;
/** Beside a title, a text this short is a detail such as the number of replies. */
const MAX_DETAIL_CHARS = 30;
/** An avatar or a subject may come before the name or the date. */
const TOP_PIECES = 3;
/** A box with a date and less prose than this is the head of a post, and not its text. */
export const MAX_HEAD_CHARS = 30;
const FACTORS = { declared: 1.6, body: 1.2, text: 1.1, margin: 0.3, byline: 0.55 };

const isFlow = ({ element }: Box) => FLOW_TAGS.has(element.name) && !element.attribs.class;
export const isNamedBody = ({ element, named }: Box) => named.isBody || isDeclaredBody(element);

/** The running text that stands right in a box, or in its plain paragraphs. */
function runningCharsIn({ children, ownChars }: Box, tallies: Tallies): number {
  return children.reduce((chars, child) => (isFlow(child) ? chars + tallies.prose(child) : chars), ownChars);
}

/** In document order. */
export function possibleBodies({ boxes }: Outline, tallies: Tallies): Box[] {
  const withRunningText = new Set(boxes.filter((box) => runningCharsIn(box, tallies) > MAX_BESIDE_CHARS));
  return boxes.filter((box) => {
    if (!box.parent || box.inQuote || box.inTrimming || box.link) return false;
    if (box.end <= box.start || !BODY_TAGS.has(box.element.name) || isFlow(box)) return false;
    return !withRunningText.has(box.parent) || isNamedBody(box) || isSigned(openingOf(box), tallies);
  });
}

function namingFactor({ element, named }: Box): number {
  if (isDeclaredBody(element)) return FACTORS.declared;
  if (named.isBody) return FACTORS.body;
  return named.isText ? FACTORS.text : 1;
}

export const isSigned = (span: Span, tallies: Tallies) => tallies.stamps(span) > 0 && tallies.names(span) > 0;

const openingOf = ({ start, end }: Span) => ({ start, end: Math.min(end, start + EDGE_PIECES) });
const closingOf = ({ start, end }: Span) => ({ start: Math.max(start, end - EDGE_PIECES), end });

const isPanel = (edge: Span, tallies: Tallies) => isSigned(edge, tallies) || tallies.joinings(edge) > 0;

/** Whether a user panel, or a name and a date, open or close the box. It is then a whole post and not just its text. */
export function holdsByline(box: Span, tallies: Tallies): boolean {
  const top = { start: box.start, end: Math.min(box.end, box.start + TOP_PIECES) };
  if (tallies.stamps(top) > 0 || (tallies.names(top) > 0 && tallies.stamps(box) > 0)) return true;
  return isPanel(openingOf(box), tallies) || isPanel(closingOf(box), tallies);
}

export function purityOf(body: Box, tallies: Tallies): number {
  const prose = tallies.prose(body);
  return prose / (prose + CLUTTER_CHARS * (tallies.template(body) + tallies.labels(body)));
}

/** High for a box that holds much prose and little else. */
export function bodyScore(body: Box, tallies: Tallies): number {
  const prose = tallies.prose(body);
  if (prose === 0) return 0;
  const margin = body.inMargin ? FACTORS.margin : 1;
  const namesWithDates = Math.min(tallies.names(body), tallies.stamps(body));
  const bylines = namesWithDates > 1 ? 2 : 1;
  // A box with a second byline may hold two posts, which is worse than holding one byline.
  const byline = holdsByline(body, tallies) ? FACTORS.byline ** bylines : 1;
  return (prose * purityOf(body, tallies)) ** LENGTH_EXPONENT * namingFactor(body) * margin * byline;
}

/** Whether the text stands under a link to the page that it is taken from, as in a list of topics. */
export function isTeaser({ body, frame }: PostPlace, tallies: Tallies): boolean {
  const isWholeEntry = tallies.stamps(body) > 0 && tallies.titles(openingOf(body)) > 0;
  const isDetail = tallies.prose(body) < MAX_DETAIL_CHARS && tallies.titles(frame) > 0;
  return isWholeEntry || isDetail || tallies.titles({ start: frame.start, end: body.start }) > 0;
}

/** For each post, whether it has its date or its name in the same place as another. */
export function areSignedAlike(places: readonly PostPlace[], tallies: Tallies): boolean[] {
  const isShared = new Map<number, boolean>();
  const signings = places.map(({ frame }) => {
    const own = tallies.signings(frame).map(({ box }) => box.place);
    const distinct = own.filter((place, at) => own.indexOf(place) === at);
    for (const place of distinct) isShared.set(place, isShared.has(place));
    return distinct;
  });
  return signings.map((own) => own.some((place) => isShared.get(place)));
}
