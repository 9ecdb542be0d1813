// The column `items.words` and the functions named `scrapai_…` are in the first migration.
import { MAX_RANKED, type SearchTerms, SNIPPET_WORDS, type Term } from "../search-terms.ts";
import type { Connection } from "../sql/connection.ts";
import type { Session } from "./session.ts";

const WORDS_BEFORE = 8;

/** Not `ts_headline`, which cannot find a word whose accents the index has dropped. */
function snippetFrom(text: string, stems: string[]): string | undefined {
  const isMatch = (word: string) => {
    const plain = word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    return stems.some(
      (stem) =>
        plain.startsWith(stem.length > 3 ? stem.replace(/[ie]$/, "") : stem) && (stem.length > 2 || plain === stem),
    );
  };
  const marked = (piece: string) =>
    piece.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => (isMatch(word) ? `**${word}**` : word));
  const pieces = text.trim().split(/\s+/);
  const first = pieces.findIndex((piece) => marked(piece) !== piece);
  if (first < 0) return undefined;
  const from = Math.max(0, Math.min(first - WORDS_BEFORE, pieces.length - SNIPPET_WORDS));
  const passage = pieces
    .slice(from, from + SNIPPET_WORDS)
    .map(marked)
    .join(" ");
  return `${from > 0 ? "…" : ""}${passage}${from + SNIPPET_WORDS < pieces.length ? "…" : ""}`;
}

export async function search(
  session: Session,
  spiderId: number,
  { wanted, excluded }: SearchTerms,
): ReturnType<Connection["search"]> {
  const texts: string[] = [];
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
  return {
    ids: ranked.map(({ id }) => id),
    async snippetOf(id) {
      const [item = {}] = await session.all<Record<string, string | null>>(
        "select content, scrapai_fields(metadata), title from items where id = $1",
        id,
      );
      return (
        Object.values(item)
          .map((text) =>
            snippetFrom(
              text ?? "",
              stems.map(({ lexeme }) => lexeme),
            ),
          )
          .find(Boolean) ?? ""
      );
    },
  };
}
