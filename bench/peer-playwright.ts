// The peer: Crawlee's PlaywrightCrawler as its guide sets it up, storing each article's text to a dataset.
import { LogLevel, log, PlaywrightCrawler } from "@crawlee/playwright";
import { chromium } from "playwright-core";

const [startUrl = "", concurrency, executablePath = ""] = process.argv.slice(2);
const counts = { pages: 0, items: 0 };

log.setLevel(LogLevel.OFF);
await new PlaywrightCrawler({
  launchContext: { launcher: chromium, launchOptions: { executablePath } },
  maxConcurrency: Number(concurrency),
  autoscaledPoolOptions: { desiredConcurrency: Number(concurrency) },
  async requestHandler({ request, page, enqueueLinks, pushData }) {
    counts.pages++;
    await pushData({ url: request.url, content: await page.locator("article").innerText() });
    counts.items++;
    await enqueueLinks();
  },
}).run([startUrl]);
console.log(JSON.stringify(counts));
