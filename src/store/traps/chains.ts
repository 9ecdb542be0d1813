// A chain is a row of pages with one shape of URL that each link to the next, as a calendar's months do. It is followed
// only so many steps beyond its last page that gave something new. This file judges pages; ChainWatcher keeps the notes.
import { now } from "../../core/clock.ts";
import type { ItemValues } from "../../core/item.ts";
import { withoutRandomIds } from "../../core/session-ids.ts";
import { afterHost } from "../../core/urls.ts";
import type { FoundLink } from "../frontier.ts";
import { markOfText, shapeOf } from "./text-marks.ts";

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
/** Two numbers are near if they differ by this share: ten years for a year, and a few months for a timestamp. */
const NEAR_SHARE = 0.005;
/** Smaller numbers, such as a month's, are near each other by chance. */
const MIN_TELLING_NUMBER = 100;
const YEAR_WITH_MONTH_OR_DAY = /^([12]\d{3})(?:\d\d){1,2}$/;

/** It is stored. It counts in depths, which stay the same from crawl to crawl, so each ends a chain at the same page. */
export interface ChainNote {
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
  /** Its item, or its rows. */
  items: readonly ItemValues[];
  links: FoundLink[];
}

/** Only a URL with a number or a parameter can be one of an endless row. */
export const mayBeChained = (url: string) => /[\d=]/.test(afterHost(url));

/** `203103` and `20310304` count as their year. */
const numberOf = (digits: string) => Number(YEAR_WITH_MONTH_OR_DAY.exec(digits)?.[1] ?? digits);

const numbersIn = (url: string) => (afterHost(withoutRandomIds(url)).match(/\d+/g) ?? []).map(numberOf);

/**
 * The name of the chain that a URL would be part of. A calendar's future is a chain of its own, so that decades of
 * archive do not earn it decades of empty months ahead.
 */
export function chainOf(url: string): string {
  const thisYear = new Date(now()).getUTCFullYear();
  const isAhead = numbersIn(url).some((number) => number > thisYear);
  return isAhead ? `${shapeOf(url)} ahead` : shapeOf(url);
}

/**
 * What a page gives, for telling whether any of it is new: its text and its links. A link that only repeats the page's
 * date, as one to a day of its month does, counts by its shape, which is the same on every page.
 */
export function* marksOf({ url, items, links }: ChainPage, shape: string): Generator<string> {
  for (const item of items) yield markOfText(item, url);
  const ownNumbers = numbersIn(url).filter((number) => number >= MIN_TELLING_NUMBER);
  const isNearOwn = (number: number) =>
    ownNumbers.some((own) => Math.abs(number - own) <= Math.max(1, own * NEAR_SHARE));
  for (const { key, route } of links) {
    if (!route) continue;
    const linkShape = shapeOf(key);
    const repeatsPage = linkShape === shape || numbersIn(key).some(isNearOwn);
    yield repeatsPage ? linkShape : key;
  }
}

/** Whether the page links to another of its own shape. */
export function isStepOfChain({ url, links }: ChainPage, shape: string): boolean {
  if (!mayBeChained(url)) return false;
  // Looking for the part before the first number spares most links the work of finding their shape.
  const stem = afterHost(shape).split(/[0?]/, 1)[0] as string;
  return links.some((link) => link.route && link.url !== url && link.key.includes(stem) && shapeOf(link.url) === shape);
}

/** The note of a chain that is first seen at this page. */
export function firstNote({ url, depth }: ChainPage, runId: number): ChainNote {
  const reach = DAY_IN_URL.test(afterHost(withoutRandomIds(url))) ? MAX_IDLE_DAYS : MAX_IDLE_STEPS;
  return { fruitDepth: depth - 1, reach, idlePages: 0, runId };
}

export function afterFruitfulPage(note: ChainNote, depth: number): ChainNote {
  return { ...note, fruitDepth: depth, idlePages: 0 };
}

export function afterIdlePage(note: ChainNote, depth: number, runId: number): ChainNote {
  const idlePages = note.runId === runId ? note.idlePages + 1 : 1;
  const idleSteps = Math.max(MIN_IDLE_STEPS, depth - note.fruitDepth);
  const reach = idlePages >= MAX_IDLE_PAGES ? Math.min(note.reach, idleSteps) : note.reach;
  return { ...note, reach, idlePages, runId };
}

export const hasRunDry = ({ fruitDepth, reach }: ChainNote, depth: number) => depth - fruitDepth >= reach;
