// The column `items.words` and the functions named `scrapai_…` are in the migrations.
import { MAX_RANKED, type SearchTerms, type Term } from "../search-terms.ts";
import { snippetFrom, wordsOf } from "../snippet.ts";
import type { Connection, IndexSearch, RankedItems } from "../sql/connection.ts";
import type { Session } from "./session.ts";

/** A stem this short would match too many words as their start, so it must be the whole word. */
const MAX_WHOLE_WORD_STEM = 2;
/** A longer stem may end in a letter that the stemmer put there, as "ferri" does for "ferry". */
const MAX_LITERAL_STEM = 3;

function hasStem(word: string, stem: string): boolean {
  if (stem.length <= MAX_WHOLE_WORD_STEM) return word === stem;
  return word.startsWith(stem.length <= MAX_LITERAL_STEM ? stem : stem.replace(/[ie]$/, ""));
}

/** This does without `ts_headline`, which cannot find a word whose accents the index has dropped. */
function snippetWith(stems: string[], prefixes: string[], text: string): string | undefined {
  const isMatch = (word: string) =>
    prefixes.some((prefix) => word.startsWith(prefix)) || stems.some((stem) => hasStem(word, stem));
  const words = wordsOf(text);
  const matches = words.flatMap(({ plain }, at) => (plain.split(" ").some(isMatch) ? [{ first: at, last: at }] : []));
  return snippetFrom(text, words, matches);
}

async function rank(session: Session, { wanted, excluded }: SearchTerms, among: RankedItems): Promise<number[]> {
  const values: unknown[] = [among.spiderIds, among.lastId];
  // Each term's text becomes the next parameter.
  const written = ({ text, isPrefix }: Term) => `scrapai_phrase($${values.push(text)}, ${isPrefix})`;
  const query = [
    ...wanted.map((terms) => `(${terms.map(written).join(" || ")})`),
    ...excluded.map((term) => `(!! ${written(term)})`),
  ].join(" && ");
  const ranked = await session.all<{ id: number }>(
    `select id from (
      select id, words from items where spider_id = any($1::bigint[]) and +id <= $2::bigint and words @@ (${query})
      order by id desc limit ${MAX_RANKED}
    ) newest order by ts_rank('{0.2, 0.2, 0.2, 1}', words, ${query}, 1) desc, id desc`,
    ...values,
  );
  return ranked.map(({ id }) => id);
}

async function stemsOf(session: Session, terms: Term[]): Promise<string[]> {
  const words = terms.map(({ text }) => text).join(" ");
  const stems = await session.all<{ lexeme: string }>("select lexeme from unnest(scrapai_words($1))", words);
  return stems.map(({ lexeme }) => lexeme);
}

/** `read` gives the session its turn. */
export function search(session: Session, read: Connection["read"], terms: SearchTerms): IndexSearch {
  const wanted = terms.wanted.flat();
  const prefixes = wanted.flatMap(({ text, isPrefix }) => (isPrefix && wordsOf(text).at(-1)?.plain) || []);
  let stems: string[] | undefined;
  async function snippetOf(id: number): Promise<string> {
    stems ??= await stemsOf(session, wanted);
    const [item = {}] = await session.all<Record<string, string | null>>(
      "select content, scrapai_fields(metadata), title from items where id = $1",
      id,
    );
    for (const text of Object.values(item)) {
      const snippet = snippetWith(stems, prefixes, text ?? "");
      if (snippet) return snippet;
    }
    return "";
  }
  return { rank: (among) => read(() => rank(session, terms, among)), snippetOf: (id) => read(() => snippetOf(id)) };
}
