// Learns which parameters are session ids, and takes those out of keys, inside the caller's transaction.
// A request keeps its session id, since a site may need it.
import { WALL_REASONS } from "../../../core/outcomes.ts";
import { hashText } from "../../../core/random.ts";
import { sessionIdsIn, spelledLike, withoutSureSessionIds } from "../../../core/session-ids.ts";
import type { Effects, RequestResult, Target } from "../../frontier.ts";
import {
  type AddressNote,
  isProvenAt,
  isProvenEverywhere,
  isSessionId,
  type NameNote,
  nameOnHost,
  parameterOf,
  type SuspectKey,
  suspectOf,
  withFetch,
} from "../../traps/session-evidence.ts";
import type { UrlStanding } from "../run/url-history.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import type { SessionRekeyer } from "./session-rekeyer.ts";
import { type TrapNotes, trapNotes } from "./trap-notes.ts";

const NO_EVIDENCE: NameNote = { repeating: 0, differing: 0 };

/** A hash of the item's text, or else of the page's. */
const printOf = ({ item, textPrint }: RequestResult) => (item?.content ? String(hashText(item.content)) : textPrint);
/** What an address's note is filed under. */
const subjectOf = ({ name, address }: SuspectKey) => `${name} ${address}`;
const addressOf = (key: string) => suspectOf(key)?.address ?? key;

/** A wall is the same in front of any story, and so proves nothing. Neither does a reply without a text. */
function isEvidence({ reason, item, textPrint }: RequestResult): boolean {
  const isWall = reason !== undefined && WALL_REASONS.includes(reason.code);
  return !isWall && (item !== undefined || textPrint !== undefined);
}

export const sessionNotes = (connection: BufferedConnection, spiderId: number) => ({
  names: trapNotes<NameNote>(connection, spiderId, "name"),
  addresses: trapNotes<AddressNote>(connection, spiderId, "address"),
});

/** Makes a function that takes the sure and the proven session ids out of keys. */
export function sessionStripper({ names, addresses }: ReturnType<typeof sessionNotes>) {
  return async (keys: readonly string[]): Promise<string[]> => {
    const withoutSureIds = keys.map(withoutSureSessionIds);
    const suspects = withoutSureIds.map(suspectOf);
    const present = suspects.filter((suspect) => suspect !== undefined);
    const byName = await names.readAll(present.map(({ name }) => name));
    const byAddress = await addresses.readAll(present.map(subjectOf));
    const isProven = (suspect: SuspectKey) =>
      isSessionId(suspect, byName.get(suspect.name), byAddress.get(subjectOf(suspect)));
    return withoutSureIds.map((key, index) => {
      const suspect = suspects[index];
      return suspect && isProven(suspect) ? suspect.address : key;
    });
  };
}

export class SessionKeeper {
  readonly #names: TrapNotes<NameNote>;
  readonly #addresses: TrapNotes<AddressNote>;
  readonly #strip: ReturnType<typeof sessionStripper>;
  readonly #runId: number;
  readonly #rekeyer: SessionRekeyer;
  /** The names that are known to have a note, which spares a lookup. */
  readonly #notedNames = new Set<string>();

  constructor(connection: BufferedConnection, spiderId: number, runId: number, rekeyer: SessionRekeyer) {
    this.#runId = runId;
    const notes = sessionNotes(connection, spiderId);
    this.#names = notes.names;
    this.#addresses = notes.addresses;
    this.#strip = sessionStripper(notes);
    this.#rekeyer = rekeyer;
  }

  /** The targets, with the sure and the proven session ids taken out of their keys. */
  async withStableKeys<T extends Target>(targets: T[], effects: Effects): Promise<T[]> {
    const keys = targets.map(({ key }) => key).filter((key) => sessionIdsIn(key).length > 0);
    if (keys.length === 0) return targets;
    for (const key of keys) await this.meet(key, effects);
    const stripped = await this.#strip(keys);
    const stable = new Map(keys.map((key, at) => [key, stripped[at] as string]));
    return targets.map((target) => ({ ...target, key: stable.get(target.key) ?? target.key }));
  }

