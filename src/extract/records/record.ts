// Chooses the one record that a page is about.
import type { PageRecord } from "../../core/records.ts";
import type { Page } from "../../html/page.ts";

const READERS: ((page: Page) => PageRecord | undefined)[] = [];

function readRecord(page: Page): PageRecord | null {
  for (const read of READERS) {
    const record = read(page);
    if (record) return record;
  }
  return null;
}

export function recordOf(page: Page): PageRecord | null {
  return page.derive(readRecord);
}
