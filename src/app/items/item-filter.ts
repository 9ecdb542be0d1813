// Which of a spider's items are wanted, and reading those from the store.
import { z } from "zod";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import type { Item } from "../../core/item.ts";
import { loopSharer } from "../../core/share-loop.ts";
import { LOWEST_THRESHOLD, MIN_LIKENESS } from "../../store/sketch.ts";
import type { ItemQuery, StoredSpider } from "../../store/store.ts";
import { projectInput, storedSpiderInput } from "../runtime/inputs.ts";
import type { Workspace } from "../runtime/workspace.ts";
import { defaultCharsetOf } from "../spiders/default-charset.ts";

const count = z.int().min(0).optional();

export const itemsInput = z.object({
  spider: storedSpiderInput,
  project: projectInput,
  id: count.describe("Only the item with this id."),
  url: z.string().optional().describe("Only items whose URL holds this, in any letter case."),
  title: z.string().optional().describe("Only items whose title holds this, in any letter case."),
  text: z.string().optional().describe("Only items whose title or content holds this, in any letter case."),
  search: z
    .string()
    .optional()
    .describe('Only items with these words, best first, each with a snippet. Knows "a phrase", OR, -word and prefix*.'),
  dedupe: z.boolean().optional().describe("Leave out the items whose text is nearly an earlier one's."),
  dedupeThreshold: z
    .number()
    .min(LOWEST_THRESHOLD)
    .max(1)
    .optional()
    .describe(`Like dedupe, for texts with this share of their three-word runs in common instead of ${MIN_LIKENESS}.`),
  skipRemoved: z.boolean().optional().describe("Leave out the items whose page is gone."),
  run: count.describe("Only the items that this run, from a crawl's summary, was the last to fetch."),
  offset: count.describe("How many items to pass over first."),
  limit: count.describe("At most this many items."),
  includeHtml: z.boolean().optional().describe("Add the page's HTML to each item, as html."),
});

type ItemFilter = Omit<z.output<typeof itemsInput>, "spider" | "project">;

export async function queryFor(
  spider: StoredSpider,
  filter: ItemFilter,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<ItemQuery> {
  const { run, dedupeThreshold: threshold, ...asGiven } = filter;
  const defaultCharset = filter.includeHtml ? await defaultCharsetOf(spider, workspace) : undefined;
  const query = { ...asGiven, runId: run, defaultCharset };
  if (threshold === undefined) return query;
  // The stored `duplicate_of` holds for one threshold. For any other, the copies are found now.
  const copies = await workspace.store.nearCopies(spider, { threshold, skipRemoved: filter.skipRemoved, signal });
  return { ...query, dedupe: false, without: copies };
}

/** The store refuses a bad search without knowing what the caller calls that option. */
export function inCallersTerms(error: unknown, input: string, { runtime }: Workspace): unknown {
  const [problem] = error instanceof ConfigError ? error.problems : [];
  return problem?.key?.endsWith("search") ? new ConfigError({ ...problem, key: runtime.optionName(input) }) : error;
}

interface ItemReading {
  workspace: Workspace;
  spider: StoredSpider;
  signal: AbortSignal;
  /** The message of the error that an abort throws, so that nobody takes the items so far for all of them. */
  ifAborted: string;
}

export async function* readMatching(query: ItemQuery, reading: ItemReading): AsyncGenerator<Item> {
  const { workspace, spider, signal, ifAborted } = reading;
  function stopIfAborted(): void {
    if (signal.aborted) throw new ScrapaiError("interrupted", ifAborted);
  }
  const letOthersRun = loopSharer();
  try {
    stopIfAborted();
    for await (const item of workspace.store.readItems(spider, { ...query, signal })) {
      yield item;
      await letOthersRun();
      // This comes before the next read, since a runtime that aborts because it is closing has closed the database too.
      stopIfAborted();
    }
  } catch (error) {
    stopIfAborted();
    throw inCallersTerms(error, "search", workspace);
  }
}
