// How much of a real manual's text is stored after `new` and `crawl`, with no editing.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileFor, isWanted, serveFolder } from "./generated-sites.ts";
import { atLeast, type Verdict, withClient } from "./harness.ts";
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
  return withClient(async (scrapai) => {
    const settings = { AUTOTHROTTLE_ENABLED: false, KEEP_HTML: false };
    const { text } = await scrapai.new(start.href, { name: "site", settings });
    if (process.env.BENCH_VERBOSE) console.log(text);
    await scrapai.crawl("site");
    const items = new Map<string | undefined, Extracted>();
    for await (const item of scrapai.items("site")) items.set(fileAt(root, new URL(item.url)), item);
    return items;
  });
}

/** Adds the manual's pages to each of the tallies. */
async function tallyManual(
  manual: (typeof HELD_OUT)[number],
  tallies: [own: ManualTally, all: ManualTally],
): Promise<void> {
  const root = unpacked(manual);
  const { url, stop } = await serveFolder(root);
  const start = new URL(existsSync(join(root, "index.html")) ? "/" : `/${pagesOf(manual).next().value?.path}`, url);
  const items = await storedItems(root, start).finally(stop);
  const reachable = reachableFiles(root, start);
  for (const { path, label } of pagesOf(manual)) {
    const file = join(root, path);
    if (reachable.has(file)) for (const tally of tallies) tally.add(label, items.get(file));
    if (tallies[0].pages === PAGES_PER_MANUAL) break;
  }
}

/** On the held-out manuals, or on any that `BENCH_ONLY` names. A page that is not stored counts as lost. */
export async function wholeManuals(): Promise<Verdict[]> {
  const manuals = process.env.BENCH_ONLY
    ? [...DEVELOPMENT, ...HELD_OUT].filter(({ name }) => isWanted(name))
    : HELD_OUT;
  const all = new ManualTally();
  for (const manual of manuals) {
    const own = new ManualTally();
    await tallyManual(manual, [own, all]);
    console.log(`${manual.name}: ${own}`);
  }
  console.log(`all: ${all}`);
  return [
    atLeast("recall on manuals, after new and crawl", all.recall, 0.99),
    atLeast("precision", all.precision, 0.99),
    atLeast("code blocks kept", all.codeKept, 0.995),
  ];
}
