// The peer: Crawlee's CheerioCrawler as its guide sets it up, with Readability on linkedom, storing to a dataset.
import { CheerioCrawler, LogLevel, log } from "@crawlee/cheerio";
import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";

const [startUrl = "", concurrency, follows = "all"] = process.argv.slice(2);
const counts = { pages: 0, items: 0 };

log.setLevel(LogLevel.OFF);
await new CheerioCrawler({
  maxConcurrency: Number(concurrency),
  // It would otherwise start at 1, and spend the run ramping up.
  autoscaledPoolOptions: { desiredConcurrency: Number(concurrency) },
  async requestHandler({ request, body, enqueueLinks, pushData }) {
    counts.pages++;
    const article = new Readability(parseHTML(String(body)).document).parse();
    if (article) {
      await pushData({ url: request.url, title: article.title, content: article.textContent, author: article.byline });
      counts.items++;
    }
    if (follows === "all" || request.url === startUrl) await enqueueLinks();
  },
}).run([startUrl]);
console.log(JSON.stringify(counts));
