// When the pages have shown that a parameter is a session id.
import { sessionIdsIn, withoutSessionIds } from "../../core/session-ids.ts";

/** Three fetches with one text, and none with another. */
const MIN_REPEATS = 2;
/** For a listing that has changed once, and for numbered ones, of which the first few may be empty. */
const MIN_REPEATS_IN_DOUBT = 20;
/** A listing that is never the same may be many listings, or one with a rotating box. It is given this many fetches. */
const MAX_DOUBTFUL_FETCHES = 30;
/** Forms such as `/share?sid=` are the same for each story, so each address with stories asks for this many more. */
const MIN_REPEATING_ADDRESSES = 3;

/** A URL's key, taken apart. */
export interface Suspect {
  /** The host and the parameters' names. */
  name: string;
  /** The key without them. */
  address: string;
  isRandom: boolean;
}

interface Fetch {
  key: string;
  /** Its item's. Absent without an item. */
  title: string | null | undefined;
  textPrint: string | undefined;
}

/** What one address gave under different values of the parameter, with its last fetch. */
export interface AddressNote extends Fetch {
  fetches: number;
  /** Those in a row that gave the same again. */
  repeats: number;
  /** Whether two of them gave items with different titles, or differed in some lesser way. */
  differs?: "items" | "pages";
  /** Whether it is among its name's `repeating`. */
  isCounted?: boolean;
}

/** How many addresses gave one item under different values, and how many gave different ones. */
export interface NameNote {
  repeating: number;
  differing: number;
}

export const nameAt = (key: string, name: string) => `${key.split("/", 3)[2]} ${name}`;

/** `key` has no sure session id left. */
export function suspectOf(key: string): Suspect | undefined {
  const all = sessionIdsIn(key);
  if (all.length === 0) return undefined;
  // In `?session=12&sid=0f3a…`, the short one names the page.
  const isRandom = all.some((id) => id.isRandom);
  const names = all.filter((id) => id.isRandom === isRandom).map(({ name }) => name);
  const address = withoutSessionIds(key, (id) => id.isRandom === isRandom);
  return { name: nameAt(key, names.join("&")), address, isRandom };
}

/** `isCopy` says that its item was stored already. */
export function withFetch(
  before: AddressNote | undefined,
  { isCopy, ...fetch }: Fetch & { isCopy: boolean },
): AddressNote {
  const hasItem = fetch.title !== undefined;
  const isSame = hasItem ? isCopy : before !== undefined && before.textPrint === fetch.textPrint;
  const note: AddressNote = {
    ...before,
    ...fetch,
    fetches: (before?.fetches ?? 0) + 1,
    repeats: isSame ? (before?.repeats ?? 0) + 1 : 0,
  };
  if (!before || isSame) return note;
  const isOtherStory = hasItem && before.title !== undefined && before.title !== fetch.title;
  return { ...note, differs: isOtherStory ? "items" : "pages" };
}

export function isProvenAt({ isRandom }: Suspect, note: AddressNote | undefined): boolean {
  if (!note || note.differs === "items") return false;
  const isInDoubt = note.differs !== undefined || (!isRandom && note.title === undefined);
  return note.repeats >= (isInDoubt ? MIN_REPEATS_IN_DOUBT : MIN_REPEATS);
}

export const isProvenEverywhere = (note: NameNote | undefined) =>
  note !== undefined && note.repeating >= MIN_REPEATING_ADDRESSES * (1 + note.differing);

/** A short value may be a section's number: idle in an article's address, but not in the section's own. */
export function isSessionId(suspect: Suspect, name: NameNote | undefined, own: AddressNote | undefined): boolean {
  const isDoubtful = own?.differs !== undefined && own.fetches < MAX_DOUBTFUL_FETCHES;
  return isProvenAt(suspect, own) || (suspect.isRandom && isProvenEverywhere(name) && !isDoubtful);
}
