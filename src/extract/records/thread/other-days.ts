// Tells a post's own date from the others around it: the day its author joined, an edit, a topic's last reply.
import { UPDATE_WORDS } from "../../metadata/dates/wording.ts";
import { boxesAround, type Outline, type Piece } from "./outline.ts";

const JOINING =
  /join|regist|\bsince\b|\bseit\b|inscri|iscri|ingreso|dołączył|last (?:seen|active|activity|visit|post|reply|online)|latest|letzter? |dernier|регистрац|注册|註冊|最后(?:登录|发表|回复)/i;
const EDITING = /\bedit|bearbeit|modifi|编辑|редакт/i;
const OTHER_DAY_NAME = /\b(?:join|regist|edit(?:ed)?\b|modified|last ?(?:post|edit|reply))/;
const BARE_TIME = /^\d\d?:\d\d(?::\d\d)? ?(?:[ap]m|uhr)?$/i;
const MAX_LABEL_CHARS = 40;
/** A label may be parted from its date by a time of day, or by the date's own attribute. */
const LABEL_REACH_PIECES = 2;

const isOtherDay = (words: string) => JOINING.test(words) || EDITING.test(words) || UPDATE_WORDS.test(words);

/** "Joined 2002" has its own value and says nothing of its neighbour, and "Edit" in a link is a button. */
function isLabel({ text, box, isStamp }: Piece): boolean {
  return !isStamp && !box.link && text.length <= MAX_LABEL_CHARS && !/\d/.test(text);
}

export const mentionsEdit = ({ text }: Piece) =>
  text.length <= MAX_LABEL_CHARS && /\bedited\b|bearbeitet|modifié|编辑/i.test(text);

/** Whether the piece belongs to a user panel, by telling when its user joined. */
export function datesJoining({ at, text, isStamp }: Piece, { pieces }: Outline): boolean {
  const before = pieces[at - 1];
  return isStamp && (JOINING.test(text) || (before !== undefined && isLabel(before) && JOINING.test(before.text)));
}

/** Whether the piece is a stamp that nothing in its words, its label or its classes gives to another event. */
export function datesPost(piece: Piece, { pieces }: Outline): boolean {
  const { at, box, text, isStamp } = piece;
  if (!isStamp || isOtherDay(text)) return false;
  const shown = pieces[at + 1];
  if (!piece.node && shown?.box === box && isOtherDay(shown.text)) return false;
  const before = pieces.slice(Math.max(0, at - LABEL_REACH_PIECES), at).findLast(({ node }) => node);
  if (before?.isStamp && BARE_TIME.test(text)) return false;
  if (before && isLabel(before) && isOtherDay(before.text)) return false;
  // In German the verb comes last.
  const after = pieces.slice(at + 1, at + 1 + LABEL_REACH_PIECES).find((next) => next.box === box && isLabel(next));
  if (after && EDITING.test(after.text)) return false;
  return !boxesAround(box, 2).some(({ named }) => OTHER_DAY_NAME.test(named.words));
}
