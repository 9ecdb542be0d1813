// Items and their changes, for the output of any use case that gives them.
import { z } from "zod";
import type { JsonObject } from "../../core/article.ts";
import type { Item, ItemChangeRecord, ItemValues } from "../../core/item.ts";

/** Typed as JSON but not checked as JSON, since a recursive schema is more than many API clients can read. */
export const jsonObjectSchema = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;

export const itemValuesSchema = z.object({
  url: z.string(),
  title: z.string().nullable(),
  content: z.string().nullable(),
  author: z.string().nullable(),
  published_date: z.string().nullable(),
  source: z.string().describe("The extractor that gave the content."),
  extracted_at: z.string(),
  metadata: jsonObjectSchema.describe("An article's metadata, or a callback's fields with its name under _callback."),
}) satisfies z.ZodType<ItemValues>;

export const itemSchema = itemValuesSchema.extend({
  id: z.int().describe("Stays the same when the item is updated, and is never used again."),
  scraped_at: z.string().describe("When the item was first stored."),
  removed_at: z.string().nullable().describe("When its page was found to be gone. Its text is kept."),
  moved_to: z
    .string()
    .nullable()
    .optional()
    .describe("The URL of the item that a removed item's address now leads to."),
  duplicate_of: z.int().nullable().describe("The id of an item of the same spider that had nearly this text first."),
  snippet: z.string().optional().describe("Only in a search: a passage with the matching words between **."),
  html: z.string().nullable().optional().describe("Only when asked for. Null if the page was not kept."),
}) satisfies z.ZodType<Item>;

export const itemChangeSchema = z.object({
  seq: z.int().describe("Rises in commit order, across all spiders."),
  change: z.enum(["new", "changed", "removed"]),
  changed_fields: z.array(z.string()).describe("The watched fields that differ. Empty unless the item has changed."),
  previous_values: jsonObjectSchema
    .optional()
    .describe("What those fields held before, if they are a callback's or a record's."),
  spider: z.string(),
  item: itemSchema.describe("The item as it is now."),
}) satisfies z.ZodType<ItemChangeRecord>;
