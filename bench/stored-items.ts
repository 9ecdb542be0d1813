// Fills a database with generated items, without a crawl.
import { join } from "node:path";
import { built } from "./harness.ts";

const BATCH_ITEMS = 5000;
export const VOCABULARY = 50_000;
const ITEM_WORDS = 80;

export const word = (rank: number) => `w${rank.toString(36)}x`;

/** Words fall off in frequency as in real text, by Zipf's law. */
function itemsFrom(first: number, site: string) {
  let state = first + 1;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return word(Math.floor(VOCABULARY ** (state / 2_147_483_647)));
  };
  const text = (words: number) => Array.from({ length: words }, next).join(" ");
  return Array.from({ length: BATCH_ITEMS }, (_, offset) => {
    const [url, time, content] = [
      `${site}/stored/${first + offset}`,
      new Date(1.7e12 + (first + offset) * 1000).toISOString(),
      text(ITEM_WORDS),
    ];
    const item = {
      url,
      title: text(6),
      content,
      author: text(2),
      published_date: time,
      source: "learned",
      extracted_at: time,
      metadata: { markdown: content, tags: [next()] },
    };
    return { key: url, scrapedAt: time, item };
  });
}

/** The spider is named "bench". */
export async function fill(folder: string, site: string, from: number, to: number): Promise<void> {
  const { openStore } = await built("store/open-store.js");
  const store = await openStore({ path: join(folder, "data/scrapai.db") });
  const definition = { start_urls: [`${site}/pages/0`], settings: { AUTOTHROTTLE_ENABLED: false } };
  const { spider } = await store.saveSpider("default", "bench", definition, null);
  for (let first = from; first < to; first += BATCH_ITEMS) await store.importItems(spider, itemsFrom(first, site));
  // A crawl leaves the full-text index up to date, and so does a search.
  await store.search(word(1)).rank({ spiderIds: [spider.id] });
  await store.close();
}
