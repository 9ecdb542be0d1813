// Whether a page is worth a browser.
import type { Page } from "../../html/page.ts";
import { hashRouteOf } from "../../spider/identity.ts";
import type { Settings } from "../../spider/settings.ts";
import { textLength } from "../extractor.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { wallOf } from "../walls/wall.ts";
import type { DocumentOptions } from "./document.ts";
import { elementsMatching } from "./selection.ts";

/** A page with less text than this beside its menus and its footer may be waiting for a script to fill it. */
const MIN_SHOWN_CHARS = 200;
const RUNNING_TYPE = /^\s*$|script|module/i;

function runsScripts(page: Page): boolean {
  return page.named("script").some(({ attribs }) => RUNNING_TYPE.test(attribs.type ?? ""));
}

function showsLittle(page: Page): boolean {
  const { ofBlock } = layoutOf(page);
  return textLength(page.blocks.filter((_block, at) => !ofBlock[at]?.pruned)) < MIN_SHOWN_CHARS;
}

function lacksWanted(page: Page, { includeTags, attributes }: DocumentOptions): boolean {
  const isMissing = (selector: string) => elementsMatching(page, selector).length === 0;
  const lacksIncluded = includeTags.length > 0 && includeTags.every(isMissing);
  return lacksIncluded || attributes.some(({ selector }) => isMissing(selector));
}

/** Running a bot check's script would be an attempt to get past it. */
export const mayBeRendered = (page: Page, settings: Settings) => wallOf(page, settings)?.code !== "bot_check";

export function needsScripts(page: Page, options: DocumentOptions, settings: Settings): boolean {
  if (!runsScripts(page) || !mayBeRendered(page, settings)) return false;
  const isShell = wallOf(page, settings)?.code === "app_shell";
  const namesRoute = hashRouteOf(page.url ?? "") !== "";
  return isShell || namesRoute || showsLittle(page) || lacksWanted(page, options);
}
