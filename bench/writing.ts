// Whether `new` and then `crawl`, with no editing, store a site's content pages and no others.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { generatedSites, isWanted, serveFolder, sitesFolder } from "./generated-sites.ts";
import { serveWordPress } from "./generators/wordpress.ts";
import { atLeast, atMost, type Verdict, withClient } from "./harness.ts";

const MANUALS = {
  "python3.11-doc": "/usr/share/doc/python3.11/html",
  "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
};
const LIVE_THEME = "twentytwentyone";

/** By the generator's own markup: a page is content unless it is an index, or has more table of contents than text. */
function contentOfManual(folder: string): string[] {
  const pages = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (file) => file.endsWith(".html") && !/^(?:index|genindex.*|py-modindex|search|bookindex)\.html$/.test(file),
  );
  return pages.flatMap((file) => {
    const { document } = parseHTML(readFileSync(join(folder, file), "utf8"));
    const chars = (selector: string) =>
      [...document.querySelectorAll(selector)].reduce(
        (sum, { textContent }) => sum + (textContent ?? "").replace(/\s+/g, "").length,
        0,
      );
    const contents = chars(".toctree-wrapper, div.toc");
    return contents * 2 > (chars("div.body") || chars('body > div:not([class^="nav"])')) ? [] : `/${file}`;
  });
}

function score(name: string, url: string, content: string[]): Promise<Verdict[]> {
  return withClient(async (scrapai) => {
    const { requests, text } = await scrapai.new(`${url}/`, { name: "site" });
    const { pages, sources } = await scrapai.crawl("site");
    const stored: string[] = [];
    for await (const item of scrapai.items("site")) stored.push(item.url.slice(url.length));
    const missed = content.filter((path) => !stored.includes(path));
    const others = stored.filter((path) => !content.includes(path));
    console.log(
      `${name}: ${requests} requests to write, ${pages} to crawl; ${content.length - missed.length} of ${content.length} content pages, ${others.length} others; ${JSON.stringify(sources)}`,
    );
    if (process.env.BENCH_VERBOSE) console.log(text, "missed:", missed.join(" "), "\nothers:", others.join(" "));
    return [
      atLeast(`content pages stored, ${name}`, 1 - missed.length / content.length, 0.95),
      atMost(`other pages among the items, ${name}`, others.length / stored.length, 0.02),
    ];
  });
}

export async function writing(): Promise<Verdict[]> {
  const sites = generatedSites();
  const articlesOf = (name: string) => Object.keys(sites.find((site) => site.name === name)?.truth.articles ?? {});
  const trials = [
    ...sites.map(({ name, folder }) => ({
      name,
      serve: () => serveFolder(join(folder, "after")),
      content: () => articlesOf(name),
    })),
    {
      name: "wordpress, live",
      serve: () => serveWordPress(sitesFolder(), LIVE_THEME),
      content: () => articlesOf(`wordpress-${LIVE_THEME}`),
    },
    ...Object.entries(MANUALS).map(([name, folder]) => ({
      name,
      serve: () => serveFolder(folder),
      content: () => contentOfManual(folder),
    })),
  ];
  const verdicts: Verdict[] = [];
  for (const { name, serve, content } of trials.filter((trial) => isWanted(trial.name))) {
    const { url, stop } = await serve();
    verdicts.push(...(await score(name, url.replace(/\/$/, ""), content()).finally(stop)));
  }
  return verdicts;
}
