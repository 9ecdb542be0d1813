import { sql } from "drizzle-orm";
import type { JsonObject } from "../../../core/article.ts";
import { wellFormedJson } from "../../../core/well-formed.ts";
import type { Tables } from "../tables.ts";

/** The columns of an `Item`, under the names that users see. */
export const itemColumns = ({ items }: Tables) => ({
  id: items.id,
  url: items.url,
  title: items.title,
  content: items.content,
  author: items.author,
  published_date: items.publishedDate,
  source: items.source,
  scraped_at: items.scrapedAt,
  extracted_at: items.extractedAt,
  removed_at: items.removedAt,
  moved_to: items.movedTo,
  // Earlier releases could store half of a surrogate pair, which is mended on the way out.
  metadata: sql`${items.metadata}`.mapWith((json): JsonObject => JSON.parse(wellFormedJson(json))),
});
