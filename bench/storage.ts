import { join } from "node:path";
import { built, CLI, inEmptyFolder, runMeasured, type Verdict, withServer } from "./harness.ts";

const [SMALL, LARGE] = [100_000, 1_000_000];
const [TIME_TARGET, MEMORY_TARGET] = [3, 1.5];
const BATCH_ITEMS = 5000;
const VOCABULARY = 50_000;
const ITEM_WORDS = 80;
const REPEATS = 3;

const word = (rank: number) => `w${rank.toString(36)}x`;

const COMMANDS: Record<string, string[]> = {
  show: ["show", "bench"],
  "search for a rare word": ["show", "bench", "--search", word(VOCABULARY - 1)],
  "search for a word that most items have": ["show", "bench", "--search", word(1)],
  "search for two middling words": ["show", "bench", "--search", `${word(50)} ${word(200)}`],
  "a crawl of one page": ["crawl", "bench", "--log-level", "critical"],
};

/** Words fall off in frequency as in real text, by Zipf's law. */
function itemsFrom(first: number, site: string) {
  let state = first + 1;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return word(Math.floor(VOCABULARY ** (state / 2_147_483_647)));
  };
  const text = (words: number) => Array.from({ length: words }, next).join(" ");
  return Array.from({ length: BATCH_ITEMS }, (_, offset) => {
    const [url, time, content] = [
      `${site}/stored/${first + offset}`,
      new Date(1.7e12 + (first + offset) * 1000).toISOString(),
      text(ITEM_WORDS),
    ];
    const item = {
      url,
      title: text(6),
      content,
      author: text(2),
      published_date: time,
      source: "learned",
      extracted_at: time,
      metadata: { markdown: content, tags: [next()] },
    };
    return { key: url, scrapedAt: time, item };
  });
}

async function fill(folder: string, site: string, from: number, to: number): Promise<void> {
  const { openStore } = await built("store/open-store.js");
  const store = await openStore({ path: join(folder, "data/scrapai.db") });
  const definition = { start_urls: [`${site}/pages/0`], settings: { AUTOTHROTTLE_ENABLED: false } };
  const { spider } = await store.saveSpider("default", "bench", definition, null);
  for (let first = from; first < to; first += BATCH_ITEMS) await store.importItems(spider, itemsFrom(first, site));
  await store.close();
}

function figuresIn(folder: string): [name: string, figure: number, unit: "s" | "MB"][] {
  const run = (args: string[]) => runMeasured(args.join(" "), [CLI, ...args], folder);
  const fastest = (args: string[]) => Math.min(...Array.from({ length: REPEATS }, () => run(args).seconds));
  return [
    ...Object.entries(COMMANDS).map(([name, args]): [string, number, "s"] => [name, fastest(args), "s"]),
    ...["jsonl", "csv", "parquet"].map((format): [string, number, "MB"] => [
      `peak memory of a ${format} export`,
      run(["export", "bench", "-f", format, "-o", "exported"]).peakMb,
      "MB",
    ]),
  ];
}

/** Whether commands stay as quick, and exports as small, when a spider has ten times the items. */
export function storage(): Promise<Verdict[]> {
  return withServer(["generated", "1"], (site) =>
    inEmptyFolder(async (folder) => {
      await fill(folder, site, 0, SMALL);
      const small = figuresIn(folder);
      await fill(folder, site, SMALL, LARGE);
      return figuresIn(folder).map(([name, figure, unit], index) => {
        const [before = 0, target] = [small[index]?.[1], unit === "s" ? TIME_TARGET : MEMORY_TARGET];
        console.log(
          `${name}: ${before.toFixed(2)} ${unit} at ${SMALL} items, ${figure.toFixed(2)} ${unit} at ${LARGE}`,
        );
        return {
          name: `${name}, at ten times the items`,
          ratio: figure / before,
          target: `at most ${target}`,
          met: figure / before <= target,
        };
      });
    }),
  );
}
