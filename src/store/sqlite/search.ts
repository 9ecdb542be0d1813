import { sql } from "drizzle-orm";
import { ConfigError } from "../../core/errors.ts";
import type { Connection } from "./connection.ts";

/** Ranking reads every match, so a word that half a million items have is ranked among its newest ones. */
const MAX_RANKED = 20_000;
const MAX_TERMS = 100;
const SNIPPET_WORDS = 24;
/** The index's columns after `spider_id`, by their number. */
const [TITLE, CONTENT, FIELDS] = [1, 2, 3];

/** Words and "phrases" must all occur; `OR` joins two, `-` excludes one, and `*` ends a prefix. Nothing else is syntax. */
function expressionOf(query: string, spiderId: number): string {
  const wanted: string[] = [];
  const excluded: string[] = [];
  let joinsNext = false;
  for (const [whole, minus, phrase, word] of [...query.matchAll(/(-?)(?:["“„]([^"“”]*)["“”]?|(\S+))/g)].slice(
    0,
    MAX_TERMS,
  )) {
    const text = phrase ?? word ?? "";
    if (whole === "AND" || !/[\p{L}\p{N}]/u.test(text)) continue;
    const term = `"${text.replace(/["\0]/g, " ")}"${word?.endsWith("*") ? "*" : ""}`;
    if (whole === "OR" && wanted.length > 0) joinsNext = true;
    else if (minus) excluded.push(term);
    else {
      wanted.push(joinsNext ? `${wanted.pop()} OR ${term}` : term);
      joinsNext = false;
    }
  }
  if (wanted.length === 0)
    throw new ConfigError({
      key: "--search",
      problem: "it has no word to look for",
      fix: "Give at least one that must occur.",
    });
  const text = wanted.map((term) => `(${term})`).join(" AND ") + excluded.map((term) => ` NOT ${term}`).join("");
  return `spider_id: "${spiderId}" AND {title content fields}: (${text})`;
}

/** The ids of the matching items, best first, and a way to get each one's snippet. */
export function search(
  { db }: Connection,
  spiderId: number,
  query: string,
): { ids: number[]; snippetOf(id: number): string } {
  const expression = expressionOf(query, spiderId);
  const ranked = db.all<{ id: number }>(sql`
    select id from (
      select rowid as id, bm25(items_search, 0, 5, 1, 1) as score from items_search
      where items_search match ${expression} order by rowid desc limit ${MAX_RANKED}
    ) order by score, id desc`);
  const snippet = (column: number) => sql`snippet(items_search, ${column}, char(2), char(3), '…', ${SNIPPET_WORDS})`;
  return {
    ids: ranked.map(({ id }) => id),
    snippetOf(id) {
      const [snippets = []] = db.values<(string | null)[]>(
        sql`select ${sql.join([CONTENT, FIELDS, TITLE].map(snippet), sql`, `)} from items_search where items_search match ${expression} and rowid = ${BigInt(id)}`,
      );
      return (snippets.find((text) => text?.includes("\x02")) ?? "")
        .replaceAll("\x02", "**")
        .replaceAll("\x03", "**")
        .replace(/\s+/g, " ");
    },
  };
}
