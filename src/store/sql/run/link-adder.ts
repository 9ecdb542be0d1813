// Decides which of a page's links a run still has to fetch, inside the caller's transaction.
import QuickLRU from "quick-lru";
import type { Reason } from "../../../core/outcomes.ts";
import { isPlainLink, type Route, withFeed } from "../../../spider/routing.ts";
import type { Effects, FoundLink, QueuedRequest, RunPlan, RunRules } from "../../frontier.ts";
import { isNextPage } from "../../request-kinds.ts";
import { inBatches } from "./batches.ts";
import { whyEarlierFetchStands } from "./earlier-fetch.ts";
import { noEffects, tally, untally } from "./effects.ts";
import { untilQuietListings } from "./quiet-listings.ts";
import type { NewRequest, RequestQueue } from "./request-queue.ts";
import type { UrlHistory, UrlSighting, UrlStanding } from "./url-history.ts";

const REMEMBERED_LINKS = 2000;

/** A URL that the spider has never met. It has a route or a refusal. */
interface Newcomer {
  sighting: UrlSighting;
  route?: Route | undefined;
  refusal?: Reason | undefined;
}

/** The page whose links are being added, and where the effects of that go. */
interface LinkingPage {
  request: QueuedRequest;
  /** The listing pages in a row, up to this one, that had nothing new. */
  quiet: number;
  effects: Effects;
  now: string;
}

/** What a batch of links has yet to write, so that many take one statement. */
interface PendingWrites {
  newcomers: Newcomer[];
  /** The URLs that this run need not fetch. */
  passedIds: number[];
}

const isSitemap = ({ extra }: QueuedRequest) => extra?.kind === "sitemap";

const bringsData = ({ extra }: Route) => Boolean(extra?.row || extra?.feed || isNextPage(extra));

function sightingOf({ url, key, route, listedDate, depth }: FoundLink, from: QueuedRequest): UrlSighting {
  return {
    url,
    key,
    foundOn: from.url,
    depth: depth ?? from.depth + 1,
    rule: route?.rule ?? null,
    listedDate,
    isListed: isSitemap(from),
  };
}

function tallySkipped(effects: Effects, { url }: FoundLink, reason: Reason): void {
  tally(effects, "skipped", reason.code, url, reason.message);
}

export class LinkAdder {
  readonly #rules: RunRules;
  readonly #runId: number;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;
  /**
   * What became of recent links, which spares a lookup for those that every page repeats. It cannot disagree with the
   * database, since a transaction that fails ends the run, and this object with it.
   */
  readonly #settled = new QuickLRU<string, "taken" | "refused">({ maxSize: REMEMBERED_LINKS });

  constructor(rules: RunRules, runId: number, queue: RequestQueue, history: UrlHistory) {
    this.#rules = rules;
    this.#runId = runId;
    this.#queue = queue;
    this.#history = history;
  }

  /** Queues pages that need no link. `isWanted` gets what is known of each, which is nothing for a new URL. */
  async addStarts(
    pages: RunPlan["generated"],
    isWanted: (key: string, standing: UrlStanding | undefined) => boolean,
    now: string,
  ): Promise<void> {
    const unreported = { quiet: 0, effects: noEffects(), now };
    for (const batch of inBatches(pages)) {
      const standings = await this.#history.findAll(batch.map(({ key }) => key));
      await this.#queue.readAhead(Array.from(standings.values(), ({ id }) => id));
      const newcomers: Newcomer[] = [];
      for (const { url, key, route } of batch) {
        const standing = standings.get(key);
        if (!isWanted(key, standing)) continue;
        const sighting = { url, key, foundOn: null, depth: 0, rule: route.rule };
        if (standing) {
          await this.#admit(newcomers.splice(0), unreported);
          await this.enqueue(standing, sighting, route, unreported.effects, now);
        } else {
          newcomers.push({ sighting, route });
        }
      }
      await this.#admit(newcomers, unreported);
    }
  }

