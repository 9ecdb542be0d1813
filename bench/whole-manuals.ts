// How much of a real manual's text is stored after `new` and `crawl`, with no editing.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileFor, isWanted, serveFolder } from "./generated-sites.ts";
import { atLeast, built, inEmptyFolder, type Verdict } from "./harness.ts";
import { unpacked } from "./manuals/files.ts";
import { DEVELOPMENT, HELD_OUT } from "./manuals/manuals.ts";
import { pagesOf } from "./manuals/sample.ts";
import { type Extracted, ManualTally } from "./manuals/tally.ts";

const PAGES_PER_MANUAL = 100;
const LINK = /<a\s[^>]*?href\s*=\s*["']?([^"'\s>#?]+)/gi;

const fileAt = (root: string, url: URL) => fileFor(root, url.pathname);

/** A package also has pages that nothing links to, which no crawler can find. */
function reachableFiles(root: string, start: URL): Set<string> {
  const found = new Map([[fileAt(root, start) as string, start]]);
  for (const [file, url] of found) {
    for (const [, href = ""] of readFileSync(file, "latin1").matchAll(LINK)) {
      const target = URL.parse(href, url.href);
      const linked = target?.origin === url.origin && /(?:\.html?|\/)$/.test(href) && fileAt(root, target);
      if (linked && !found.has(linked)) found.set(linked, target);
    }
  }
  return new Set(found.keys());
}

/** By the files that they came from. */
function storedItems(root: string, start: URL): Promise<Map<string | undefined, Extracted>> {
  return inEmptyFolder(async (dataDir) => {
    const { writeSpider } = await built("app/spiders/new/new.js");
    const { crawl, readItems } = await built("index.js");
    const output = join(dataDir, "site.yaml");
    const settings = { AUTOTHROTTLE_ENABLED: false, KEEP_HTML: false };
    await writeSpider(start.href, { output, requests: 60, dataDir, settings }, () => {});
    if (process.env.BENCH_VERBOSE) console.log(readFileSync(output, "utf8"));
    await crawl(output, { dataDir });
    const items = new Map<string | undefined, Extracted>();
    for await (const item of readItems("site", { dataDir })) items.set(fileAt(root, new URL(item.url)), item);
    return items;
  });
}

/** On the held-out manuals, or on any that `BENCH_ONLY` names. A page that is not stored counts as lost. */
export async function wholeManuals(): Promise<Verdict[]> {
  const manuals = process.env.BENCH_ONLY
    ? [...DEVELOPMENT, ...HELD_OUT].filter(({ name }) => isWanted(name))
    : HELD_OUT;
  const all = new ManualTally();
  for (const manual of manuals) {
    const root = unpacked(manual);
    const { url, stop } = await serveFolder(root);
    const start = new URL(existsSync(join(root, "index.html")) ? "/" : `/${pagesOf(manual).next().value?.path}`, url);
    const items = await storedItems(root, start).finally(stop);
    const reachable = reachableFiles(root, start);
    const own = new ManualTally();
    for (const { path, label } of pagesOf(manual)) {
      if (reachable.has(join(root, path)))
        for (const tally of [own, all]) tally.add(label, items.get(join(root, path)));
      if (own.pages === PAGES_PER_MANUAL) break;
    }
    console.log(`${manual.name}: ${own}`);
  }
  console.log(`all: ${all}`);
  return [
    atLeast("recall on manuals, after new and crawl", all.recall, 0.99),
    atLeast("precision", all.precision, 0.99),
    atLeast("code blocks kept", all.codeKept, 0.995),
  ];
}
