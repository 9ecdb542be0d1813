// The model judges blocks one by one. These rules keep whole what a reader sees as one thing.
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import { type Layout, layoutOf, type Region } from "../trafilatura/regions.ts";

/** A subheading has few words to go by, so one over kept text needs only this share of the threshold. */
const HEADING_LENIENCY = 0.4;

function settleTables(blocks: readonly Block[], probabilities: Float32Array): void {
  for (let start = 0, end = 0; start < blocks.length; start = Math.max(end, start + 1)) {
    const first = blocks[start];
    if (first?.kind !== "row") continue;
    const isSameTable = (block: Block | undefined) => block?.kind === "row" && block.table === first.table;
    let [chars, mass] = [0, 0];
    for (end = start; isSameTable(blocks[end]); end++) {
      chars += (blocks[end] as Block).text.length;
      mass += (blocks[end] as Block).text.length * (probabilities[end] as number);
    }
    probabilities.fill(mass / chars, start, end);
  }
}

/** Tags that an author writes within an article's text. A site's own boxes come in `div`s, with classes. */
const FLOW_TAGS = /^(?:p|h[2-6]|pre|code|ul|ol|li|dl|dt|dd|blockquote|table|thead|tbody|tfoot|tr|em|i|strong|b)$/;
const FLOW_LENIENCY = 0.3;
const MIN_FLOW_SHARE = 0.6;
const HOLDER_LEVELS = 4;

function keptCharsByRegion(blocks: readonly Block[], { byElement }: Layout): Map<Region, number> {
  const chars = new Map<Region, number>();
  for (const { element, text } of blocks) {
    let region = byElement.get(element);
    for (let level = 0; region && level < HOLDER_LEVELS; level++, region = region.parent)
      chars.set(region, (chars.get(region) ?? 0) + text.length);
  }
  return chars;
}

/** Whether the block is plain markup in the very element that holds the kept paragraphs. */
function isInFlow(block: Block, region: Region | undefined, keptChars: Map<Region, number>): boolean {
  if (!region || region.pruned || linkShare(block) > 0.5) return false;
  const isPlain = ({ element: { name, attribs } }: Region) =>
    FLOW_TAGS.test(name) && (attribs.class === undefined || name === "table" || name === "pre");
  let holder: Region | undefined = region;
  while (holder && isPlain(holder)) holder = holder.parent;
  return holder !== undefined && (keptChars.get(holder) ?? 0) >= holder.chars * MIN_FLOW_SHARE;
}

/** A post that the article quotes comes in a wrapper named for its network, between two kept paragraphs. */
function isEmbeddedQuote(blocks: readonly Block[], row: number, isLikely: (row: number) => boolean): boolean {
  const isQuoted = (place: number) => blocks[place]?.nesting?.kind === "quote";
  const around = (step: number) => [1, 2, 3].map((distance) => row + step * distance).find((place) => !isQuoted(place));
  return (
    isQuoted(row) &&
    /tweet|embed|instagram|bluesky/.test(
      closest(blocks[row]?.element, ({ name }) => name === "blockquote")?.attribs.class ?? "",
    ) &&
    [around(-1), around(1)].every((place) => place !== undefined && isLikely(place))
  );
}

/** `blocks` are those with text. */
export function likelyText(
  page: Page,
  blocks: readonly Block[],
  probabilities: Float32Array,
  threshold: number,
): Block[] {
  const layout = layoutOf(page);
  settleTables(blocks, probabilities);
  const isLikely = (row: number) => (probabilities[row] ?? 0) >= threshold;
  const keptChars = keptCharsByRegion(
    blocks.filter((_, row) => isLikely(row)),
    layout,
  );
  const kept: Block[] = [];
  for (let row = blocks.length - 1; row >= 0; row--) {
    const block = blocks[row] as Block;
    const share = (probabilities[row] as number) / threshold;
    const headsKeptText = block.kind === "heading" && kept.length > 0 && kept.at(-1) === blocks[row + 1];
    const isCarried =
      (headsKeptText && share >= HEADING_LENIENCY) ||
      (share >= FLOW_LENIENCY && isInFlow(block, layout.byElement.get(block.element), keptChars)) ||
      isEmbeddedQuote(blocks, row, isLikely);
    if (share >= 1 || isCarried) kept.push(block);
  }
  return kept.reverse();
}
