// Decides which of a page's links a run still has to fetch, inside the caller's transaction.

import QuickLRU from "quick-lru";
import { now as clockTime, DAY_MS } from "../../core/clock.ts";
import type { Reason } from "../../core/outcomes.ts";
import { isPlainLink, type Route, withFeed } from "../../spider/routing.ts";
import type { Effects, FoundLink, QueuedRequest, RunPlan, RunRules } from "../frontier.ts";
import { noEffects, tally } from "./effects.ts";
import type { RequestQueue } from "./request-queue.ts";
import type { Sighting, UrlHistory, UrlStanding } from "./url-history.ts";

export const KNOWN: Reason = { code: "known", message: "it gave an item in an earlier crawl" };
const REMEMBERED_LINKS = 2000;
/** A bare day may be any time zone's. */
const DAY_ENDS_MS = 1.5 * DAY_MS;

/** URLs are looked up, and new ones written, this many at a time: on a server each statement is a round trip. */
const BATCH_URLS = 500;

/** No batch has a key twice, since its lookups precede its writes. */
export function* inBatches<T extends { key: string }>(targets: Iterable<T>): Generator<T[]> {
  let batch = new Map<string, T>();
  for (const target of targets) {
    if (batch.size === BATCH_URLS || batch.has(target.key)) {
      yield [...batch.values()];
      batch = new Map();
    }
    batch.set(target.key, target);
  }
  if (batch.size > 0) yield [...batch.values()];
}

/** A URL that the spider has never met. */
interface Newcomer {
  seen: Sighting;
  route?: Route | undefined;
  refusal?: Reason | undefined;
}

export interface Placing {
  via?: number[];
  /** The listing pages in a row, up to the one that links to it, that had nothing new. */
  quiet?: number;
  isStale?: boolean;
}

export class LinkAdder {
  readonly #rules: RunRules;
  readonly #runId: number;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;
  /** Spares a lookup for the links that every page repeats. A failed write is the end of this object, so it is never stale. */
  readonly #settled = new QuickLRU<string, "taken" | "refused">({ maxSize: REMEMBERED_LINKS });

  constructor(rules: RunRules, runId: number, queue: RequestQueue, history: UrlHistory) {
    this.#rules = rules;
    this.#runId = runId;
    this.#queue = queue;
    this.#history = history;
  }

  async addStarts(
    pages: RunPlan["generated"],
    isWanted: (key: string, met: UrlStanding | undefined) => boolean,
    now: string,
  ): Promise<void> {
    const unused = noEffects();
    for (const batch of inBatches(pages)) {
      const known = await this.#history.findAll(batch.map(({ key }) => key));
      const newcomers: Newcomer[] = [];
      for (const { url, key, route } of batch) {
        const [met, seen] = [known.get(key), { url, key, foundOn: null, depth: 0, rule: route.rule }];
        if (!isWanted(key, met)) continue;
        if (!met) newcomers.push({ seen, route });
        else {
          await this.#admit(newcomers.splice(0), 0, unused, now);
          await this.enqueue(met, seen, route, unused, now);
        }
      }
      await this.#admit(newcomers, 0, unused, now);
    }
  }

