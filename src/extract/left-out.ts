// Sets an article beside its page, to say what was left out.
import type { Article } from "../core/article.ts";
import { type LeftOut, type Loss, leftOutOf } from "../core/left-out.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { textLength } from "./extractor.ts";
import { keptBlocks } from "./kept-blocks.ts";
import { likelyBody } from "./likely-body.ts";
import { headlineOf } from "./metadata/headline.ts";
import { navigationOf } from "./navigation.ts";
import { blocksOfText } from "./text-blocks.ts";

/** `lost` was left out although it looks like the article's own text. `dropped` is the rest of what was left out. */
export type Fate = "kept" | "navigation" | "dropped" | "lost";

export interface Selection {
  /** The article's blocks. */
  kept: readonly Block[];
  /** What the extractor chose, before the headline and what the settings exclude were taken out. */
  chosen: readonly Block[];
}

/** For an article of which only the text is known. */
export function selectionOfText(content: string): Selection {
  const blocks = blocksOfText(content);
  return { kept: blocks, chosen: blocks };
}

/** The fate of each of `page.blocks`. The headline is kept, as the title. */
export function fatesOf(page: Page, selection: Selection): Fate[] {
  const kept = keptBlocks(page, selection.kept);
  const isSame = selection.chosen.length === selection.kept.length;
  const chosen = isSame ? kept : keptBlocks(page, [...new Set([...selection.chosen, ...selection.kept])]);
  const navigation = navigationOf(page);
  const body = likelyBody(page, chosen);
  const { heading } = headlineOf(page);
  return page.blocks.map((block, at) => {
    if (kept.has(block) || block === heading) return "kept";
    if (navigation[at]) return "navigation";
    return body.has(block) ? "lost" : "dropped";
  });
}

const shareOf = (lostChars: number, keptChars: number) =>
  Math.round((lostChars / Math.max(1, lostChars + keptChars)) * 1000) / 1000;

function lossOf(blocks: readonly Block[], keptChars: number): Loss {
  const chars = textLength(blocks);
  const tables = new Set<unknown>();
  for (const block of blocks) if (block.kind === "row" && block.text !== "") tables.add(block.table);
  return {
    text: shareOf(chars, keptChars),
    chars,
    code_blocks: blocks.filter(({ kind }) => kind === "code").length,
    tables: tables.size,
  };
}

export function measureLeftOut(page: Page, selection: Selection): LeftOut {
  const fates = fatesOf(page, selection);
  const keptChars = textLength(selection.kept);
  const lossIn = (...wanted: Fate[]) =>
    lossOf(
      page.blocks.filter((_, at) => wanted.includes(fates[at] as Fate)),
      keptChars,
    );
  return { ...lossIn("dropped", "lost"), body: lossIn("lost") };
}

/** For an article in several pages. */
export function joinLeftOut(pages: readonly Article[]): LeftOut {
  const parts = pages.flatMap((article) => leftOutOf(article) ?? []);
  const keptChars = pages.reduce((sum, { content }) => sum + content.length, 0);
  const join = (losses: readonly Loss[]): Loss => {
    const sum = (key: keyof Loss) => losses.reduce((total, loss) => total + loss[key], 0);
    const chars = sum("chars");
    return { text: shareOf(chars, keptChars), chars, code_blocks: sum("code_blocks"), tables: sum("tables") };
  };
  return { ...join(parts), body: join(parts.map(({ body }) => body)) };
}
