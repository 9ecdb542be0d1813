// Keeps a run out of traps (`ESCAPE_TRAPS`), inside the caller's transaction.
import { sessionIdsIn } from "../../core/session-ids.ts";
import type { Effects, FoundLink, QueuedRequest, RequestResult, Target } from "../frontier.ts";
import { Piles } from "../traps/piles.ts";
import { ChainWatcher, MIN_CHAIN_DEPTH } from "./chain-watcher.ts";
import type { Connection } from "./connection.ts";
import type { RequestQueue } from "./request-queue.ts";
import { SessionKeeper } from "./session-keeper.ts";
import { SessionRekeyer } from "./session-rekeyer.ts";
import type { UrlHistory } from "./url-history.ts";

/** A sitemap, a listing that is clicked through and a form's answers are as long as the site or the user has made them. */
const isOrdinaryPage = ({ extra }: QueuedRequest) => extra?.kind === undefined && extra?.form === undefined;

export class TrapGuard {
  readonly #history: UrlHistory;
  readonly #sessions: SessionKeeper;
  readonly #chains: ChainWatcher;
  readonly #piles = new Piles();

  constructor(connection: Connection, spiderId: number, runId: number, queue: RequestQueue, history: UrlHistory) {
    this.#history = history;
    const rekeyer = new SessionRekeyer(connection, spiderId, runId, queue, history);
    this.#sessions = new SessionKeeper(connection, spiderId, runId, rekeyer);
    this.#chains = new ChainWatcher(connection, spiderId, runId);
  }

  /** Where a redirect leads, under a key without a session id. */
  async targetOf(target: Target, effects: Effects): Promise<Target> {
    return (await this.#sessions.withStableKeys([target], effects))[0] as Target;
  }

  /** The result to record. A pile's links are refused here, so that a later 304 stands for the refusal too. */
  async resultOf(request: QueuedRequest, given: RequestResult, effects: Effects): Promise<RequestResult> {
    const { url, urlId } = request;
    let result = given;
    if (sessionIdsIn(url).length > 0) {
      await this.#sessions.meet(url, effects);
      result = await this.#sessions.prepare((await this.#history.get(urlId)).key, result);
    }
    if (result.parts) result = { ...result, parts: await this.#sessions.withStableKeys(result.parts, effects) };
    if (!isOrdinaryPage(request)) return result;
    const { item, textPrint } = result;
    const links = await this.#sessions.withStableKeys([...(result.links ?? [])], effects);
    const originalId = item && this.#piles.likelyOriginal(urlId, url, item, links);
    if (originalId !== undefined && result.canonicalKey === undefined)
      result = { ...result, canonicalKey: (await this.#history.get(originalId)).key };
    if (textPrint === undefined) return result;
    const { foundOn } = await this.#history.get(urlId);
    return { ...result, links: this.#piles.cut({ url, foundOn, textPrint, item, links }) };
  }

  /** The links to add, once the result has been recorded. */
  async linksOf(
    request: QueuedRequest,
    result: RequestResult,
    found: FoundLink[],
    effects: Effects,
  ): Promise<FoundLink[]> {
    const { url, urlId, depth } = request;
    const isSuspect = sessionIdsIn(url).length > 0;
    const isWatched = isOrdinaryPage(request) && (isSuspect || depth >= MIN_CHAIN_DEPTH);
    const page = isWatched ? await this.#history.get(urlId) : undefined;
    if (page && isSuspect) await this.#sessions.learn(page, result, effects);
    const links = await this.#sessions.withStableKeys(found, effects);
    if (!page || depth < MIN_CHAIN_DEPTH) return links;
    return this.#chains.cut({ url, foundOn: page.foundOn, depth, item: result.item, links });
  }
}
