// The records of `export -f warc`.
import { closingRecord, openingRecord, pageRecords } from "../../archive/export-pages.ts";
import { asGzipMember } from "../../archive/warc/write-record.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { callbackOf, type Item } from "../../core/item.ts";
import type { WarcFormat } from "../../export/terms.ts";
import type { Store, StoredSpider } from "../../store/store.ts";

export interface WarcCounts {
  /** The items whose page was written. */
  count: number;
  pages: number;
  items_without_page: number;
}

interface WarcExport {
  store: Store;
  spider: StoredSpider;
  items: AsyncIterable<Item>;
  /** No filter has chosen the items, so the kept pages that gave none are wanted too. */
  isWhole: boolean;
  signal: AbortSignal;
}

/** It notes the pages of rows, each of which is written once for all its rows. */
async function* pagesOfItems({ store, spider, items }: WarcExport, counts: WarcCounts, pagesOfRows: Set<number>) {
  for await (const item of items) {
    const page = await store.keptPageOf(item.id);
    const isWritten = page !== undefined && pagesOfRows.has(page.snapshotId);
    const kept = page && !isWritten ? await store.keptSnapshot(page.snapshotId) : undefined;
    counts[kept || isWritten ? "count" : "items_without_page"]++;
    if (!page || !kept) continue;
    if (page.hasRows) pagesOfRows.add(kept.id);
    yield pageRecords(kept, { spider: spider.name, callback: callbackOf(item) ?? ARTICLE_CALLBACK, form: page.form });
  }
}

async function* pagesWithoutItem({ store, spider, signal }: WarcExport, pagesOfRows: ReadonlySet<number>) {
  for await (const { snapshotId, itemId } of store.keptPages(spider)) {
    signal.throwIfAborted();
    const kept = itemId === null && !pagesOfRows.has(snapshotId) && (await store.keptSnapshot(snapshotId));
    if (kept) yield pageRecords(kept, { spider: spider.name });
  }
}

async function* records(wanted: WarcExport, counts: WarcCounts) {
  yield openingRecord(wanted.spider.name);
  const pagesOfRows = new Set<number>();
  const others = wanted.isWhole ? pagesWithoutItem(wanted, pagesOfRows) : [];
  for (const pages of [pagesOfItems(wanted, counts, pagesOfRows), others]) {
    for await (const ofPage of pages) {
      counts.pages++;
      yield* ofPage;
    }
  }
  if (counts.items_without_page > 0) yield closingRecord(counts.items_without_page);
}

const encoded = (record: Buffer, format: WarcFormat) => (format === "warc.gz" ? asGzipMember(record) : record);

/** Gives the file a record at a time, and then its counts. */
export async function* warcParts(wanted: WarcExport, format: WarcFormat) {
  const counts: WarcCounts = { count: 0, pages: 0, items_without_page: 0 };
  for await (const record of records(wanted, counts))
    yield { kind: "content" as const, content: await encoded(record, format) };
  yield { kind: "end" as const, ...counts };
}

export const emptyWarc = (spider: string, format: WarcFormat) => encoded(openingRecord(spider), format);
