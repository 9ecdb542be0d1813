// Ends chains: pages of one shape, such as a calendar's, that each link to the next and give nothing new.
import { now } from "../../core/clock.ts";
import type { ItemValues } from "../../core/item.ts";
import { withoutRandomIds } from "../../core/session-ids.ts";
import { afterHost } from "../../core/urls.ts";
import type { FoundLink } from "../frontier.ts";
import { Novelty } from "../traps/novelty.ts";
import { refusing } from "../traps/refusal.ts";
import { markOfText, shapeOf } from "../traps/text-marks.ts";
import type { Connection } from "./connection.ts";
import { type TrapNotes, trapNotes } from "./trap-notes.ts";

/** A chain without an end gets deep, so the pages near the start are spared the work. */
export const MIN_CHAIN_DEPTH = 5;
/** Five years of empty months. */
const MAX_IDLE_STEPS = 60;
/** A year of empty days, and a little more. */
const MAX_IDLE_DAYS = 400;
/** A calendar that also links to each day, or to other years, grows by many pages at each step. It is ended sooner. */
const MAX_IDLE_PAGES = 2000;
const MIN_IDLE_STEPS = 6;
const DAY_IN_URL =
  /(?<!\d)(?:[12]\d{3}\D{1,8}\d\d?\D{1,8}\d\d?|\d\d?\D{1,8}\d\d?\D{1,8}[12]\d{3}|\d{8,13})(?!\d)|day|date=/i;
/** Ten years from a year, and a few months from a timestamp. */
const NEAR_SHARE = 0.005;
const MIN_TELLING_NUMBER = 100;

/** Depths stay the same from one crawl to the next, so each crawl ends a chain at the same place. */
interface ChainNote {
  /** The depth of its deepest page that gave something new, or that led to one that did. */
  fruitDepth: number;
  /** How many steps beyond that it is followed. */
  reach: number;
  /** The pages beyond `fruitDepth` that the run `runId` has fetched. */
  idlePages: number;
  runId: number;
}

export interface ChainPage {
  url: string;
  foundOn: string | null;
  depth: number;
  item: ItemValues | undefined;
  links: FoundLink[];
}

const mayBeChained = (url: string) => /[\d=]/.test(afterHost(url));

/** `203103` and `20310304` count as their year. */
const numberOf = (digits: string) => Number(/^[12]\d{3}(?:\d\d){1,2}$/.test(digits) ? digits.slice(0, 4) : digits);

const numbersIn = (url: string) => (afterHost(withoutRandomIds(url)).match(/\d+/g) ?? []).map(numberOf);

/** A calendar's future is a chain of its own, so that decades of archive do not buy decades of empty months ahead. */
function chainOf(url: string): string {
  const thisYear = new Date(now()).getUTCFullYear();
  const isAhead = numbersIn(url).some((number) => number > thisYear);
  return isAhead ? `${shapeOf(url)} ahead` : shapeOf(url);
}

/** The page's text and links. A link that only repeats the page's date, as one to a day does, is the same on each page. */
function* marksOf({ url, item, links }: ChainPage, shape: string): Generator<string> {
  if (item) yield markOfText(item, url);
  const own = numbersIn(url).filter((number) => number >= MIN_TELLING_NUMBER);
  const isNear = (number: number) => own.some((other) => Math.abs(number - other) <= Math.max(1, other * NEAR_SHARE));
  for (const { key, route } of links) {
    if (!route) continue;
    const linkShape = shapeOf(key);
    yield linkShape === shape || numbersIn(key).some(isNear) ? linkShape : key;
  }
}

function stepsOn({ url, links }: ChainPage, shape: string): boolean {
  // The part before the first number spares most links the work of their shape.
  const stem = afterHost(shape).split(/[0?]/, 1)[0] as string;
  return links.some((link) => link.route && link.url !== url && link.key.includes(stem) && shapeOf(link.url) === shape);
}

export class ChainWatcher {
  readonly #notes: TrapNotes<ChainNote>;
  readonly #runId: number;
  readonly #novelty = new Novelty();

  constructor(connection: Connection, spiderId: number, runId: number) {
    this.#notes = trapNotes(connection, spiderId, "chain");
    this.#runId = runId;
  }

  /** Notes what the page gave. Returns its links, of which those that lead on are refused if its chain has run dry. */
  async cut(page: ChainPage): Promise<FoundLink[]> {
    const { url, foundOn, depth, links } = page;
    const shape = shapeOf(url);
    const isStep = mayBeChained(url) && stepsOn(page, shape);
    const chain = chainOf(url);
    // What a day gives keeps its month's chain going.
    const chains = [...(isStep ? [chain] : []), ...(foundOn && mayBeChained(foundOn) ? [chainOf(foundOn)] : [])];
    const notes = await this.#notes.readAll(chains);
    if (isStep && !notes.has(chain)) {
      const reach = DAY_IN_URL.test(afterHost(withoutRandomIds(url))) ? MAX_IDLE_DAYS : MAX_IDLE_STEPS;
      notes.set(chain, { fruitDepth: depth - 1, reach, idlePages: 0, runId: this.#runId });
    }
    if (notes.size === 0) return links;
    // A process has seen nothing yet when it resumes a crawl, so to it even the menus are new.
    const isFirst = isStep && this.#novelty.hasNew([`first ${shape}`]);
    const hasNew = this.#novelty.hasNew(marksOf(page, shape));
    for (const [subject, note] of notes) {
      if (depth <= note.fruitDepth) continue;
      const updated = hasNew && !isFirst ? { ...note, fruitDepth: depth, idlePages: 0 } : this.#idle(note, depth);
      notes.set(subject, updated);
      await this.#notes.write(subject, updated);
    }
    const own = isStep ? notes.get(chain) : undefined;
    if (!own || depth - own.fruitDepth < own.reach) return links;
    const message = `it goes on from ${own.reach} pages in a row like ${url}, which gave nothing new`;
    // The first page that a process sees may have something new, which is kept.
    const leadsOn = (link: FoundLink) => (hasNew ? shapeOf(link.url) === shape : mayBeChained(link.url));
    return refusing(links, leadsOn, message);
  }

  #idle(note: ChainNote, depth: number): ChainNote {
    const idlePages = (note.runId === this.#runId ? note.idlePages : 0) + 1;
    const steps = Math.max(MIN_IDLE_STEPS, depth - note.fruitDepth);
    const reach = idlePages >= MAX_IDLE_PAGES ? Math.min(note.reach, steps) : note.reach;
    return { ...note, reach, idlePages, runId: this.#runId };
  }
}
