import type { TableParts } from "../table-parts.ts";

export function webhookTables(_parts: TableParts) {
  return {};
}
