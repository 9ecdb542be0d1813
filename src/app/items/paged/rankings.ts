// Keeps a search in one order from page to page. Ranks depend on all the items, so they shift while a crawl stores more.
import { createHash } from "node:crypto";
import QuickLRU from "quick-lru";
import { z } from "zod";
import { ScrapaiError } from "../../../core/errors.ts";
import { mix } from "../../../core/random.ts";
import type { ItemSearch, RankQuery } from "../../../store/item-search.ts";
import type { Resource } from "../../runtime/runtime.ts";

const KEPT_RANKINGS = 50;
const DIGEST_CHARS = 12;

/** The rankings of the latest searches that had another page. */
export const RANKINGS: Resource<QuickLRU<string, readonly number[]>> = {
  open: () => new QuickLRU({ maxSize: KEPT_RANKINGS }),
};

export const digestOf = (data: string | Float64Array) =>
  createHash("sha256").update(data).digest("base64url").slice(0, DIGEST_CHARS);

/** `search` is the digest of what is looked for, so that a cursor serves no other search. */
export const searchPositionSchema = (search: string) =>
  z.object({
    search: z.literal(search),
    /** The digest of the ranking, and the highest id in it. */
    ranking: z.string(),
    lastId: z.int().min(0),
    /** How many of its ids the earlier pages have dealt with, and the sum of their hashes. */
    passed: z.int().min(0),
    passedSum: z.int(),
  });

export type SearchPosition = z.output<ReturnType<typeof searchPositionSchema>>;

/** The sum is the same in whatever order the ids are added. */
export const sumWith = (sum: number, id: number) => sum + (mix(id) >>> 0);

/**
 * A ranking that is made anew, after a restart or by another server, serves if it begins with the same items in any order.
 * @throws ScrapaiError `items_changed`, since going on would repeat some results and miss others
 */
export async function rankAgain(search: ItemSearch, among: RankQuery, position: SearchPosition): Promise<number[]> {
  const ids = await search.rank({ ...among, lastId: position.lastId });
  if (ids.slice(0, position.passed).reduce(sumWith, 0) === position.passedSum) return ids;
  throw new ScrapaiError("items_changed", "The results have changed since the page before. Search again.");
}
