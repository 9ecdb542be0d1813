import type { TableParts } from "../table-parts.ts";

export function jobTables(_parts: TableParts) {
  return {};
}
