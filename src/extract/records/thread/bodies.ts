// How likely an element is to hold one post's text, all of it and nothing else.
import { EDGE_PIECES, type PostPlace } from "./frames.ts";
import type { Box, Outline, Span } from "./outline.ts";
import { isDeclaredBody, namesBody, namesText } from "./parts.ts";
import type { Tallies } from "./tallies.ts";

const BODY_TAGS = new Set("div td article section blockquote p span dd li font pre".split(" "));
const FLOW_TAGS = new Set("p pre ul ol blockquote".split(" "));
/** A box with this much running text beside it is only a part of what was written. */
const MAX_BESIDE_CHARS = 30;
/** Below 1, so that many posts count for more than one wrapper around them all. */
const LENGTH_EXPONENT = 0.75;
const FACTORS = { declared: 1.6, body: 1.2, text: 1.1, margin: 0.3, byline: 0.55 };

const isFlow = ({ element }: Box) => FLOW_TAGS.has(element.name) && !element.attribs.class;
export const isNamedBody = ({ element, naming }: Box) => isDeclaredBody(element) || namesBody(naming);

function childrenThatMayBeBodies(parent: Box, tallies: Tallies): Box[] {
  const flow = parent.children.filter(isFlow);
  const runningChars = flow.reduce((chars, box) => chars + tallies.prose(box), parent.ownChars);
  return parent.children.filter((box) => {
    const isEligible = BODY_TAGS.has(box.element.name) && box.end > box.start && !isFlow(box);
    if (!isEligible || box.inQuote || box.inTrimming || box.link) return false;
    return runningChars <= MAX_BESIDE_CHARS || isNamedBody(box);
  });
}

/** In document order. */
export function possibleBodies({ boxes }: Outline, tallies: Tallies): Box[] {
  const possible = new Set(boxes.flatMap((box) => childrenThatMayBeBodies(box, tallies)));
  return boxes.filter((box) => possible.has(box));
}

function namingFactor({ element, naming }: Box): number {
  if (isDeclaredBody(element)) return FACTORS.declared;
  if (namesBody(naming)) return FACTORS.body;
  return namesText(naming) ? FACTORS.text : 1;
}

export const isSigned = (span: Span, tallies: Tallies) => tallies.stamps(span) > 0 && tallies.names(span) > 0;

/** Whether a name and a date open or close the box, which is then a whole post and not just its text. */
export function holdsByline({ start, end }: Span, tallies: Tallies): boolean {
  const opening = { start, end: Math.min(end, start + EDGE_PIECES) };
  const closing = { start: Math.max(start, end - EDGE_PIECES), end };
  return isSigned(opening, tallies) || isSigned(closing, tallies);
}

/** High for a box that holds much prose and little else. `clutter` is more that counts against it, in characters. */
export function bodyScore(body: Box, tallies: Tallies, clutter = 0): number {
  const prose = tallies.prose(body);
  if (prose === 0) return 0;
  const purity = prose / (prose + tallies.template(body) + clutter);
  const margin = body.inMargin ? FACTORS.margin : 1;
  const byline = holdsByline(body, tallies) ? FACTORS.byline : 1;
  return (prose * purity) ** LENGTH_EXPONENT * namingFactor(body) * margin * byline;
}

/** Whether the text stands under a link to the page that it is taken from, as in a list of topics. */
export function isTeaser({ body, frame }: PostPlace, tallies: Tallies): boolean {
  const opensWithTitle = tallies.titles({ start: body.start, end: Math.min(body.end, body.start + 2) }) > 0;
  const isWholeEntry = tallies.stamps(body) > 0 && opensWithTitle;
  return isWholeEntry || tallies.titles({ start: frame.start, end: body.start }) > 0;
}
