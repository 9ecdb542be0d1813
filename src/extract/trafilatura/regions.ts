import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { headlineOf } from "../metadata/headline.ts";
import { PartOfPage } from "../part-of-page.ts";
import type { RegionRole } from "./furniture.ts";
import { isSectionOfManual, roleOfHeading } from "./headed-sections.ts";
import { insetOf, regionsAmongText } from "./insets.ts";
import { measure, measurePart } from "./measure.ts";
import { proseChars } from "./prose.ts";
import type { Layout, Region } from "./region.ts";

export { proseChars, weightedLength } from "./prose.ts";
export type { Layout, Region };

/** Whatever its name, an element with this much of the page's prose is a wrapper around the content. */
const WRAPPER_PROSE_SHARE = 0.5;

function markInsets({ regions, ofBlock }: Layout, blocks: readonly Block[]): void {
  const amongText = regionsAmongText(blocks, ofBlock, (block) => block.kind === "code" || proseChars(block) > 0);
  for (const region of regions) {
    region.inset = region.parent?.inset ?? insetOf(region, amongText);
    if (region.inset && !region.parent?.inset && region.role === "aside") region.role = undefined;
  }
}

/** The role that a region's first block gives it, as the heading "3 comments" does. Only below the headline. */
function roleByHeading({ start, end }: Region, blocks: readonly Block[], headlineAt: number): RegionRole {
  const isSectionBelowHeadline = headlineAt >= 0 && start > headlineAt && end - start > 1;
  return isSectionBelowHeadline ? roleOfHeading(blocks[start]) : undefined;
}

/** A region with the headline needs only half as much prose to be a wrapper. Comments without it never are one. */
function wrapsContent({ start, end, prose, role }: Region, headlineAt: number, pageProse: number): boolean {
  const holdsHeadline = start <= headlineAt && headlineAt < end;
  if (holdsHeadline) return prose > pageProse * (WRAPPER_PROSE_SHARE / 2);
  return role !== "comments" && prose > pageProse * WRAPPER_PROSE_SHARE;
}

function prune(regions: Region[], blocks: readonly Block[], headlineAt: number): void {
  const pageProse = regions.reduce((sum, region) => (region.parent ? sum : sum + region.prose), 0);
  for (const region of regions) {
    let headedRole = roleByHeading(region, blocks, headlineAt);
    const seemsComments = headedRole === "comments" || region.role === "comments";
    if (seemsComments && isSectionOfManual(region.element)) {
      region.role = undefined;
      headedRole = undefined;
    }
    const isContent = region.role === "content" || wrapsContent(region, headlineAt, pageProse);
    region.isHeaded = headedRole !== undefined || region.parent?.isHeaded === true;
    region.pruned = region.parent?.pruned ?? headedRole ?? (isContent ? undefined : region.role);
  }
}

function readLayout(page: Page): Layout {
  const layout =
    page instanceof PartOfPage
      ? measurePart(page.blocks, page.whole.blocks, layoutOf(page.whole))
      : measure(page.blocks);
  markInsets(layout, page.blocks);
  const { heading } = headlineOf(page);
  prune(layout.regions, page.blocks, heading ? page.blocks.indexOf(heading) : -1);
  return layout;
}

/** The page's regions, with its furniture marked. */
export function layoutOf(page: Page): Layout {
  return page.derive(readLayout);
}
