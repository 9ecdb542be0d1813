// npm run bench [-- NAME ...]

import { archives } from "./archives.ts";
import { cleaning } from "./cleaning.ts";
import { confidence } from "./confidence.ts";
import { eventLoop } from "./event-loop.ts";
import { extraction, growth } from "./extraction.ts";
import { database, workers } from "./fleet.ts";
import type { Verdict } from "./harness.ts";
import { leftOut } from "./left-out.ts";
import { listings } from "./listings.ts";
import { manualPages } from "./manuals/single-pages.ts";
import { memory } from "./memory.ts";
import { monitoring } from "./monitoring.ts";
import { overview } from "./overview.ts";
import { records } from "./records.ts";
import { redesigns } from "./redesigns.ts";
import { reextraction } from "./reextraction.ts";
import { rendering } from "./rendering.ts";
import { rows } from "./rows.ts";
import { serveItems } from "./serve-items.ts";
import { serveMemory, serveScrapes } from "./serve-scrapes.ts";
import { sites } from "./sites.ts";
import { articles, frontier, rendered, selectors } from "./speed.ts";
import { storage } from "./storage.ts";
import { trees } from "./trees.ts";
import { wholeManuals } from "./whole-manuals.ts";
import { wordpress } from "./wordpress.ts";
import { writing } from "./writing.ts";
import { xpath } from "./xpath.ts";

const BENCHMARKS: Record<string, () => Promise<Verdict[]>> = {
  articles,
  selectors,
  rendered,
  frontier,
  archives,
  workers,
  database,
  sites,
  memory,
  rendering,
  "event-loop": eventLoop,
  growth,
  extraction,
  trees,
  "manual-pages": manualPages,
  "manual-sites": wholeManuals,
  "left-out": leftOut,
  storage,
  rows,
  xpath,
  records,
  writing,
  listings,
  confidence,
  redesigns,
  reextraction,
  cleaning,
  monitoring,
  wordpress,
  overview,
  "serve-scrapes": serveScrapes,
  "serve-memory": serveMemory,
  "serve-items": serveItems,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const verdicts: Verdict[] = [];
try {
  for (const name of names) {
    const benchmark = BENCHMARKS[name];
    if (!benchmark)
      throw new Error(`no benchmark is named "${name}". Use one of: ${Object.keys(BENCHMARKS).join(", ")}.`);
    verdicts.push(...(await benchmark()));
  }
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
}
for (const { name, ratio, target, met, isShare } of verdicts)
  console.log(
    `${met ? "met   " : "MISSED"} ${name}: ${isShare ? `${(ratio * 100).toFixed(1)}%` : `${ratio.toFixed(2)}×`} (${target})`,
  );
if (verdicts.some(({ met }) => !met)) process.exitCode = 1;
