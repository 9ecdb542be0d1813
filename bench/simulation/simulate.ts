// Follows simulated sites day by day, with `crawl-all` and a consumer that reads nothing but `changes`.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Random } from "../generators/random.ts";
import { beside, built } from "../harness.ts";
import { type Held, isQuiet, judge, REVISIT_AFTER } from "./judge.ts";
import { answer } from "./pages.ts";
import { drawSite, morningOf, type Site, type Story } from "./world.ts";

const KEEP_HTML_DAYS = 5;
const START_PATHS = { listing: "/", sitemap: "/sitemap.xml", feed: "/feed.xml" };
const KILL_CHANCE = 0.3;

function spiderOf({ kind, number }: Site, origin: string) {
  return {
    name: `site${number}`,
    start_urls: [origin + START_PATHS[kind]],
    rules: [{ allow: ["/a/"], callback: "parse_article", follow: false }, { allow: ["/page/"] }],
    settings: {
      USE_SITEMAP: kind !== "listing",
      STOP_AFTER_KNOWN_PAGES: 2,
      REVISIT_AFTER,
      KEEP_HTML_DAYS,
      AUTOTHROTTLE_ENABLED: false,
      RETRY_TIMES: 0,
    },
  };
}

export async function simulate(dataDir: string, siteCount: number, days: number, seed: number) {
  const random = new Random(seed);
  const [{ readChanges }, { importSpider }, { inWorkspace }] = await Promise.all(
    ["index.js", "app/spiders/spiders.js", "app/runtime/workspace.js"].map(built),
  );
  const report = { kills: 0, changes: 0, idleChanges: 0, quietDays: [] as number[], keptBytes: [] as number[] };
  let [day, seq, killAfter] = [0, 0, 0];
  let crawler: ChildProcess | undefined;
  const sites = [];
  for (let number = 0; number < siteCount; number++) {
    const site = drawSite(number, days, random);
    const server = createServer((request, response) => {
      served.requests++;
      if (--killAfter === 0) crawler?.kill("SIGKILL");
      answer(site, day, request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const served = { site, server, origin, requests: 0, wholeDays: [] as number[] };
    sites.push(served);
    writeFileSync(join(dataDir, "spider.json"), JSON.stringify(spiderOf(site, origin)));
    await importSpider(join(dataDir, "spider.json"), { dataDir });
  }

  async function crawlAll(minutesLate: number): Promise<boolean> {
    const morning = String(morningOf(day) + minutesLate * 60_000);
    crawler = spawn(process.execPath, [beside("simulation/day.js"), dataDir, morning], { stdio: "inherit" });
    const [status, signal] = await once(crawler, "exit");
    if (status) throw new Error(`crawl-all failed on day ${day}`);
    return signal === null;
  }

  const index = new Map<string, Held>();
  async function consume(): Promise<void> {
    for await (const { seq: latest, change, item } of readChanges({ dataDir, after: seq })) {
      if (change === "changed" && index.get(item.url)?.content === item.content) report.idleChanges++;
      const isRemoved = change === "removed";
      index.set(item.url, { content: item.content, firstSeenAt: Date.parse(item.scraped_at), isRemoved });
      report.changes++;
      seq = latest;
    }
  }

  try {
    for (; day < days; day++) {
      for (const served of sites) served.requests = 0;
      killAfter = random.chance(KILL_CHANCE) ? random.between(1, siteCount * 3) : 0;
      let reading = Promise.resolve();
      const reader = setInterval(() => {
        reading = reading.then(consume);
      }, 1000);
      const wasKilled = !(await crawlAll(0));
      const isWhole = !wasKilled || (random.chance(0.5) && (await crawlAll(30)));
      clearInterval(reader);
      await reading;
      report.kills += Number(wasKilled);
      for (const { site, origin, requests, wholeDays } of sites) {
        if (isWhole && !site.outages.has(day)) wholeDays.push(day);
        const heldOf = ({ id }: Story) => index.get(`${origin}/a/${id}`);
        if (!wasKilled && requests > 0 && isQuiet(site, day, heldOf, wholeDays)) report.quietDays.push(requests);
      }
      await consume();
      await inWorkspace({ dataDir }, async ({ store }: { store: KeptBytes }) => {
        const kept = await Promise.all((await store.listSpiders()).map((spider) => store.keptBytes(spider)));
        report.keptBytes.push(kept.reduce((sum, { bytes }) => sum + bytes, 0));
      });
    }
  } finally {
    for (const { server } of sites) server.close().closeAllConnections();
  }
  const stories = { exact: [] as string[], unknowable: [] as string[], wrong: [] as string[] };
  for (const { site, origin, wholeDays } of sites)
    for (const story of site.stories) {
      const held = index.get(`${origin}/a/${story.id}`);
      const facts = {
        site: site.number,
        story,
        held: { ...held, content: held?.content.match(/corrected \d+/)?.[0] },
        outages: [...site.outages],
        wholeDays: String(wholeDays),
      };
      stories[judge(story, held, wholeDays, days - 1)].push(JSON.stringify(facts));
    }
  const strays = [...index.keys()].filter((url) => !/\/a\/\d+$/.test(url));
  return { ...report, ...stories, strays };
}

interface KeptBytes {
  listSpiders(): Promise<unknown[]>;
  keptBytes(spider: unknown): Promise<{ bytes: number }>;
}