  /** Queues a page's links, or records why not. */
  async addAll(
    found: readonly FoundLink[],
    request: QueuedRequest,
    isListing: boolean,
    effects: Effects,
    now: string,
  ): Promise<void> {
    const limit = this.#rules.stopAfterKnownPages;
    const { links, quiet } =
      limit > 0 && isListing
        ? await untilQuietListings(this.#history, found, { runId: this.#runId, quietBefore: request.quiet, limit })
        : { links: found, quiet: 0 };
    const page = { request, quiet, effects, now };
    for (const batch of inBatches(this.#unsettled(links, request))) await this.#addBatch(batch, page);
  }

  /** Queues one URL, whatever earlier runs made of it. `standing` is undefined for a URL that was never met. */
  async enqueue(
    standing: UrlStanding | undefined,
    sighting: UrlSighting,
    route: Route,
    effects: Effects,
    now: string,
    details: Pick<NewRequest, "via" | "quiet" | "isStale"> = {},
  ): Promise<void> {
    const { url, depth } = sighting;
    if (standing && this.#wasRefusedInThisRun(standing)) untally(effects, "skipped", standing.reason ?? "", url);
    const urlId = await this.#history.meet(standing, sighting, undefined, now);
    // An earlier run may have left a request for the URL, which this fresher one replaces.
    const earlier = standing && (await this.#queue.requestFor(urlId));
    if (earlier?.state === "claimed") return;
    if (earlier) await this.#queue.remove(earlier);
    if (earlier?.state !== "waiting") effects.queuedDelta++;
    // A feed drops its older entries and moves their dates, so what it said first stays with the URL.
    const feed = standing?.route?.extra?.feed ?? earlier?.extra?.feed;
    const request = { urlId, url, depth, route: withFeed(route, feed), ...details };
    effects.hosts.add(this.#queue.add(request));
  }

  /** The links whose URLs `addAll` is going to look up. */
  toLookUp(links: Iterable<FoundLink>, request: QueuedRequest, isListing: boolean): Iterable<FoundLink> {
    return this.#rules.stopAfterKnownPages > 0 && isListing ? links : this.#unsettled(links, request);
  }

  /** The ids of the URLs whose requests these links may replace or change. */
  requestsToLookUp(links: readonly FoundLink[], standings: ReadonlyMap<string, UrlStanding>): number[] {
    return links.flatMap((link) => {
      const standing = standings.get(link.key);
      if (!standing || !link.route) return [];
      const isTaken = standing.takenRunId === this.#runId;
      const matters = isTaken ? bringsData(link.route) : !whyEarlierFetchStands(standing, link, this.#rules);
      return matters ? standing.id : [];
    });
  }

  #wasRefusedInThisRun({ outcome, seenRunId, takenRunId }: UrlStanding): boolean {
    return outcome === "skipped" && seenRunId === this.#runId && takenRunId !== this.#runId;
  }

  /** Whether a link can add nothing to an earlier link to the same URL. A sitemap's entry, a row or a next page may. */
  #isSettled({ key, route }: FoundLink, from: QueuedRequest): boolean {
    const settled = isSitemap(from) ? undefined : this.#settled.get(key);
    if (settled === undefined) return false;
    if (!route) return true;
    return settled === "taken" && route.extra?.row === undefined && !isNextPage(route.extra);
  }

  *#unsettled(links: Iterable<FoundLink>, from: QueuedRequest): Generator<FoundLink> {
    for (const link of links) if (!this.#isSettled(link, from)) yield link;
  }

  async #addBatch(links: FoundLink[], page: LinkingPage): Promise<void> {
    const standings = await this.#history.findAll(links.map(({ key }) => key));
    await this.#queue.readAhead(this.requestsToLookUp(links, standings));
    const pending: PendingWrites = { newcomers: [], passedIds: [] };
    for (const link of links) {
      // The batch before this one may have settled it, after this one was begun.
      if (this.#isSettled(link, page.request)) continue;
      const standing = standings.get(link.key);
      const isTaken = standing?.takenRunId === this.#runId;
      this.#settled.set(link.key, isTaken || link.route ? "taken" : "refused");
      if (!standing) this.#addNewLink(link, page, pending);
      else if (isTaken) await this.#addTakenLink(link, standing, page, pending);
      else await this.#addKnownLink(link, standing, page, pending);
    }
    await this.#admit(pending.newcomers, page);
    await this.#history.passOver(pending.passedIds);
    if (isSitemap(page.request)) {
      const newlyListed = [...standings.values()].filter(({ inSitemap }) => !inSitemap);
      await this.#history.markListed(newlyListed.map(({ id }) => id));
    }
  }

  /** A link to a URL that the spider has never met. */
  #addNewLink(link: FoundLink, { request, effects }: LinkingPage, pending: PendingWrites): void {
    const { route, refusal } = link;
    if (refusal) tallySkipped(effects, link, refusal);
    pending.newcomers.push({ sighting: sightingOf(link, request), route, refusal });
  }

  /** A link to a URL that this run has taken already. It matters only if it brings data to a request that still waits. */
  async #addTakenLink(
    link: FoundLink,
    standing: UrlStanding,
    page: LinkingPage,
    pending: PendingWrites,
  ): Promise<void> {
    if (link.route && isNextPage(link.route.extra)) return this.#addTakenNextPage(link, link.route, standing, page);
    const { row, feed } = link.route?.extra ?? {};
    if (!row && !feed) return;
    const queued = await this.#queue.requestFor(standing.id);
    if (queued?.state !== "waiting") return;
    if (feed && !queued.extra?.feed) this.#queue.setExtra(queued, { ...queued.extra, feed });
    // A row of a listing, with its data, takes the place of a plain link.
    if (row && isPlainLink(queued.extra)) await this.#addKnownLink(link, standing, page, pending);
  }

  /** A rule may have taken a listing's next page for something else, which must not end the listing. */
  async #addTakenNextPage(link: FoundLink, route: Route, standing: UrlStanding, page: LinkingPage): Promise<void> {
    const { request, quiet, effects, now } = page;
    const queued = await this.#queue.requestFor(standing.id);
    const isTakenForSame = (queued ?? standing.route)?.callback === route.callback;
    if (isTakenForSame) return;
    // The run writer queues it again when it finds this route on the finished request.
    if (queued?.state === "claimed") this.#queue.setRoute(queued, route);
    else await this.enqueue(standing, sightingOf(link, request), route, effects, now, { quiet });
  }

  /** A link to a URL that has a history. */
  async #addKnownLink(
    link: FoundLink,
    standing: UrlStanding,
    page: LinkingPage,
    pending: PendingWrites,
  ): Promise<void> {
    if (!link.route) return this.#refuseKnownLink(link, link.refusal, standing, page);
    const { request, quiet, effects, now } = page;
    const needless = whyEarlierFetchStands(standing, link, this.#rules);
    if (needless) {
      tallySkipped(effects, link, needless);
      // A listing's next page must stay free for the `next` that leads to it.
      if (!isNextPage(standing.route?.extra)) pending.passedIds.push(standing.id);
      return;
    }
    // The new links before this one are queued first, so that requests go in the order of their links.
    await this.#admit(pending.newcomers.splice(0), page);
    await this.enqueue(standing, sightingOf(link, request), link.route, effects, now, { quiet });
  }

  /** A refusal is recorded only in the place of an earlier run's refusal. It never hides what a fetch gave. */
  async #refuseKnownLink(link: FoundLink, refusal: Reason, standing: UrlStanding, page: LinkingPage): Promise<void> {
    const { outcome, seenRunId, itemId } = standing;
    const replacesOldRefusal = outcome === "skipped" && seenRunId !== this.#runId && itemId === null;
    if (replacesOldRefusal || refusal.code === "nothing_new") tallySkipped(page.effects, link, refusal);
    if (replacesOldRefusal) await this.#history.meet(standing, sightingOf(link, page.request), refusal, page.now);
  }

  /** Records new URLs, and queues those that have a route. */
  async #admit(newcomers: Newcomer[], { quiet, effects, now }: Omit<LinkingPage, "request">): Promise<void> {
    if (newcomers.length === 0) return;
    const ids = await this.#history.add(newcomers, now);
    const requests = newcomers.flatMap(({ sighting: { url, depth }, route }, index) =>
      route ? { urlId: ids[index] as number, url, depth, route, quiet } : [],
    );
    effects.queuedDelta += requests.length;
    for (const request of requests) effects.hosts.add(this.#queue.add(request));
  }
}
