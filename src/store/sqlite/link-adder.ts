// Decides which of a page's links a run still has to fetch, inside the caller's transaction.
import { now as clockTime, DAY_MS } from "../../core/clock.ts";
import type { Reason } from "../../core/outcomes.ts";
import { Recent } from "../../core/recent.ts";
import type { Route } from "../../spider/routing.ts";
import type { Effects, FoundLink, QueuedRequest, RunPlan } from "../store.ts";
import { tally } from "./effects.ts";
import type { RequestQueue } from "./request-queue.ts";
import type { Sighting, UrlHistory, UrlStanding } from "./url-history.ts";

export const KNOWN: Reason = { code: "known", message: "it gave an item in an earlier crawl" };
const REMEMBERED_LINKS = 4000;
/** A bare day may be any time zone's. */
const DAY_ENDS_MS = 1.5 * DAY_MS;

export interface Placing {
  via?: number[];
  /** The listing pages in a row, up to the one that links to it, that had nothing new. */
  quiet?: number;
  isStale?: boolean;
}

export class LinkAdder {
  readonly #plan: RunPlan;
  readonly #runId: number;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;
  /** Spares a lookup for the links that every page repeats. A failed write ends the run, so it is never stale. */
  readonly #settled = new Recent<string, "taken" | "refused">(REMEMBERED_LINKS);

  constructor(plan: RunPlan, runId: number, queue: RequestQueue, history: UrlHistory) {
    this.#plan = plan;
    this.#runId = runId;
    this.#queue = queue;
    this.#history = history;
  }

  addAll(links: Iterable<FoundLink>, from: QueuedRequest, isListing: boolean, effects: Effects, now: string): void {
    const limit = this.#plan.stopAfterKnownPages;
    if (limit === 0 || !isListing) {
      for (const link of links) this.#add(link, from, 0, effects, now);
      return;
    }
    const standings = Array.from(links, (link) => ({ link, met: this.#history.find(link.key) }));
    const leadsOn = ({ link, met }: (typeof standings)[number]) =>
      link.route !== undefined && (link.route.callback === null || met?.outcome === "followed");
    const toItems = standings.filter((standing) =>
      standing.link.route ? !leadsOn(standing) : standing.link.refusal.code === "too_old",
    );
    const hasNew = toItems.some(({ link, met }) => link.route && (met?.firstRunId ?? this.#runId) === this.#runId);
    // A page with no links to items at all, such as a list of sections, says nothing either way.
    const quiet = hasNew ? 0 : from.quiet + Number(toItems.length > 0);
    const refusal: Reason = {
      code: "nothing_new",
      message: `${quiet} listing pages in a row had nothing new (STOP_AFTER_KNOWN_PAGES)`,
    };
    for (const standing of standings) {
      const { url, key } = standing.link;
      this.#add(quiet >= limit && leadsOn(standing) ? { url, key, refusal } : standing.link, from, quiet, effects, now);
    }
  }

  enqueue(
    met: UrlStanding | undefined,
    sighting: Sighting,
    route: Route,
    effects: Effects,
    now: string,
    placing: Placing = {},
  ): void {
    const wasRefused = met?.outcome === "skipped" && met.seenRunId === this.#runId && met.takenRunId !== this.#runId;
    if (wasRefused) tally(effects, "skipped", met.reason ?? "", sighting.url, undefined, -1);
    const urlId = this.#history.meet(met, sighting, undefined, now);
    // An earlier run may have left a request for it, which this fresher one replaces.
    const holder = met && this.#queue.holderOf(urlId);
    if (holder?.state === "claimed") return;
    if (holder) this.#queue.remove(holder.id);
    if (holder?.state !== "waiting") effects.queuedDelta++;
    effects.hosts.add(this.#queue.add({ urlId, url: sighting.url, depth: sighting.depth, route, ...placing }));
  }

  /** Why an earlier run's result for the link still stands. */
  #whyDone(met: UrlStanding, { route, listedDate }: FoundLink): Reason | undefined {
    if (!this.#plan.skipKnown) return undefined;
    if (met.known) return KNOWN;
    if (met.fetchedUnder !== this.#plan.fingerprint || !this.#plan.trustsHistory) return undefined;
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

  #add(link: FoundLink, from: QueuedRequest, quiet: number, effects: Effects, now: string): void {
    const { url, key, route, refusal, listedDate, depth = from.depth + 1 } = link;
    const hasRow = route?.extra?.row !== undefined;
    const isListed = from.extra?.kind === "sitemap";
    const settled = isListed ? undefined : this.#settled.get(key);
    if ((settled === "taken" && !hasRow) || (settled && refusal)) return;
    const met = this.#history.find(key);
    if (met && isListed && !met.inSitemap) this.#history.markListed(met.id);
    const isTaken = met?.takenRunId === this.#runId;
    this.#settled.set(key, isTaken || route ? "taken" : "refused");
    // A row's data is worth more than a plain link to the same page that is still waiting.
    const holder = isTaken && hasRow ? this.#queue.holderOf(met.id) : undefined;
    if (isTaken && !(holder?.state === "waiting" && !holder.extra)) return;
    const sighting = { url, key, foundOn: from.url, depth, rule: route?.rule ?? null, listedDate, isListed };
    if (refusal) {
      // A refusal never hides what an earlier fetch gave.
      const isNews = !met || (met.outcome === "skipped" && met.seenRunId !== this.#runId && met.itemId === null);
      if (isNews) this.#history.meet(met, sighting, refusal, now);
      if (isNews || refusal.code === "nothing_new") tally(effects, "skipped", refusal.code, url, refusal.message);
      return;
    }
    const done = met && this.#whyDone(met, link);
    if (met && done) {
      this.#history.passOver(met.id);
      tally(effects, "skipped", done.code, url, done.message);
    } else this.enqueue(met, sighting, route, effects, now, { quiet });
  }
}
