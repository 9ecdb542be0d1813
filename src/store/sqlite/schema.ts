import { defineTables } from "../sql/tables.ts";
import { sqliteKit } from "./column-kit.ts";

export const tables = defineTables(sqliteKit);

// drizzle-kit looks for tables among a file's exports.
export const {
  spiders,
  spiderVersions,
  runs,
  runCounts,
  frontier,
  urls,
  sitemapEntries,
  trapNotes,
  hosts,
  snapshots,
  items,
  itemPages,
  rowPages,
  rowSightings,
  changes,
  feedCursors,
  itemSketches,
  itemBands,
  crawlQueue,
} = tables;
