import { defineTables } from "../sql/tables.ts";
import { postgresKit } from "./column-kit.ts";

export const tables = defineTables(postgresKit);

// drizzle-kit looks for tables among a file's exports.
export const {
  spiders,
  spiderVersions,
  runs,
  runCounts,
  frontier,
  urls,
  hosts,
  snapshots,
  items,
  itemPages,
  changes,
  itemSketches,
  itemBands,
  crawlQueue,
} = tables;
