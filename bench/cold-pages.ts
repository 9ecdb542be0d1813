// A fresh process that extracts each page of a folder once, from its bytes, with scrapai or with the peer.
import { readFileSync } from "node:fs";
import { pageFiles } from "./saved-pages.ts";

/** Says whether the page gave an article. */
type Extractor = (bytes: Buffer, url: string) => boolean | Promise<boolean>;

/** The default chain, with metadata and Markdown. */
async function scrapai(): Promise<Extractor> {
  const { extract } = await import(new URL("../../dist/bundle/index.js", import.meta.url).href);
  return async (bytes, url) => Boolean((await extract(bytes, { url })).article);
}

/** It is spared the search for a page's encoding. */
async function readability(): Promise<Extractor> {
  const [{ Readability }, { parseHTML }] = await Promise.all([import("@mozilla/readability"), import("linkedom")]);
  return (bytes) => {
    try {
      return Boolean(new Readability(parseHTML(String(bytes)).document).parse());
    } catch {
      // It throws on a few real pages.
      return false;
    }
  };
}

const [name, folder] = process.argv.slice(2);
const givesArticle = await (name === "scrapai" ? scrapai() : readability());
const counts = { pages: 0, items: 0 };
for (const file of pageFiles(folder)) {
  if (await givesArticle(readFileSync(file), `https://site.example/pages/${counts.pages}`)) counts.items++;
  counts.pages++;
}
console.log(JSON.stringify(counts));
