// What stands among an article's paragraphs and looks like them, but is never the article.
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest, findFirst } from "../../html/tree.ts";
import { isCaption } from "../content-kinds.ts";
import { textLength } from "../extractor.ts";
import { hasRelation } from "../metadata/meta-tags.ts";
import { landmarksOf } from "../metadata/ranking.ts";
import { layoutOf } from "../trafilatura/regions.ts";

const POINTER =
  /^(?:read (?:more|also|next)|also read|related(?: \w+)?|more|don't miss|lesen sie auch|mehr zum thema|auch interessant|[àa] lire aussi|lire aussi|lee también|leia também|leggi anche|lees ook|читайте также)\s*[:»>|–—-]/i;
/** Shorter lines repeat by right, as a refrain or a label does. */
const MIN_COPY_CHARS = 80;
const MIN_COPIED_SHARE = 0.15;

function pointsElsewhere(block: Block): boolean {
  if (block.kind === "row" || linkShare(block) < 0.5) return false;
  const isSponsored = (element: Block["element"]) => element.name === "a" && hasRelation(element, "sponsored");
  const isJump =
    /^(?:jump|skip|back) to /i.test(block.text) &&
    inlinesOf(block).some((inline) => inline.kind === "text" && inline.marks.href?.startsWith("#"));
  return (
    POINTER.test(block.text) ||
    isJump ||
    (!block.nesting &&
      block.kind === "paragraph" &&
      findFirst(block.element, isSponsored) !== undefined &&
      !closest(block.element, ({ name }) => name === "p"))
  );
}

/** A body that is there twice, for phones and for desks. A manual may repeat a note here and there, and keeps it. */
function copiesIn(blocks: readonly Block[]): Set<Block> {
  const seen = new Set<string>();
  const copies = blocks.filter(
    ({ kind, text }) => kind === "paragraph" && text.length >= MIN_COPY_CHARS && seen.size === seen.add(text).size,
  );
  return new Set(textLength(copies) >= textLength(blocks) * MIN_COPIED_SHARE ? copies : []);
}

/** On a forum, what the markup calls comments is the content, and posts quote each other. */
export function withoutIntrusions(page: Page, blocks: readonly Block[], isForum: boolean): Block[] {
  const { byElement } = layoutOf(page);
  const copies = copiesIn(blocks);
  const { headline } = landmarksOf(page);
  const own = blocks.filter((block) => {
    const region = byElement.get(block.element);
    const isControl =
      linkShare(block) > 0.9 && (region?.pruned === "trimming" || (region !== undefined && region.end <= headline));
    if (isControl || isCaption(region) || pointsElsewhere(block)) return false;
    return isForum || !(region?.isHeaded || region?.pruned === "comments" || copies.has(block));
  });
  // A gallery has no text but its captions, and a thread may have been taken for an article.
  return own.length > 0 ? own : [...blocks];
}
