// Finds an article's blocks in its page. Selectors, Readability and a language model give copies, perhaps cut otherwise.
import { appendTo } from "../core/lists.ts";
import { eachShingle } from "../core/word-hashes.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { piecesOf } from "./words.ts";

/** A block counts as kept when this share of its runs of three words is in the article. */
const MIN_FOUND_SHARE = 0.6;

/** Pairs each copy with one block of the page that has its key and its text. Gives the copies left over. */
function pairByText(
  page: Page,
  copies: readonly Block[],
  kept: Set<Block>,
  keyOf: (block: Block) => unknown,
): readonly Block[] {
  const waiting = new Map<unknown, Map<string, Block[]>>();
  for (const copy of copies) {
    const byText = waiting.get(keyOf(copy)) ?? new Map<string, Block[]>();
    appendTo(byText, copy.text, copy);
    waiting.set(keyOf(copy), byText);
  }
  const paired = new Set<Block>();
  for (const block of page.blocks) {
    const copy = kept.has(block) ? undefined : waiting.get(keyOf(block))?.get(block.text)?.pop();
    if (!copy) continue;
    kept.add(block);
    paired.add(copy);
  }
  return copies.filter((copy) => !paired.has(copy));
}

function shinglesOf(text: string): number[] {
  const hashes: number[] = [];
  eachShingle(text, (hash) => hashes.push(hash));
  return hashes;
}

/** For copies that are cut otherwise than the page's blocks. Each run of words in them stands for one on the page. */
function addByWords(page: Page, copies: readonly Block[], kept: Set<Block>): void {
  const text = copies.map((copy) => copy.text).join("\n");
  const words = new Set(piecesOf(text));
  const unused = new Map<number, number>();
  const count = (hash: number, change: number) => unused.set(hash, (unused.get(hash) ?? 0) + change);
  for (const hash of shinglesOf(text)) count(hash, 1);
  let followsKept = false;
  for (const block of page.blocks) {
    if (block.text === "") continue;
    if (!kept.has(block)) {
      const hashes = shinglesOf(block.text);
      const found = hashes.filter((hash) => (unused.get(hash) ?? 0) > 0);
      // A block of one or two words has no run of three.
      const isBriefMatch = followsKept && hashes.length === 1 && piecesOf(block.text).every((word) => words.has(word));
      if (isBriefMatch || found.length >= hashes.length * MIN_FOUND_SHARE) {
        kept.add(block);
        for (const hash of found) count(hash, -1);
      }
    }
    followsKept = kept.has(block);
  }
}

/** The page's own blocks that are among `blocks`, as themselves or as copies. */
export function keptBlocks(page: Page, blocks: readonly Block[]): Set<Block> {
  const given = new Set(blocks);
  const kept = new Set(page.blocks.filter((block) => given.has(block)));
  let copies: readonly Block[] = blocks.filter((block) => !kept.has(block));
  // The same element comes first, since a table of contents has the text of the headings.
  if (copies.length > 0) copies = pairByText(page, copies, kept, ({ element }) => element);
  if (copies.length > 0) copies = pairByText(page, copies, kept, ({ kind }) => kind);
  if (copies.some(({ text }) => text !== "")) addByWords(page, copies, kept);
  return kept;
}
