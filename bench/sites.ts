import { existsSync } from "node:fs";
import {
  beside,
  CONCURRENCY,
  measure,
  measureScrapai,
  rateOf,
  timesAtLeast,
  type Verdict,
  withServer,
} from "./harness.ts";

const SITES = {
  "python3.11-doc": "/usr/share/doc/python3.11/html",
  "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
};
const TARGET = 2;

/** Pages a second on two real sites, against a stock CheerioCrawler with Readability. */
export async function sites(): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const [name, folder] of Object.entries(SITES)) {
    if (!existsSync(folder)) throw new Error(`${folder} is missing. Install Debian's ${name}.`);
    const ratio = await withServer(["folder", folder], async (url) => {
      const ours = await measureScrapai(`${name}, scrapai`, `${url}/index.html`);
      const peer = await measure(`${name}, CheerioCrawler`, [
        beside("peer-cheerio.js"),
        `${url}/index.html`,
        String(CONCURRENCY),
      ]);
      return rateOf(ours) / rateOf(peer);
    });
    verdicts.push(timesAtLeast(`pages a second on ${name}, against CheerioCrawler`, ratio, TARGET));
  }
  return verdicts;
}
