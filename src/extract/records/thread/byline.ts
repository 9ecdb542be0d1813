// The pieces of a post that may say who wrote it and when.
import { EDGE_PIECES, type PostPlace } from "./frames.ts";
import { datesPost, mentionsEdit } from "./other-days.ts";
import { holds, type Outline, type Piece } from "./outline.ts";
import { isMemberAddress } from "./signs.ts";

const MAX_LABEL_CHARS = 40;
/** A note of an edit and the post's number may follow the date. */
const MAX_TAIL_PIECES = 10;
const CONNECTIVE = /^\P{L}*(?:(?:posted |written )?by|on|at|says|said|wrote|von|am|schrieb|par|le)?\P{L}*$/iu;

const isShort = ({ text, isStamp }: Piece) => isStamp || text.length <= MAX_LABEL_CHARS;
export const isMemberLink = ({ box }: Piece) =>
  !box.inQuote && box.link !== undefined && isMemberAddress(box.link.element.attribs.href ?? "");

function isWritten(piece: Piece): boolean {
  const { box, text, isStamp } = piece;
  return !isStamp && !box.link && !box.inTrimming && !CONNECTIVE.test(text) && !mentionsEdit(piece);
}

/** The pieces that open a body up to its date, as in "Ann says: 5 March", or else up to a link to its author. */
function headOf(inside: readonly Piece[]): Piece[] {
  const edge = inside.slice(0, EDGE_PIECES);
  const stampAt = edge.findIndex(({ isStamp }) => isStamp);
  const start = edge[stampAt]?.at ?? 0;
  const stamp = { start, end: start + 1 };
  const isParagraph = ({ box }: Piece) => box.element.name === "p" && !holds(box, stamp);
  const opensWithDate = stampAt >= 0 && edge.slice(0, stampAt).every((piece) => isShort(piece) && !isParagraph(piece));
  const textAt = opensWithDate ? inside.findIndex((piece, at) => at > stampAt && isWritten(piece)) : -1;
  if (textAt >= 0) {
    // Any other link after the date is the start of the text.
    const last = inside
      .slice(0, Math.min(textAt, EDGE_PIECES))
      .findLastIndex((piece) => !piece.box.link || piece.isStamp || isMemberLink(piece));
    return inside.slice(0, last + 1);
  }
  const nameAt = edge.findIndex(({ node }) => node);
  const name = edge[nameAt];
  return name && isMemberLink(name) && !name.text.startsWith("@") ? edge.slice(0, nameAt + 1) : [];
}

/** The pieces that close a body from its date on, with a name just before that, as in "– Ann, 5 March #3". */
function tailOf(rest: readonly Piece[]): Piece[] {
  const edge = rest.slice(-MAX_TAIL_PIECES);
  const short = edge.slice(edge.findLastIndex((piece) => !isShort(piece)) + 1);
  const stampAt = short.findIndex(({ isStamp }) => isStamp);
  if (stampAt < 0) return [];
  const isSigning = (piece: Piece) => isMemberLink(piece) || CONNECTIVE.test(piece.text);
  return short.slice(short.slice(0, stampAt).findLastIndex((piece) => !isSigning(piece)) + 1);
}

/** Where no element holds the text alone, the name and the date are at the ends of the body. */
export function bylineInBody({ body, frame }: PostPlace, outline: Outline): Piece[] {
  const { pieces } = outline;
  const outside = [...pieces.slice(frame.start, body.start), ...pieces.slice(body.end, frame.end)];
  if (outside.some((piece) => datesPost(piece, outline))) return [];
  const inside = pieces.slice(body.start, body.end);
  const head = headOf(inside);
  const byline = head.some(({ isStamp }) => isStamp) ? head : [...head, ...tailOf(inside.slice(head.length))];
  return byline.some(({ isStamp }) => isStamp) ? byline : [];
}

export function bylinePieces(post: PostPlace, outline: Outline): Piece[] {
  const { body, frame } = post;
  const { pieces } = outline;
  return [
    ...pieces.slice(frame.start, body.start),
    ...bylineInBody(post, outline),
    ...pieces.slice(body.end, frame.end),
  ];
}
