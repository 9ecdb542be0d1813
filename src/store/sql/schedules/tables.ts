import type { TableParts } from "../table-parts.ts";

export function scheduleTables(_parts: TableParts) {
  return {};
}
