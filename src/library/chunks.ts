import { type Chunk, ConfigError, chunksOf, fieldsAsText, MIN_CHUNK_CHARS, textToChunk } from "../app/index.ts";
import type { Article } from "../core/article.ts";
import type { Item } from "../core/item.ts";
import { knownOptions } from "./ignored-options.ts";

export type { Chunk };

export interface ChunkOptions {
  /** No chunk's text has more characters than this. At least 20. */
  size: number;
  /** Begins each chunk's id, and so must differ between texts that share an index. Default: an item's id, an article's URL, or 0. */
  id?: number | string | undefined;
}

function checkSize(size: number): void {
  if (Number.isInteger(size) && size >= MIN_CHUNK_CHARS) return;
  throw new ConfigError({
    key: "size",
    problem: `must be a whole number of characters, ${MIN_CHUNK_CHARS} or more`,
    fix: "Write it like chunk(item, { size: 1000 }).",
  });
}

function textAndId(source: Item | Article | string): { text: string; id: number | string } {
  if (typeof source === "string") return { text: source, id: 0 };
  if (source?.content === undefined) {
    const fix = "Pass an item from readItems, the article from extract, or a string.";
    throw new ConfigError({ key: "source", problem: "must be an item, an article or a Markdown text", fix });
  }
  const { content, metadata } = source;
  const markdown = "markdown" in source ? source.markdown : metadata?.markdown;
  const text = textToChunk({ content, markdown });
  return "id" in source ? { text: text || fieldsAsText(source), id: source.id } : { text, id: source.url ?? 0 };
}

/**
 * Cuts an item, an article or a Markdown text into the chunks that `export --chunks` gives, for a search index or a
 * vector store.
 * @throws ConfigError for a bad size
 */
export function chunk(source: Item | Article | string, options: ChunkOptions): Chunk[] {
  // A size in place of the options gets the error that shows how to write it, and no warning besides.
  checkSize(options?.size);
  const { size, id } = knownOptions("chunk", options, { size: true, id: true });
  const own = textAndId(source);
  return chunksOf(own.text, id ?? own.id, size);
}
