// Finds who wrote each post.
import { appendTo } from "../../../core/lists.ts";
import { bylinePieces, isMemberLink } from "./byline.ts";
import type { PostPlace } from "./frames.ts";
import { datesPost, mentionsEdit } from "./other-days.ts";
import { boxesAround, findAround, type Outline, type Piece } from "./outline.ts";

const MAX_NAME_CHARS = 40;
const NAMING_STEPS = 3;
const WRAPPER_STEPS = 10;
const NEAR_NAME = /\b(?:name|user|member|profile)\b/;
const LABEL = /^(?:by|von|par|de|from|posted by|author|says|wrote|op|re|on|at|profile|pm|只看该作者|楼主)\W*$|[:：]$/i;
/** What stands before the name of someone who did not write the post. */
const OTHER_USER = /edit|modifi|bearbeitet|geändert|last (?:post|reply)|repl(?:y|ying|ied) to|liked|thank|编辑|@$/i;

const POINTS = {
  named: 3,
  memberLink: 3,
  declared: 3,
  nearName: 1,
  bold: 1,
  first: 1,
  firstMarked: 1.5,
  repeated: 2,
  editor: -3,
  otherUser: -6,
};
const NEAREST_FIRST = [-1, 1, -2, 2, 3];
const MIN_POINTS = 1.5;

function mayBeName(piece: Piece): boolean {
  const { text, node, box, isStamp } = piece;
  if (!node || isStamp || box.inQuote || box.inCode || text.length > MAX_NAME_CHARS) return false;
  return text.length > 1 && /\p{L}|^\d{5}/u.test(text) && !LABEL.test(text) && !mentionsEdit(piece);
}

const isMention = ({ box, text }: Piece) => text.startsWith("@") && (box.parent?.ownChars ?? 0) > 0;

/** How plainly the markup says that a piece is a user's name. 0 if it does not. */
export function namePoints(piece: Piece): number {
  if (piece.text.length > MAX_NAME_CHARS) return 0;
  const telling = findAround(piece.box, NAMING_STEPS, ({ named }) => named.isAuthor || named.isUserDetail);
  const isNamed = telling !== undefined && !telling.named.isUserDetail;
  const points = (isNamed ? POINTS.named : 0) + (isMemberLink(piece) ? POINTS.memberLink : 0);
  return points > 0 && mayBeName(piece) && !isMention(piece) ? points : 0;
}

function pointsOf(piece: Piece, { frame }: PostPlace, { pieces }: Outline): number {
  const around = boxesAround(piece.box, NAMING_STEPS);
  const previous = piece.at > frame.start ? pieces[piece.at - 1] : undefined;
  const isInSameLink = piece.box.link !== undefined && previous?.box.link === piece.box.link;
  const before = previous && !isInSameLink ? previous.text : "";
  let points = namePoints(piece);
  const nearestStamp = NEAREST_FIRST.map((offset) => pieces[piece.at + offset]).find(
    (near) => near?.isStamp && near.node,
  );
  if (nearestStamp && mentionsEdit(nearestStamp)) points += POINTS.editor;
  if (around.some(({ element }) => element.attribs.itemprop === "name")) points += POINTS.declared;
  if (around.some(({ named }) => NEAR_NAME.test(named.words))) points += POINTS.nearName;
  if (around.some(({ element }) => /^(?:b|strong|cite|a)$/.test(element.name))) points += POINTS.bold;
  if (piece.box.inTrimming || (before.length < 2 * MAX_NAME_CHARS && OTHER_USER.test(before)))
    points += POINTS.otherUser;
  return points;
}

interface Name {
  piece: Piece;
  place: number;
  points: number;
}

/** The names that a post's avatar and its wrappers have in their attributes. */
function attributeNames(post: PostPlace, outline: Outline): Set<string | undefined> {
  const pictures = bylinePieces(post, outline).filter(({ box }) => box.element.name === "img");
  const wrappers = boxesAround(post.body, WRAPPER_STEPS);
  return new Set([
    ...pictures.map(({ box }) => box.element.attribs.alt?.replace(/'s avatar$/i, "")),
    ...wrappers.map(({ element: { attribs } }) => attribs["data-author"] ?? attribs["data-username"] ?? attribs.author),
  ]);
}

/** The first piece at each place, since a name comes before the rank and the town that are marked like it. */
function namesOf(post: PostPlace, outline: Outline): Name[] {
  const names = new Map<number, Name>();
  const pieces = bylinePieces(post, outline).filter(mayBeName);
  const firstMarked = pieces.find((piece) => namePoints(piece) > 0);
  const repeated = attributeNames(post, outline);
  for (const piece of pieces) {
    const place = piece.box.place;
    const orderPoints = (piece === pieces[0] ? POINTS.first : 0) + (piece === firstMarked ? POINTS.firstMarked : 0);
    const points = pointsOf(piece, post, outline) + orderPoints + (repeated.has(piece.text) ? POINTS.repeated : 0);
    if (points > (names.get(place)?.points ?? Number.NEGATIVE_INFINITY)) names.set(place, { piece, place, points });
  }
  return [...names.values()];
}

const VARIETY_POINTS = 2;

/** Several people write in most threads, so a place that always says the same holds a label such as "Send message". */
function varietyPoints(texts: readonly string[]): number {
  if (texts.length < 2) return 0;
  return new Set(texts).size > 1 ? VARIETY_POINTS / 2 : -VARIETY_POINTS / 2;
}

/** The piece that names each post's author. */
function namingPieces(posts: readonly PostPlace[], outline: Outline): (Piece | undefined)[] {
  const candidates = posts.map((post) => namesOf(post, outline));
  const textsAt = new Map<number, string[]>();
  for (const { place, piece } of candidates.flat()) appendTo(textsAt, place, piece.text);
  const bonuses = new Map(
    Array.from(textsAt, ([place, texts]) => [place, varietyPoints(texts) + texts.length / posts.length]),
  );
  const total = ({ place, points }: Name) => points + (bonuses.get(place) ?? 0);
  return candidates.map(
    (names) =>
      names.filter((name) => name.points > 0 && total(name) > MIN_POINTS).sort((a, b) => total(b) - total(a))[0]?.piece,
  );
}

const NAME_IN_STAMP = /(?:^|\s)(?:by|von|par|por) (\S{2,40})(?: (?:»|on|am|le|el|[-–·]) |,|$)/i;

/** A guest's name is often no element of its own, as in "by Ann » 5 March 2024". */
function nameBesideDate(post: PostPlace, outline: Outline): string | undefined {
  const stamp = bylinePieces(post, outline).find((piece) => piece.node && datesPost(piece, outline));
  return NAME_IN_STAMP.exec(stamp?.text ?? "")?.[1];
}

const bareName = ({ text }: Piece) => text.replace(/^(?:(?:posted )?by|von|par) |^@| ?[,·•»|]$/gi, "");

export function authorsOf(posts: readonly PostPlace[], outline: Outline): (string | undefined)[] {
  const pieces = namingPieces(posts, outline);
  return posts.map((post, at) => (pieces[at] ? bareName(pieces[at]) : nameBesideDate(post, outline)));
}
