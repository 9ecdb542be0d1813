// What a kept page's item was made with, beside the page itself. Our exports put it in a metadata record before the page's.
import { z } from "zod";
import type { WarcRecord } from "./warc/read-records.ts";

export const CONTEXT_TYPE = "application/vnd.scrapai.page-context+json";

const text = z.string().optional();

const contextSchema = z.object({
  spider: z.string(),
  /** The callback that made its item, if it gave one. */
  callback: text,
  /** The body of the POST that it answered. */
  form: text,
  renderedHtml: text,
  /** As a snapshot has them. */
  extras: z
    .object({
      row: z.record(z.string(), z.json()).optional(),
      feed: z.object({ author: text, published_date: text }).optional(),
      replies: z.record(z.string(), z.array(z.string())).optional(),
      callback: text,
      laterPages: z.array(z.object({ url: z.string(), html: z.string() })).optional(),
    })
    .optional(),
});

export type PageContext = z.output<typeof contextSchema>;

/** Nothing for any other record. */
export function contextIn({ type, fields, block }: WarcRecord): PageContext | undefined {
  if (type !== "metadata" || fields.get("content-type") !== CONTEXT_TYPE) return undefined;
  try {
    return contextSchema.parse(JSON.parse(String(block)));
  } catch {
    return undefined;
  }
}
