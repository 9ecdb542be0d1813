import type { TableParts } from "../table-parts.ts";

export function feedTables({ kit, spiders }: TableParts) {
  const { table, text, integer, lastingId, index, thenById } = kit;
  const atomFeeds = table(
    "atom_feeds",
    {
      id: lastingId(),
      project: text("project").notNull(),
      spiderId: integer("spider_id").references(() => spiders.id, { onDelete: "cascade" }),
      search: text("search"),
      title: text("title").notNull(),
      entries: integer("entries").notNull(),
      /** It is not hashed, since it opens nothing that a reader of this database does not have. */
      token: text("token").notNull(),
      createdAt: text("created_at").notNull(),
    },
    (columns) => [index("atom_feeds_by_project").on(columns.project, ...thenById(columns.id))],
  );
  return { atomFeeds };
}
