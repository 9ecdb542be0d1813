// Finds an article's blocks in its page. Selectors, Readability and a language model give copies, perhaps cut otherwise.
import { eachShingle } from "../core/word-hashes.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";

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
    if (!byText.get(copy.text)?.push(copy)) byText.set(copy.text, [copy]);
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

function addByWords(page: Page, copies: readonly Block[], kept: Set<Block>): void {
  const shingles = new Set<number>();
  eachShingle(copies.map(({ text }) => text).join("\n"), (hash) => shingles.add(hash));
  for (const { text } of copies) eachShingle(text, (hash) => shingles.add(hash));
  for (const block of page.blocks) {
    if (kept.has(block) || block.text === "") continue;
    let all = 0;
    let found = 0;
    eachShingle(block.text, (hash) => {
      all++;
      if (shingles.has(hash)) found++;
    });
    if (found >= all * MIN_FOUND_SHARE) kept.add(block);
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
