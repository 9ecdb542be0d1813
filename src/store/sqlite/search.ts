import type Database from "better-sqlite3";
import { MAX_RANKED, type SearchTerms, SNIPPET_WORDS, type Term } from "../search-terms.ts";
import type { Connection } from "../sql/connection.ts";

/** The index's columns after `spider_id`, by their number. */
const [TITLE, CONTENT, FIELDS] = [1, 2, 3];

function expressionOf({ wanted, excluded }: SearchTerms, spiderId: number): string {
  const written = ({ text, isPrefix }: Term) => `"${text}"${isPrefix ? "*" : ""}`;
  const all = wanted.map((terms) => `(${terms.map(written).join(" OR ")})`).join(" AND ");
  const none = excluded.map((term) => ` NOT ${written(term)}`).join("");
  return `spider_id: "${spiderId}" AND {title content fields}: (${all}${none})`;
}

export async function search(
  sqlite: Database.Database,
  spiderId: number,
  terms: SearchTerms,
): ReturnType<Connection["search"]> {
  const expression = expressionOf(terms, spiderId);
  const ranked = sqlite.prepare<[string], number>(`
    select id from (
      select rowid as id, bm25(items_search, 0, 5, 1, 1) as score from items_search
      where items_search match ? order by rowid desc limit ${MAX_RANKED}
    ) order by score, id desc`);
  const snippet = (column: number) => `snippet(items_search, ${column}, char(2), char(3), '…', ${SNIPPET_WORDS})`;
  const snippets = sqlite
    .prepare<[string, bigint], (string | null)[]>(
      `select ${[CONTENT, FIELDS, TITLE].map(snippet)} from items_search where items_search match ? and rowid = ?`,
    )
    .raw();
  return {
    ids: ranked.pluck().all(expression),
    snippetOf: async (id) =>
      (snippets.get(expression, BigInt(id))?.find((text) => text?.includes("\x02")) ?? "")
        .replaceAll("\x02", "**")
        .replaceAll("\x03", "**")
        .replace(/\s+/g, " "),
  };
}
