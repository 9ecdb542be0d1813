// Puts items into a workspace's database without a crawl, and reads a REST list to its end.
import { expect } from "vitest";

export const timeOf = (second) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();

/** Each of `values` is an item's own fields, and may have its `second` of storing. Gives the stored spider. */
export async function storeItems(space, name, values, { project = "default", from = 0 } = {}) {
  const store = await (await space.runtime()).store();
  const { spider } = await store.saveSpider(project, name, { start_urls: ["http://127.0.0.1/"] }, null);
  const imported = values.map(({ second, ...own }, index) => {
    const number = from + index;
    const scrapedAt = timeOf(second ?? number);
    const item = {
      url: `http://127.0.0.1/${name}/${number}`,
      title: `Item ${number}`,
      content: `Text ${number}`,
      author: null,
      published_date: null,
      source: "learned",
      extracted_at: scrapedAt,
      metadata: {},
      ...own,
    };
    return { key: `${name} ${number}`, item, scrapedAt };
  });
  await store.importItems(spider, imported);
  return spider;
}

export const times = (count, make = () => ({})) => Array.from({ length: count }, (_, index) => make(index));

/** `path` must have a query. `between` runs after each page but the last. */
export async function allPages(api, path, between = () => {}) {
  const pages = [];
  for (let cursor = ""; cursor !== null; cursor = pages.at(-1).next_cursor) {
    if (cursor) await between(pages.length);
    const { status, body } = await api.get(`${path}&cursor=${cursor}`);
    expect(status, JSON.stringify(body.error)).toBe(200);
    pages.push(body);
  }
  return pages;
}

export const allEntries = async (...args) => (await allPages(...args)).flatMap(({ data }) => data);
