import type { TableParts } from "../table-parts.ts";

export function scrapeTables(_parts: TableParts) {
  return {};
}
