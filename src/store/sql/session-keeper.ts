// Learns which parameters are session ids, and takes those out of keys, inside the caller's transaction.
// A request keeps its session id, since a site may need it.
import { WALL_REASONS } from "../../core/outcomes.ts";
import { hashText } from "../../core/random.ts";
import { sessionIdsIn, spelledLike, withoutSureSessionIds } from "../../core/session-ids.ts";
import type { Effects, RequestResult, Target } from "../frontier.ts";
import {
  type AddressNote,
  isProvenAt,
  isProvenEverywhere,
  isSessionId,
  type NameNote,
  nameAt,
  type Suspect,
  suspectOf,
  withFetch,
} from "../traps/session-evidence.ts";
import type { Connection } from "./connection.ts";
import type { SessionRekeyer } from "./session-rekeyer.ts";
import { type TrapNotes, trapNotes } from "./trap-notes.ts";
import type { UrlStanding } from "./url-history.ts";

const NO_EVIDENCE: NameNote = { repeating: 0, differing: 0 };

const printOf = ({ item, textPrint }: RequestResult) => (item?.content ? String(hashText(item.content)) : textPrint);
const subjectOf = ({ name, address }: Suspect) => `${name} ${address}`;
const addressOf = (key: string) => suspectOf(key)?.address ?? key;
/** What every key with that `Suspect.name` holds. */
const spellingOf = (name: string) => name.split(/[ &]/)[1] as string;

/** Gives each of the keys without the session ids that are known to be such. */
export function sessionStripper(connection: Connection, spiderId: number) {
  const names = trapNotes<NameNote>(connection, spiderId, "name");
  const addresses = trapNotes<AddressNote>(connection, spiderId, "address");
  return async (keys: readonly string[]): Promise<string[]> => {
    const rests = keys.map(withoutSureSessionIds);
    const suspects = rests.map(suspectOf);
    const present = suspects.filter((suspect) => suspect !== undefined);
    const byName = await names.readAll(present.map(({ name }) => name));
    const byAddress = await addresses.readAll(present.map(subjectOf));
    return suspects.map((suspect, at) =>
      suspect && isSessionId(suspect, byName.get(suspect.name), byAddress.get(subjectOf(suspect)))
        ? suspect.address
        : (rests[at] as string),
    );
  };
}

export class SessionKeeper {
  readonly #names: TrapNotes<NameNote>;
  readonly #addresses: TrapNotes<AddressNote>;
  readonly #strip: ReturnType<typeof sessionStripper>;
  readonly #runId: number;
  readonly #rekeyer: SessionRekeyer;
  /** The names that have a note. */
  readonly #met = new Set<string>();

  constructor(connection: Connection, spiderId: number, runId: number, rekeyer: SessionRekeyer) {
    this.#runId = runId;
    this.#names = trapNotes(connection, spiderId, "name");
    this.#addresses = trapNotes(connection, spiderId, "address");
    this.#strip = sessionStripper(connection, spiderId);
    this.#rekeyer = rekeyer;
  }

  /** The targets, under keys without the session ids that are known to be such. */
  async withStableKeys<T extends Target>(targets: T[], effects: Effects): Promise<T[]> {
    const keys = targets.map(({ key }) => key).filter((key) => sessionIdsIn(key).length > 0);
    if (keys.length === 0) return targets;
    for (const key of keys) await this.meet(key, effects);
    const stripped = await this.#strip(keys);
    const stable = new Map(keys.map((key, at) => [key, stripped[at] as string]));
    return targets.map((target) => ({ ...target, key: stable.get(target.key) ?? target.key }));
  }

  /** The first time that a spider meets a name, it takes over what an earlier release stored with it. */
  async meet(key: string, effects: Effects): Promise<void> {
    for (const { name, isSure } of sessionIdsIn(key)) {
      if (isSure && (await this.#isNew(nameAt(key, name))))
        await this.#rekeyer.rekeyAll(name, async (keys) => keys.map(withoutSureSessionIds), effects);
    }
    const name = suspectOf(withoutSureSessionIds(key))?.name;
    if (name !== undefined && (await this.#isNew(name)))
      await this.#rekeyer.offerAsOriginals(spellingOf(name), addressOf);
  }

  /** Takes from the item's URL what its key is without, and has it compared with those that differ only in what is left. */
  async prepare(key: string, result: RequestResult): Promise<RequestResult> {
    const { item } = result;
    if (!item) return result;
    const suspect = suspectOf(withoutSureSessionIds(key));
    const note = suspect && (await this.#addresses.read(subjectOf(suspect)));
    // Numbered notices may share their title and nearly all of their text.
    const isOtherNotice = suspect?.isRandom === false && note !== undefined && note.textPrint !== printOf(result);
    const areStories = note?.differs === "items" || isOtherNotice;
    const address = suspect && !areStories ? suspect.address : withoutSureSessionIds(key);
    const canonicalKey = result.canonicalKey && withoutSureSessionIds(result.canonicalKey);
    // A canonical URL that has a session id too says nothing.
    const isTelling = canonicalKey !== undefined && (areStories || addressOf(canonicalKey) !== addressOf(address));
    const original = isTelling ? canonicalKey : address;
    return {
      ...result,
      item: { ...item, url: spelledLike(key, item.url) },
      canonicalKey: original === key ? undefined : original,
    };
  }

  /** Weighs what a URL gave at its first fetch, after that has been recorded. */
  async learn(page: UrlStanding, result: RequestResult, effects: Effects): Promise<void> {
    const suspect = suspectOf(page.key);
    // A wall is the same in front of any story.
    const isWall = result.reason !== undefined && WALL_REASONS.includes(result.reason.code);
    if (!suspect || isWall || (!result.item && result.textPrint === undefined)) return;
    const before = await this.#addresses.read(subjectOf(suspect));
    const isRefetch = page.firstRunId !== this.#runId || before?.key === page.key;
    if (isRefetch || before?.differs === "items") return;
    const isCopy = result.item !== undefined && page.reason === "copy";
    const note = withFetch(before, { key: page.key, title: result.item?.title, textPrint: printOf(result), isCopy });
    const repeating = Number(isCopy && suspect.isRandom && !note.isCounted);
    const differing = Number(note.differs === "items");
    await this.#addresses.write(subjectOf(suspect), { ...note, isCounted: note.isCounted || repeating > 0 });
    if (repeating + differing > 0) await this.#count(suspect, { repeating, differing }, effects);
    if (isProvenAt(suspect, note)) await this.#rekeyer.rekey(page, suspect.address);
  }

  async #count({ name }: Suspect, more: NameNote, effects: Effects): Promise<void> {
    const before = (await this.#names.read(name)) ?? NO_EVIDENCE;
    const note = { repeating: before.repeating + more.repeating, differing: before.differing + more.differing };
    // A proof stands, since keys have been changed on the strength of it.
    if (isProvenEverywhere(before)) return;
    await this.#names.write(name, note);
    if (isProvenEverywhere(note)) await this.#rekeyer.rekeyAll(spellingOf(name), this.#strip, effects);
  }

  async #isNew(name: string): Promise<boolean> {
    if (this.#met.has(name)) return false;
    this.#met.add(name);
    if (await this.#names.read(name)) return false;
    await this.#names.write(name, NO_EVIDENCE);
    return true;
  }
}
