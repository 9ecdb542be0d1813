// What `extract-all` has made of its records. The counts are plain data, since each checkpoint holds them.
import { z } from "zod";
import type { Damage } from "../../archive/damage.ts";
import { NO_GARBLED_ITEMS, withGarbledItem } from "../../core/garbled.ts";
import type { ItemValues } from "../../core/item.ts";
import { NO_LOST_PAGES, withLostPage } from "../../core/left-out.ts";
import type { NoItem } from "../../crawl/archive/capture-reader.ts";
import { crawlSummaryOutput } from "../crawls/crawl-summary.ts";

const MAX_DAMAGE_LISTED = 100;

const ofCrawl = crawlSummaryOutput.shape;

export const countsSchema = z.object({
  records: z.int().describe("The good records and HTML files: items, plus without_item, plus other_records."),
  items: z.int().describe("The lines of the output."),
  without_item: z.int().describe("The replies that gave no item."),
  sources: ofCrawl.sources,
  reasons: ofCrawl.reasons.describe("Why replies gave no item, most frequent first."),
  other_records: z.record(z.string(), z.int()).describe("The records that hold no reply from the web, by their type."),
  damaged: z.int().describe("The stretches of the archives in which there is no good record."),
  damage: z
    .array(z.object({ file: z.string(), offset: z.int(), message: z.string() }))
    .describe(`The first ${MAX_DAMAGE_LISTED} of them.`),
  lost_much: ofCrawl.lost_much,
  garbled: ofCrawl.garbled,
});

export const summarySchema = z.object({
  state: z.enum(["finished", "interrupted"]),
  resumed: z.boolean().describe("If so, the counts are those of all the attempts together."),
  path: z.string(),
  skipped_path: z
    .string()
    .nullable()
    .describe("A line of JSON for each reply without an item, and each damaged stretch."),
  files: z.int().describe("Those of this shard."),
  other_files: z.int().describe("The files in the folders that are neither archives nor HTML."),
  seconds: z.number().describe("Of this attempt."),
  ...countsSchema.shape,
});

export type Counts = z.output<typeof countsSchema>;
export type ExtractAllSummary = z.output<typeof summarySchema>;

export function noCounts(): Counts {
  const numbers = { records: 0, items: 0, without_item: 0, damaged: 0 };
  const examples = { lost_much: NO_LOST_PAGES, garbled: NO_GARBLED_ITEMS };
  return { ...numbers, sources: {}, reasons: [], other_records: {}, damage: [], ...examples };
}

function countName(counts: Record<string, number>, name: string): void {
  counts[name] = (Object.hasOwn(counts, name) ? (counts[name] as number) : 0) + 1;
}

export function countItem(counts: Counts, item: ItemValues): void {
  counts.records++;
  counts.items++;
  countName(counts.sources, item.source);
  counts.lost_much = withLostPage(counts.lost_much, item);
  counts.garbled = withGarbledItem(counts.garbled, item);
}

export function countNoItem(counts: Counts, url: string, { outcome, reason: { code, message } }: NoItem): void {
  counts.records++;
  counts.without_item++;
  const known = counts.reasons.find((entry) => entry.outcome === outcome && entry.reason === code);
  if (known) known.count++;
  else counts.reasons.push({ outcome, reason: code, count: 1, url, message });
}

export function countOther(counts: Counts, type: string): void {
  counts.records++;
  countName(counts.other_records, type);
}

export function countDamage(counts: Counts, damage: Damage): void {
  if (++counts.damaged <= MAX_DAMAGE_LISTED) counts.damage.push(damage);
}
