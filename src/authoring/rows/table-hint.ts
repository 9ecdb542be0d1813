// What plain `new` says of a page that is better read row by row.
import type { Page } from "../../html/page.ts";
import { measuresOf } from "../../selectors/rows/measures.ts";
import { gridOf } from "../../selectors/rows/table-grid.ts";
import type { SpiderBrief } from "../brief.ts";

const MIN_TABLE_ROWS = 10;
const MIN_TABLE_SHARE = 0.5;

/** Nothing unless the page is mostly one table with headers. */
export function tableHintFor(page: Page | undefined, { optionNames }: SpiderBrief): string | undefined {
  const [body] = page?.named("body") ?? [];
  if (!page || !body || page.named("table").length === 0) return undefined;
  const measureOf = measuresOf(page);
  const table = page.named("table").findLast((one) => measureOf(one).chars > measureOf(body).chars * MIN_TABLE_SHARE);
  const grid = table && gridOf(table);
  if (!grid || grid.headers.length < 2 || grid.cells.size < MIN_TABLE_ROWS) return undefined;
  return `The page is mostly a table of ${grid.cells.size} rows. Ask for ${optionNames.rows} to get an item from each.`;
}
