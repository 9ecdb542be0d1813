// Keeps a run out of traps (`ESCAPE_TRAPS`), inside the caller's transaction. A trap gives endless URLs for few pages:
//
// - a session id gives each page a new URL on every visit (store/traps/session-evidence.ts);
// - a pile is a page that links to a longer address of itself (store/traps/piles.ts);
// - a chain is a row of pages, such as a calendar's, that never ends (store/traps/chains.ts).
import { sessionIdsIn } from "../../../core/session-ids.ts";
import type { Effects, FoundLink, QueuedRequest, RequestResult, Target } from "../../frontier.ts";
import { isNextPage } from "../../request-kinds.ts";
import { MIN_CHAIN_DEPTH } from "../../traps/chains.ts";
import { Piles } from "../../traps/piles.ts";
import type { RequestQueue } from "../run/request-queue.ts";
import type { UrlHistory, UrlStanding } from "../run/url-history.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import { ChainWatcher } from "./chain-watcher.ts";
import { SessionKeeper } from "./session-keeper.ts";
import { SessionRekeyer } from "./session-rekeyer.ts";

/**
 * Not a sitemap, a listing that is clicked or paged through, or a form's answer. Those end where the site or the user
 * says.
 */
const isOrdinaryPage = ({ extra }: QueuedRequest) =>
  extra?.kind === undefined && extra?.form === undefined && !isNextPage(extra);

const itemsOf = ({ item, rowItems = [] }: RequestResult) => (item ? [item] : rowItems.map((row) => row.item));

export class TrapGuard {
  readonly #history: UrlHistory;
  readonly #sessions: SessionKeeper;
  readonly #chains: ChainWatcher;
  readonly #piles = new Piles();

  constructor(
    connection: BufferedConnection,
    spiderId: number,
    runId: number,
    queue: RequestQueue,
    history: UrlHistory,
  ) {
    this.#history = history;
    const rekeyer = new SessionRekeyer(connection, spiderId, runId, queue, history);
    this.#sessions = new SessionKeeper(connection, spiderId, runId, rekeyer);
    this.#chains = new ChainWatcher(connection, spiderId, runId);
  }

  /** Reads in bulk what `linksOf` needs for these requests. `standings` are by their URLs' ids. */
  readAhead(requests: readonly QueuedRequest[], standings: ReadonlyMap<number, UrlStanding>): Promise<void> {
    const deep = requests.filter((request) => isOrdinaryPage(request) && request.depth >= MIN_CHAIN_DEPTH);
    return this.#chains.readAhead(deep.flatMap(({ url, urlId }) => [url, standings.get(urlId)?.foundOn ?? null]));
  }

  /** Where a redirect leads, under a key without a session id. */
  async targetOf(target: Target, effects: Effects): Promise<Target> {
    return (await this.#sessions.withStableKeys([target], effects))[0] as Target;
  }

  /** The result to record. A pile's links are refused here, so that a later 304 stands for the refusal too. */
  async resultOf(request: QueuedRequest, given: RequestResult, effects: Effects): Promise<RequestResult> {
    const result = await this.#withoutSessionIds(request, given, effects);
    return isOrdinaryPage(request) ? this.#withoutPiles(request, result, effects) : result;
  }

  /** The links to add, once the result has been recorded. */
  async linksOf(
    request: QueuedRequest,
    result: RequestResult,
    found: FoundLink[],
    effects: Effects,
  ): Promise<FoundLink[]> {
    const { url, urlId, depth } = request;
    const mayHaveSessionId = sessionIdsIn(url).length > 0;
    const mayBeInChain = depth >= MIN_CHAIN_DEPTH;
    const isWatched = isOrdinaryPage(request) && (mayHaveSessionId || mayBeInChain);
    if (!isWatched) return this.#sessions.withStableKeys(found, effects);
    const standing = await this.#history.get(urlId);
    if (mayHaveSessionId) await this.#sessions.learn(standing, result, effects);
    const links = await this.#sessions.withStableKeys(found, effects);
    if (!mayBeInChain) return links;
    return this.#chains.cut({ url, foundOn: standing.foundOn, depth, items: itemsOf(result), links });
  }

  async #withoutSessionIds(
    { url, urlId }: QueuedRequest,
    given: RequestResult,
    effects: Effects,
  ): Promise<RequestResult> {
    let result = given;
    if (sessionIdsIn(url).length > 0) {
      await this.#sessions.meet(url, effects);
      result = await this.#sessions.withStableItem((await this.#history.get(urlId)).key, result);
    }
    return result.parts ? { ...result, parts: await this.#sessions.withStableKeys(result.parts, effects) } : result;
  }

  async #withoutPiles({ url, urlId }: QueuedRequest, given: RequestResult, effects: Effects): Promise<RequestResult> {
    const { item, textPrint } = given;
    const links = await this.#sessions.withStableKeys([...(given.links ?? [])], effects);
    const originalId = item && this.#piles.likelyOriginal(urlId, url, item, links);
    let result = given;
    // With a canonical key, the store compares the item with that URL's, and keeps only one if they are the same.
    if (originalId !== undefined && given.canonicalKey === undefined) {
      result = { ...given, canonicalKey: (await this.#history.get(originalId)).key };
    }
    if (textPrint === undefined) return result;
    const { foundOn } = await this.#history.get(urlId);
    return { ...result, links: this.#piles.cut({ url, foundOn, textPrint, items: itemsOf(given), links }) };
  }
}