  async addAll(
    found: readonly FoundLink[],
    from: QueuedRequest,
    isListing: boolean,
    effects: Effects,
    now: string,
  ): Promise<void> {
    const { links, quiet } =
      this.#rules.stopAfterKnownPages > 0 && isListing
        ? await this.#upToKnownPages(found, from)
        : { links: found, quiet: 0 };
    for (const batch of inBatches(this.#unsettled(links, from))) await this.#addBatch(batch, from, quiet, effects, now);
  }

  async enqueue(
    met: UrlStanding | undefined,
    sighting: Sighting,
    route: Route,
    effects: Effects,
    now: string,
    placing: Placing = {},
  ): Promise<void> {
    const wasRefused = met?.outcome === "skipped" && met.seenRunId === this.#runId && met.takenRunId !== this.#runId;
    if (wasRefused) tally(effects, "skipped", met.reason ?? "", sighting.url, undefined, -1);
    const urlId = await this.#history.meet(met, sighting, undefined, now);
    // An earlier run may have left a request for it, which this fresher one replaces.
    const holder = met && (await this.#queue.holderOf(urlId));
    if (holder?.state === "claimed") return;
    if (holder) await this.#queue.remove(holder.id);
    if (holder?.state !== "waiting") effects.queuedDelta++;
    // A feed drops its older entries and moves their dates, so what it said first stays with the URL.
    const feed = met?.route?.extra?.feed ?? holder?.extra?.feed;
    const request = { urlId, url: sighting.url, depth: sighting.depth, route: withFeed(route, feed), ...placing };
    for (const host of await this.#queue.add([request])) effects.hosts.add(host);
  }

  /** Refuses the links to further listings, once enough in a row have had nothing new. */
  async #upToKnownPages(
    links: readonly FoundLink[],
    from: QueuedRequest,
  ): Promise<{ links: FoundLink[]; quiet: number }> {
    const known = await this.#history.findAll(links.map(({ key }) => key));
    const leadsOn = ({ route, key }: FoundLink) =>
      route !== undefined && (route.callback === null || known.get(key)?.outcome === "followed");
    const toItems = links.filter((link) => (link.route ? !leadsOn(link) : link.refusal.code === "too_old"));
    const hasNew = toItems.some(
      ({ route, key }) => route && (known.get(key)?.firstRunId ?? this.#runId) === this.#runId,
    );
    // A page with no links to items at all, such as a list of sections, says nothing either way.
    const quiet = hasNew ? 0 : from.quiet + Number(toItems.length > 0);
    const refusal: Reason = {
      code: "nothing_new",
      message: `${quiet} listing pages in a row had nothing new (STOP_AFTER_KNOWN_PAGES)`,
    };
    const stops = quiet >= this.#rules.stopAfterKnownPages;
    return {
      quiet,
      links: links.map((link) => (stops && leadsOn(link) ? { url: link.url, key: link.key, refusal } : link)),
    };
  }

  /** Why an earlier run's result for the link still stands. */
  #whyDone(met: UrlStanding, { route, listedDate }: FoundLink): Reason | undefined {
    if (!this.#rules.skipKnown) return undefined;
    if (met.known) return KNOWN;
    if (met.fetchedUnder !== this.#rules.fingerprint || !this.#rules.trustsHistory) return undefined;
    if (met.dueAt !== null && met.dueAt > clockTime()) {
      return {
        code: "retry_later",
        message: `it gave no item before, and is tried again after ${new Date(met.dueAt).toISOString().slice(0, 16)} UTC`,
      };
    }
    const changedBy = Date.parse(listedDate ?? "") + (listedDate?.includes("T") ? 0 : DAY_ENDS_MS);
    const isUnmoved =
      route?.callback === null &&
      met.outcome === "followed" &&
      met.listedDate === listedDate &&
      Date.parse(met.fetchedAt ?? "") >= changedBy;
    return isUnmoved ? { code: "not_modified", message: `its lastmod is still ${listedDate}` } : undefined;
  }

  #isSettled({ key, route, refusal }: FoundLink, from: QueuedRequest): boolean {
    const settled = from.extra?.kind === "sitemap" ? undefined : this.#settled.get(key);
    return settled !== undefined && (refusal !== undefined || (settled === "taken" && route.extra?.row === undefined));
  }

  *#unsettled(links: readonly FoundLink[], from: QueuedRequest): Generator<FoundLink> {
    for (const link of links) if (!this.#isSettled(link, from)) yield link;
  }

  async #addBatch(
    links: FoundLink[],
    from: QueuedRequest,
    quiet: number,
    effects: Effects,
    now: string,
  ): Promise<void> {
    const known = await this.#history.findAll(links.map(({ key }) => key));
    const isListed = from.extra?.kind === "sitemap";
    const [newcomers, passed] = [[] as Newcomer[], [] as number[]];
    for (const link of links) {
      if (this.#isSettled(link, from)) continue;
      const { url, key, route, refusal, listedDate, depth = from.depth + 1 } = link;
      const [met, seen] = [
        known.get(key),
        { url, key, foundOn: from.url, depth, rule: route?.rule ?? null, listedDate, isListed },
      ];
      const isTaken = met?.takenRunId === this.#runId;
      this.#settled.set(key, isTaken || route ? "taken" : "refused");
      // A row's data is worth more than a plain link to the same page that is still waiting.
      const { row, feed } = route?.extra ?? {};
      const holder = isTaken && (row ?? feed) ? await this.#queue.holderOf(met.id) : undefined;
      const waiting = holder?.state === "waiting" ? holder : undefined;
      if (waiting && feed && !waiting.extra?.feed) await this.#queue.setExtra(waiting.id, { ...waiting.extra, feed });
      if (isTaken && !(row && waiting && isPlainLink(waiting.extra))) continue;
      // A refusal never hides what an earlier fetch gave.
      const isNews = !met || (met.outcome === "skipped" && met.seenRunId !== this.#runId && met.itemId === null);
      const done = met && route && this.#whyDone(met, link);
      const skipped = done ?? (isNews || refusal?.code === "nothing_new" ? refusal : undefined);
      if (skipped) tally(effects, "skipped", skipped.code, url, skipped.message);
      if (!met) newcomers.push({ seen, route, refusal });
      else if (done) passed.push(met.id);
      else if (route) {
        // Requests go in the order of their links.
        await this.#admit(newcomers.splice(0), quiet, effects, now);
        await this.enqueue(met, seen, route, effects, now, { quiet });
      } else if (isNews) await this.#history.meet(met, seen, refusal, now);
    }
    await this.#admit(newcomers, quiet, effects, now);
    await this.#history.passOver(passed);
    if (isListed) await this.#history.markListed([...known.values()].flatMap((met) => (met.inSitemap ? [] : met.id)));
  }

  async #admit(newcomers: Newcomer[], quiet: number, effects: Effects, now: string): Promise<void> {
    if (newcomers.length === 0) return;
    const ids = await this.#history.add(newcomers, now);
    const requests = newcomers.flatMap(({ seen: { url, depth }, route }, at) =>
      route ? { urlId: ids[at] as number, url, depth, route, quiet } : [],
    );
    effects.queuedDelta += requests.length;
    for (const host of await this.#queue.add(requests)) effects.hosts.add(host);
  }
}