  /** Earlier releases left session ids in keys. The first time that a spider meets a parameter, it mends those rows. */
  async meet(key: string, effects: Effects): Promise<void> {
    for (const { name, isSure } of sessionIdsIn(key)) {
      if (isSure && (await this.#isFirstMeeting(nameOnHost(key, name))))
        await this.#rekeyer.rekeyAll(name, async (keys) => keys.map(withoutSureSessionIds), effects);
    }
    const name = suspectOf(withoutSureSessionIds(key))?.name;
    if (name !== undefined && (await this.#isFirstMeeting(name)))
      await this.#rekeyer.offerAsOriginals(parameterOf(name), addressOf);
  }

  /**
   * Takes out of the item's URL the session ids that its key has lost. It also gives the result a canonical key, by which
   * the store finds an item whose URL differs only in a suspected session id, and compares the two.
   */
  async withStableItem(key: string, result: RequestResult): Promise<RequestResult> {
    const { item } = result;
    if (!item) return result;
    const originalKey = await this.#likelyOriginal(key, result);
    return {
      ...result,
      item: { ...item, url: spelledLike(key, item.url) },
      canonicalKey: originalKey === key ? undefined : originalKey,
    };
  }

  /** Weighs what a URL gave at its first fetch, after that has been recorded. */
  async learn(page: UrlStanding, result: RequestResult, effects: Effects): Promise<void> {
    const suspect = suspectOf(page.key);
    if (!suspect || !isEvidence(result)) return;
    const before = await this.#addresses.read(subjectOf(suspect));
    const isRefetch = page.firstRunId !== this.#runId || before?.key === page.key;
    const isDisproven = before?.differs === "items";
    if (isRefetch || isDisproven) return;
    const isCopy = result.item !== undefined && page.reason === "copy";
    const note = withFetch(before, { key: page.key, title: result.item?.title, textPrint: printOf(result), isCopy });
    const beginsToRepeat = isCopy && suspect.isRandom && !note.isCounted;
    const beginsToDiffer = note.differs === "items";
    await this.#addresses.write(subjectOf(suspect), { ...note, isCounted: note.isCounted || beginsToRepeat });
    if (beginsToRepeat || beginsToDiffer) {
      await this.#count(suspect, { repeating: Number(beginsToRepeat), differing: Number(beginsToDiffer) }, effects);
    }
    if (isProvenAt(suspect, note)) await this.#rekeyer.rekey(page, suspect.address);
  }

  /** The key that the same item is likeliest to be stored under: its canonical URL's, or its own without the suspect. */
  async #likelyOriginal(key: string, result: RequestResult): Promise<string> {
    const ownKey = withoutSureSessionIds(key);
    const canonicalKey = result.canonicalKey && withoutSureSessionIds(result.canonicalKey);
    const suspect = suspectOf(ownKey);
    if (suspect && (await this.#namesStories(suspect, result))) return canonicalKey ?? ownKey;
    const address = suspect?.address ?? ownKey;
    // A canonical URL that is only this address with another session id says nothing.
    const isCanonicalElsewhere = canonicalKey !== undefined && addressOf(canonicalKey) !== addressOf(address);
    return isCanonicalElsewhere ? canonicalKey : address;
  }

  /** Whether the suspected parameter has been seen to tell one story from another at this address. */
  async #namesStories(suspect: SuspectKey, result: RequestResult): Promise<boolean> {
    const note = await this.#addresses.read(subjectOf(suspect));
    if (!note) return false;
    // Numbered notices may share their title and nearly all of their text, so for a short value any difference counts.
    const isOtherNotice = !suspect.isRandom && note.textPrint !== printOf(result);
    return note.differs === "items" || isOtherNotice;
  }

  /** Adds to the evidence on the whole host, and rekeys all that is stored if that completes a proof. */
  async #count({ name }: SuspectKey, more: NameNote, effects: Effects): Promise<void> {
    const before = (await this.#names.read(name)) ?? NO_EVIDENCE;
    const note = { repeating: before.repeating + more.repeating, differing: before.differing + more.differing };
    // A proof stands, since keys have been changed on the strength of it.
    if (isProvenEverywhere(before)) return;
    await this.#names.write(name, note);
    if (isProvenEverywhere(note)) await this.#rekeyer.rekeyAll(parameterOf(name), this.#strip, effects);
  }

  /** True only once for each name and spider, since it starts the name's note. */
  async #isFirstMeeting(name: string): Promise<boolean> {
    if (this.#notedNames.has(name)) return false;
    this.#notedNames.add(name);
    if (await this.#names.read(name)) return false;
    await this.#names.write(name, NO_EVIDENCE);
    return true;
  }
}
