import { inOwnWorkspace } from "../../src/app/runtime/workspace.ts";

const LONG_AGO = "2020-01-01T00:00:00.000Z";

/** On a connection that is closed afterwards, so that the test may copy the database or measure it. */
export async function withStore(space, work) {
  return inOwnWorkspace({ runtime: await space.runtime() }, ({ store }) => work(store));
}

/** Stores a spider with an item for each text, without a crawl. `pageOf` gives the bytes of each one's kept page. */
export function storeTexts(space, name, texts, pageOf?) {
  return withStore(space, async (store) => {
    const { spider } = await store.saveSpider("default", name, { name, start_urls: ["http://127.0.0.1/"] }, null);
    const imported = texts.map((content, index) => {
      const url = `http://127.0.0.1/a/${index}`;
      const blanks = { title: null, author: null, published_date: null, metadata: {} };
      const item = { ...blanks, url, content, source: "custom", extracted_at: LONG_AGO };
      const snapshot = pageOf && {
        url,
        body: pageOf(),
        codec: "gzip",
        charset: null,
        rendered: null,
        extras: null,
        pinned: false,
      };
      return { key: url, item, scrapedAt: LONG_AGO, snapshot };
    });
    // As a crawl does it, under the spider's lock.
    const unlock = await store.lockSpider(spider);
    await store.importItems(spider, imported).finally(unlock);
  });
}
