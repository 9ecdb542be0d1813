// Reads what recording a batch is likely to need, in two or three round trips. What it misses is read when it is needed.
import type { FoundLink, QueuedRequest, RequestResult, Visited } from "../../frontier.ts";
import type { ExpectedItem, ItemWriter } from "../items/item-writer.ts";
import type { TrapGuard } from "../traps/trap-guard.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import type { LinkAdder } from "./link-adder.ts";
import type { RequestQueue } from "./request-queue.ts";
import { NOT_MODIFIED, type UrlHistory, type UrlStanding } from "./url-history.ts";

/** The rest of a long sitemap is read as it is added. */
const MAX_LINKS = 4000;

export interface BatchReaders {
  history: UrlHistory;
  queue: RequestQueue;
  links: LinkAdder;
  items: ItemWriter;
  traps: TrapGuard | undefined;
}

interface CompletedPage {
  request: QueuedRequest;
  result: RequestResult;
}

function linksOf(pages: CompletedPage[], adder: LinkAdder): FoundLink[] {
  const links: FoundLink[] = [];
  for (const { request, result } of pages) {
    if (request.extra?.revisit) continue;
    for (const link of adder.toLookUp(result.links ?? [], request, result.item === undefined)) {
      if (links.push(link) === MAX_LINKS) return links;
    }
  }
  return links;
}

function itemsOf(pages: CompletedPage[], standings: Map<number, UrlStanding>): ExpectedItem[] {
  return pages.flatMap(({ request, result: { digest, canonicalKey } }) => {
    const standing = standings.get(request.urlId);
    if (!digest || !standing) return [];
    return { key: standing.key, canonicalKey, digest, seemsNew: standing.itemId === null };
  });
}

/** Each result with an item must have its digest. */
export async function readAhead(
  { buffer, together, tables }: BufferedConnection,
  { history, queue, links, items, traps }: BatchReaders,
  batch: readonly Visited[],
): Promise<void> {
  const requests = batch.map(({ request }) => request);
  const pages = batch.flatMap(({ request, step }) =>
    step.next === "complete" ? { request, result: step.result } : [],
  );
  const found = linksOf(pages, links);
  const targets = batch.flatMap(({ step }) => {
    if (step.next === "retry") return [];
    return step.next === "redirect" ? step.target : (step.result.parts ?? []);
  });
  const keys = new Set([...found, ...targets].map(({ key }) => key));
  const unmodified = pages.filter(({ result }) => result.reply?.status === NOT_MODIFIED);
  const [standings, linked] = await together([
    () => history.getAll(requests.flatMap(({ urlId, via }) => [urlId, ...via])),
    () => history.findAll([...keys]),
    () => history.readAheadKeptLinks(unmodified.map(({ request }) => request.urlId)),
  ]);

  const mayHaveRequests = [
    ...requests.map(({ urlId }) => urlId),
    ...targets.flatMap(({ key }) => linked.get(key)?.id ?? []),
    ...links.requestsToLookUp(found, linked),
  ];
  await together([
    () => queue.readAhead(mayHaveRequests),
    () => buffer.expectRows(tables.urls, keys.size - linked.size),
    () => buffer.expectRows(tables.snapshots, pages.filter(({ result }) => result.snapshot).length),
    () => traps?.readAhead(requests, standings),
    () => items.readAhead(itemsOf(pages, standings)),
  ]);
}
