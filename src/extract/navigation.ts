// Tells a page's navigation from everything else. No model is asked, so what a model loses can be measured against it.
import type { Element } from "domhandler";
import type { Reason } from "../core/outcomes.ts";
import { type Block, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { type Draft, NO_CONTENT, textLength } from "./extractor.ts";
import { landmarksOf } from "./metadata/landmarks.ts";
import { layoutOf, type Region } from "./trafilatura/regions.ts";

const NAVIGATION_ROLE = /^(?:navigation|menu|menubar|search|toolbar)$/;
const NAVIGATION_NAME =
  /(?:^|[\s_-])(?:\w*nav(?:bar|igation|header|footer)?|\w*menu|breadcrumbs?|pagination|pager)(?:$|[\s_-])/i;
/** An element with more running text than this is no menu, whatever it is called. */
const MAX_MENU_PROSE_SHARE = 0.3;
const MIN_MENU_LINK_SHARE = 0.6;

function isCalledNavigation({ name, attribs }: Element): boolean {
  if (name === "nav" || NAVIGATION_ROLE.test(attribs.role ?? "")) return true;
  return NAVIGATION_NAME.test(`${attribs.class ?? ""} ${attribs.id ?? ""}`);
}

/** A list of links after the start of the page's own text may belong to it, unless its markup says otherwise. */
function isMenu(region: Region, textStart: number): boolean {
  if (region.prose > region.chars * MAX_MENU_PROSE_SHARE) return false;
  const isMostlyLinks = region.linkChars > region.chars * MIN_MENU_LINK_SHARE;
  const isBeforeText = region.end <= textStart;
  if (isMostlyLinks && (region.pruned === "aside" || isBeforeText)) return true;
  return region.pruned !== undefined && isCalledNavigation(region.element);
}

function readNavigation(page: Page): boolean[] {
  const { regions, ofBlock } = layoutOf(page);
  const { headline, start } = landmarksOf(page);
  const startsAtHeadline = headline >= 0 && (start < 0 || headline < start);
  const textStart = startsAtHeadline ? headline : start;
  const inMenu: boolean[] = [];
  for (const region of regions)
    inMenu[region.index] = (region.parent !== undefined && inMenu[region.parent.index]) || isMenu(region, textStart);
  return page.blocks.map((block, at) => {
    const isLooseLinkBeforeText = at < textStart && linkShare(block) > MIN_MENU_LINK_SHARE;
    return block.kind !== "code" && (inMenu[(ofBlock[at] as Region).index] || isLooseLinkBeforeText);
  });
}

/** For each of `page.blocks`, whether it is navigation. */
export const navigationOf = (page: Page): readonly boolean[] => page.derive(readNavigation);

function readOwnBlocks(page: Page): Block[] {
  const navigation = navigationOf(page);
  return page.blocks.filter((_, at) => !navigation[at]);
}

/** All of the page's blocks but its menus, breadcrumbs and boxes of links beside the text. */
export function ownBlocks(page: Page): readonly Block[] {
  return page.derive(readOwnBlocks);
}

/** What an extractor gives under `EXTRACTION_FOCUS: all`. */
export function allButNavigation(page: Page): Draft | Reason {
  const blocks = ownBlocks(page);
  return textLength(blocks) > 0 ? { blocks } : NO_CONTENT;
}
