import type { TableParts } from "../table-parts.ts";

/** `store/copies.ts` explains the columns, and `snapshots` those of the page. It never has many rows, so it has no index. */
export function copyTables({ kit, spiders }: TableParts) {
  const { table, text, integer, bytes } = kit;
  const pageCopies = table("page_copies", {
    key: text("key").primaryKey(),
    spiderId: integer("spider_id").references(() => spiders.id, { onDelete: "cascade" }),
    expiresAt: text("expires_at").notNull(),
    /** Of all the blobs, in bytes. */
    size: integer("size").notNull(),
    url: text("url").notNull(),
    createdAt: text("created_at").notNull(),
    charset: text("charset"),
    body: bytes("body").notNull(),
    rendered: bytes("rendered"),
    extras: bytes("extras"),
    document: bytes("document").notNull(),
  });
  return { pageCopies };
}
