import type Database from "better-sqlite3";
import { MAX_RANKED, type SearchTerms, type Term } from "../search-terms.ts";
import { plainSpelling } from "../search-words.ts";
import { snippetFrom, type Word, type WordMatch, wordsOf } from "../snippet.ts";
import type { RankedItems } from "../sql/connection.ts";
import { TOKENIZER } from "./search-index.ts";

/** Control characters, which no word holds. `highlight` puts the first two around each match. */
const OPENS = "\x02";
const CLOSES = "\x03";
const BETWEEN_WORDS = "\x01";

const written = ({ text, isPrefix }: Term) => `"${plainSpelling(text)}"${isPrefix ? "*" : ""}`;

/** The query in FTS5's own syntax. */
function expressionOf({ wanted, excluded }: SearchTerms): string {
  const all = wanted.map((terms) => `(${terms.map(written).join(" OR ")})`).join(" AND ");
  const none = excluded.map((term) => ` NOT ${written(term)}`).join("");
  return `{title content fields}: (${all}${none})`;
}

/** The index holds no text to highlight, so one text at a time goes through a table of its own. */
function matcher(sqlite: Database.Database, { wanted }: SearchTerms): (words: Word[]) => WordMatch[] {
  sqlite.exec(`create virtual table if not exists temp.one_text using fts5(words, tokenize = '${TOKENIZER}')`);
  const put = sqlite.prepare("replace into one_text (rowid, words) values (1, ?)");
  const highlight = sqlite.prepare<string[], string>("select highlight(one_text, 0, ?, ?) from one_text(?)").pluck();
  const anyTerm = wanted.flat().map(written).join(" OR ");
  return (words) => {
    put.run(words.map(({ plain }) => plain).join(BETWEEN_WORDS));
    const marked = highlight.get(OPENS, CLOSES, anyTerm)?.split(BETWEEN_WORDS) ?? [];
    const matches: WordMatch[] = [];
    let first: number | undefined;
    for (const [at, word] of marked.entries()) {
      if (word.includes(OPENS)) first ??= at;
      const endsMatch = word.lastIndexOf(CLOSES) > word.lastIndexOf(OPENS);
      if (first === undefined || !endsMatch) continue;
      matches.push({ first, last: at });
      first = undefined;
    }
    return matches;
  };
}

/** `index` names the full-text table. */
export function rank(sqlite: Database.Database, index: string, terms: SearchTerms, among: RankedItems): number[] {
  const { spiderIds, lastId } = among;
  // Each term slows the ranking of every match, so only a single spider is named as one.
  const isOneSpider = spiderIds.length === 1;
  const ofSpiders = `and (select spider_id from items where id = ${index}.rowid) in (${spiderIds})`;
  // The weights of bm25 are those of spider_id, title, content and fields.
  const ranked = sqlite.prepare<[string], number>(`
    select id from (
      select rowid as id, bm25(${index}, 0, 5, 1, 1) as score from ${index}
      where ${index} match ? and rowid <= ${lastId} ${isOneSpider ? "" : ofSpiders}
      order by rowid desc limit ${MAX_RANKED}
    ) order by score, id desc`);
  const words = expressionOf(terms);
  return ranked.pluck().all(isOneSpider ? `spider_id: "${spiderIds[0]}" AND ${words}` : words);
}

export function snippetReader(sqlite: Database.Database, terms: SearchTerms): (id: number) => string {
  const texts = sqlite
    .prepare<[number], (string | null)[]>("select content, fields, title from items_searchable where id = ?")
    .raw();
  const matchesIn = matcher(sqlite, terms);
  return (id) => {
    for (const text of texts.get(id) ?? []) {
      const words = wordsOf(text ?? "");
      const snippet = snippetFrom(text ?? "", words, matchesIn(words));
      if (snippet) return snippet;
    }
    return "";
  };
}
