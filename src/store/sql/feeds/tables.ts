import type { TableParts } from "../table-parts.ts";

export function feedTables(_parts: TableParts) {
  return {};
}
