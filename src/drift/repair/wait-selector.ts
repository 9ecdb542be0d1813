// Mends `PLAYWRIGHT_WAIT_SELECTOR`, which fails every page once the pages have lost its element.
import type { Page } from "../../html/page.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { type Spider, settingPath } from "../../spider/spider.ts";
import { checkedOn, type Mending, repairedSetting, type SpiderEdit } from "./mending.ts";

/** The elements that the repaired selectors name, without endings like `::text`. The content's comes first. */
function repairedElements(mendings: Mending[]): string[] {
  const isForContent = ({ path }: SpiderEdit) => path.includes("content");
  return mendings
    .flatMap(({ edits }) => edits)
    .filter(({ path }) => path.at(-1) !== "json_path")
    .sort((a, b) => Number(isForContent(b)) - Number(isForContent(a)))
    .flatMap(({ after }) => (typeof after === "string" ? after.replace(/ ?::.*/, "") : []));
}

/**
 * Moves it to a repaired selector that all the pages have. If there is none it is removed, and the browser waits for
 * the network to idle, as it did for these pages.
 */
export function mendWaitSelector(spider: Spider, pages: Page[], mendings: Mending[]): Mending[] {
  const awaited = spider.settings.PLAYWRIGHT_WAIT_SELECTOR;
  const lacking = pages.filter((page) => awaited?.select(page.document, 1).length === 0).length;
  if (lacking * 2 <= pages.length) return [];
  const isOnAllPages = (css: string) => pages.every((page) => selectorOf(css).select(page.document, 1).length > 0);
  // A meta element is there before the scripts have filled the page in.
  const after = repairedElements(mendings).find((css) => !css.startsWith("meta") && isOnAllPages(css));
  const [definition] = spider.recipe;
  const edit = { path: settingPath(definition, "PLAYWRIGHT_WAIT_SELECTOR"), after };
  return [repairedSetting(edit, `finds nothing on ${lacking} of ${pages.length} pages`, checkedOn(pages.length))];
}
