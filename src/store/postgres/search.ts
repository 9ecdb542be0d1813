// The column `items.words` and the functions named `scrapai_…` are in the migrations.
import { MAX_RANKED, type SearchTerms, type Term } from "../search-terms.ts";
import { snippetFrom, wordsOf } from "../snippet.ts";
import type { Connection } from "../sql/connection.ts";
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

export async function search(
  session: Session,
  spiderId: number,
  { wanted, excluded }: SearchTerms,
): ReturnType<Connection["search"]> {
  const texts: string[] = [];
  // $1 is the spider's id, and each term's text becomes the next parameter.
  const written = ({ text, isPrefix }: Term) => `scrapai_phrase($${texts.push(text) + 1}, ${isPrefix})`;
  const query = [
    ...wanted.map((terms) => `(${terms.map(written).join(" || ")})`),
    ...excluded.map((term) => `(!! ${written(term)})`),
  ].join(" && ");
  const ranked = await session.all<{ id: number }>(
    `select id from (
      select id, words from items where spider_id = $1 and words @@ (${query}) order by id desc limit ${MAX_RANKED}
    ) newest order by ts_rank('{0.2, 0.2, 0.2, 1}', words, ${query}, 1) desc, id desc`,
    spiderId,
    ...texts,
  );
  const stems = await session.all<{ lexeme: string }>(
    "select lexeme from unnest(scrapai_words($1))",
    wanted
      .flat()
      .map(({ text }) => text)
      .join(" "),
  );
  const lexemes = stems.map(({ lexeme }) => lexeme);
  const prefixes = wanted.flat().flatMap(({ text, isPrefix }) => (isPrefix && wordsOf(text).at(-1)?.plain) || []);
  return {
    ids: ranked.map(({ id }) => id),
    async snippetOf(id) {
      const [item = {}] = await session.all<Record<string, string | null>>(
        "select content, scrapai_fields(metadata), title from items where id = $1",
        id,
      );
      const snippets = Object.values(item).map((text) => snippetWith(lexemes, prefixes, text ?? ""));
      return snippets.find(Boolean) ?? "";
    },
  };
}
