// Finds items by their words, in the full-text index or, for scripts that it cannot cut into words, in their texts.
import { and, type SQL } from "drizzle-orm";
import { fieldsAsText, type Item } from "../../../core/item.ts";
import type { ItemSearch, RankQuery } from "../../item-search.ts";
import { MAX_RANKED, searchTerms } from "../../search-terms.ts";
import type { Connection } from "../connection.ts";
import { mentionsAnywhere } from "./item-filter.ts";
import { scanItems } from "./item-scan.ts";

/** The index cuts text at spaces, so it cannot find a word in these scripts. */
const UNSPACED_SCRIPT =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]/u;
const SNIPPET_CHARS = 40;

/** The text around the first place that has the word, which is in lower case, with the word in bold. */
function snippetAround(item: Item, word: string): string {
  const text =
    [item.content, item.title, fieldsAsText(item)].find((candidate) => candidate?.toLowerCase().includes(word)) ?? "";
  const start = text.toLowerCase().indexOf(word);
  const end = start + word.length;
  const before = text.slice(Math.max(0, start - SNIPPET_CHARS), start);
  const after = text.slice(end, end + SNIPPET_CHARS);
  // Either end may have been cut through a character.
  return `${before}**${text.slice(start, end)}**${after}`.replace(/\p{Surrogate}/gu, "").replace(/\s+/g, " ");
}

interface SubstringSearch {
  condition: SQL | undefined;
  snippetOf(item: Item): string;
}

/** Undefined if the index can find these words. */
export function substringSearch(connection: Connection, query: string): SubstringSearch | undefined {
  if (!UNSPACED_SCRIPT.test(query)) return undefined;
  const words = query.toLowerCase().match(/[^\s"]+/g) ?? [];
  return {
    condition: and(...words.map((word) => mentionsAnywhere(connection, word))),
    snippetOf: (item) => snippetAround(item, words[0] ?? ""),
  };
}

async function newestWhere(connection: Connection, condition: SQL | undefined, query: RankQuery): Promise<number[]> {
  const { spiderIds, lastId = Number.POSITIVE_INFINITY, signal } = query;
  let ids: number[] = [];
  for (const spiderId of spiderIds) {
    for await (const places of scanItems(connection, spiderId, condition, { signal })) {
      for (const { id } of places) if (id <= lastId) ids.push(id);
      if (ids.length > 2 * MAX_RANKED) ids = ids.sort((a, b) => b - a).slice(0, MAX_RANKED);
    }
  }
  return ids.sort((a, b) => b - a).slice(0, MAX_RANKED);
}

export function itemSearch(connection: Connection, words: string): ItemSearch {
  const bySubstring = substringSearch(connection, words);
  if (bySubstring) {
    return {
      rank: (query) => newestWhere(connection, bySubstring.condition, query),
      snippetOf: async (item) => bySubstring.snippetOf(item),
    };
  }
  const indexed = connection.search(searchTerms(words));
  return {
    async rank({ spiderIds, lastId = Number.MAX_SAFE_INTEGER, signal }) {
      if (spiderIds.length === 0) return [];
      await connection.updateSearch(signal);
      return indexed.rank({ spiderIds, lastId });
    },
    snippetOf: ({ id }) => indexed.snippetOf(id),
  };
}
