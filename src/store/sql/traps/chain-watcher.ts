// Keeps a note for each chain of pages, and ends those that give nothing new, inside the caller's transaction.
import type { FoundLink } from "../../frontier.ts";
import {
  afterFruitfulPage,
  afterIdlePage,
  type ChainNote,
  type ChainPage,
  chainOf,
  firstNote,
  hasRunDry,
  isStepOfChain,
  marksOf,
  mayBeChained,
} from "../../traps/chains.ts";
import { Novelty } from "../../traps/novelty.ts";
import { refusing } from "../../traps/refusal.ts";
import { shapeOf } from "../../traps/text-marks.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import { type TrapNotes, trapNotes } from "./trap-notes.ts";

const chainIfAny = (url: string | null) => (url && mayBeChained(url) ? chainOf(url) : undefined);

export class ChainWatcher {
  readonly #notes: TrapNotes<ChainNote>;
  readonly #runId: number;
  readonly #novelty = new Novelty();

  constructor(connection: BufferedConnection, spiderId: number, runId: number) {
    this.#notes = trapNotes(connection, spiderId, "chain");
    this.#runId = runId;
  }

  /** Reads the notes of these URLs' chains in bulk. */
  async readAhead(urls: (string | null)[]): Promise<void> {
    await this.#notes.readAll(urls.flatMap((url) => chainIfAny(url) ?? []));
  }

  /** Notes what the page gave. Returns its links, of which those that lead on are refused if its chain has run dry. */
  async cut(page: ChainPage): Promise<FoundLink[]> {
    const { url, depth, links } = page;
    const shape = shapeOf(url);
    const ownChain = isStepOfChain(page, shape) ? chainOf(url) : undefined;
    const notes = await this.#notesFor(page, ownChain);
    if (notes.size === 0) return links;
    // A process that resumes a crawl has seen nothing yet, so on its first page of a chain even the menus seem new.
    const isFirstInProcess = ownChain !== undefined && this.#novelty.hasNew([`first ${shape}`]);
    const hasNew = this.#novelty.hasNew(marksOf(page, shape));
    await this.#update(notes, depth, hasNew && !isFirstInProcess);
    const note = ownChain === undefined ? undefined : notes.get(ownChain);
    if (!note || !hasRunDry(note, depth)) return links;
    const message = `it goes on from ${note.reach} pages in a row like ${url}, which gave nothing new`;
    // What seems new on such a first page may really be, so there only the chain's own next steps are refused.
    const leadsOn = (link: FoundLink) => (hasNew ? shapeOf(link.url) === shape : mayBeChained(link.url));
    return refusing(links, leadsOn, message);
  }

  /** The notes of the page's own chain, and of the one that led to it: what a day gives keeps its month's chain going. */
  async #notesFor(page: ChainPage, ownChain: string | undefined): Promise<Map<string, ChainNote>> {
    const parentChain = chainIfAny(page.foundOn);
    const notes = await this.#notes.readAll([ownChain, parentChain].filter((chain) => chain !== undefined));
    if (ownChain !== undefined && !notes.has(ownChain)) notes.set(ownChain, firstNote(page, this.#runId));
    return notes;
  }

  /** Changes the notes both in the map and in the store. */
  async #update(notes: Map<string, ChainNote>, depth: number, isFruitful: boolean): Promise<void> {
    for (const [chain, note] of notes) {
      if (depth <= note.fruitDepth) continue;
      const updated = isFruitful ? afterFruitfulPage(note, depth) : afterIdlePage(note, depth, this.#runId);
      notes.set(chain, updated);
      await this.#notes.write(chain, updated);
    }
  }
}
