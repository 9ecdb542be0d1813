// Tells from what pages give whether a parameter such as `sid` is a session id, or names the page.
//
// The evidence is of two kinds. An `AddressNote` says whether one address, which is a URL without the parameter, gave the
// same page under different values of it. A `NameNote` counts such addresses for the parameter on a whole host.
import { sessionIdsIn, withoutSessionIds } from "../../core/session-ids.ts";

/** Two repeats are three fetches with one text. */
const MIN_REPEATS = 2;
/** More are needed of a listing that has changed once, and of numbered listings, of which the first few may be empty. */
const MIN_REPEATS_IN_DOUBT = 20;
/** A listing that is never the same may be many listings, or one with a rotating box. It is given this many fetches. */
const MAX_DOUBTFUL_FETCHES = 30;
/**
 * The addresses that must repeat for a proof on the whole host. Even a story's id repeats at an address such as
 * `/share?sid=`, so as many again are needed for each address at which the parameter gave different stories.
 */
const MIN_REPEATING_ADDRESSES = 3;

/** A URL's key that has parameters which may be a session id. */
export interface SuspectKey {
  /** The host and the parameters' names, from `nameOnHost`. */
  name: string;
  /** The key without those parameters. */
  address: string;
  /** Whether their values are too long to be numbers that count pages. */
  isRandom: boolean;
}

interface AddressFetch {
  key: string;
  /** The title of the item that it gave. Undefined if it gave none. */
  title: string | null | undefined;
  /** A hash of its text. */
  textPrint: string | undefined;
}

/** What one address gave under different values of the parameter, with its last fetch. */
export interface AddressNote extends AddressFetch {
  fetches: number;
  /** The latest fetches in a row that gave the same again. */
  repeats: number;
  /** Set once two fetches have differed: `items` if they gave items with different titles, and otherwise `pages`. */
  differs?: "items" | "pages";
  /** Whether the address has been counted in its `NameNote`'s `repeating`. */
  isCounted?: boolean;
}

/** How many addresses gave one item under different values, and how many gave different ones. */
export interface NameNote {
  repeating: number;
  differing: number;
}

/** `example.com sid`, for the parameter `sid` in the key `https://example.com/a?sid=1`. */
export function nameOnHost(key: string, parameter: string): string {
  const [_scheme, _empty, host] = key.split("/", 3);
  return `${host} ${parameter}`;
}

/** The first parameter in a `SuspectKey`'s name. Every key with that name holds this text. */
export function parameterOf(name: string): string {
  const [_host, parameter] = name.split(/[ &]/);
  return parameter as string;
}

/** `key` must be without the session ids that are sure by their names alone. */
export function suspectOf(key: string): SuspectKey | undefined {
  const all = sessionIdsIn(key);
  if (all.length === 0) return undefined;
  // In `?session=12&sid=0f3a…` the short value names the page, so only the random one is suspected.
  const isRandom = all.some((id) => id.isRandom);
  const names = all.filter((id) => id.isRandom === isRandom).map(({ name }) => name);
  const address = withoutSessionIds(key, (id) => id.isRandom === isRandom);
  return { name: nameOnHost(key, names.join("&")), address, isRandom };
}

/** The note after one more fetch. `isCopy` says that the fetch's item was stored already. */
export function withFetch(
  before: AddressNote | undefined,
  { isCopy, ...fetch }: AddressFetch & { isCopy: boolean },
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

/** Whether the parameter has been shown to be a session id at this one address. */
export function isProvenAt({ isRandom }: SuspectKey, note: AddressNote | undefined): boolean {
  if (!note || note.differs === "items") return false;
  const mayBeNumberedListing = !isRandom && note.title === undefined;
  const isInDoubt = note.differs !== undefined || mayBeNumberedListing;
  return note.repeats >= (isInDoubt ? MIN_REPEATS_IN_DOUBT : MIN_REPEATS);
}

export const isProvenEverywhere = (note: NameNote | undefined) =>
  note !== undefined && note.repeating >= MIN_REPEATING_ADDRESSES * (1 + note.differing);

export function isSessionId(suspect: SuspectKey, name: NameNote | undefined, own: AddressNote | undefined): boolean {
  if (isProvenAt(suspect, own)) return true;
  // A short value may be a section's number, which means nothing in an article's address but does in the section's own.
  if (!suspect.isRandom) return false;
  const isStillInDoubt = own?.differs !== undefined && own.fetches < MAX_DOUBTFUL_FETCHES;
  return isProvenEverywhere(name) && !isStillInDoubt;
}
