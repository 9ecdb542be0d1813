// What looking for a record costs on pages that have none.
import { cpuMs, samplePages } from "./extraction.ts";
import { atMost, built, type Verdict } from "./harness.ts";

const CPU_TARGET = 0.05;

/** Each page is read once, by the chain and then for its record, as in a crawl. Nothing is warmed up. */
export async function records(): Promise<Verdict[]> {
  const { Page } = await built("html/page.js");
  const { runChain } = await built("extract/chain.js");
  const { readingOfRecord } = await built("extract/records/reading.js");
  const { settings } = (await built("spider/spider.js")).buildSpider({});
  const total = { pages: 0, articleMs: 0, recordMs: 0 };
  for (const html of samplePages()) {
    const page = new Page(html);
    const articleMs = await cpuMs([html], () => runChain({ fetched: page }, settings));
    let hasRecord = false;
    const recordMs = await cpuMs([html], () => {
      hasRecord = readingOfRecord(page, settings).record !== null;
    });
    if (hasRecord) continue;
    total.pages++;
    total.articleMs += articleMs;
    total.recordMs += recordMs;
  }
  const each = (ms: number) => (ms / total.pages).toFixed(1);
  console.log(
    `${total.pages} pages without a record: ${each(total.articleMs)} ms of CPU a page, and ${each(total.recordMs)} ms to look for one`,
  );
  return [atMost("CPU time added to a page without a record", total.recordMs / total.articleMs, CPU_TARGET)];
}
