// A list of links within a text, such as a manual's list of topics. An article does without it, but for a reader who
// wants to go on from the page it is often the point.
import { type Block, inlinesOf, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import type { Draft } from "./extractor.ts";
import { layoutOf } from "./trafilatura/regions.ts";

const MIN_LINK_SHARE = 0.5;

function listsOtherPage(block: Block): boolean {
  const isEntry = block.nesting?.kind === "item" || block.kind === "row";
  const leavesPage = inlinesOf(block).some((inline) => inline.kind === "text" && /^[^#]/.test(inline.marks.href ?? ""));
  return isEntry && leavesPage && linkShare(block) > MIN_LINK_SHARE;
}

/** Adds the lists between the draft's first and last blocks, unless their markup calls them furniture. */
export function withLinkLists(page: Page, draft: Draft): Draft {
  const kept = new Set(draft.blocks);
  const places = page.blocks.flatMap((block, at) => (kept.has(block) ? at : []));
  // Some extractors make blocks of their own, which have no place on the page.
  if (draft.content !== undefined || places.length < kept.size) return draft;
  const { ofBlock } = layoutOf(page);
  const isWithinText = (at: number) => at > (places[0] ?? 0) && at < (places.at(-1) ?? 0) && !ofBlock[at]?.pruned;
  const blocks = page.blocks.filter((block, at) => kept.has(block) || (isWithinText(at) && listsOtherPage(block)));
  return { ...draft, blocks };
}
