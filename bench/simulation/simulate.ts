// Follows simulated sites day by day, with `crawl-all` and a consumer that reads nothing but `changes`.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Random } from "../generators/random.ts";
import { beside, built, type Client } from "../harness.ts";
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

interface ServedSite {
  site: Site;
  server: Server;
  origin: string;
  /** Today's. */
  requests: number;
  /** The days on which the site was up and its crawl was not cut short. */
  wholeDays: number[];
}

class Simulation {
  readonly report = { kills: 0, changes: 0, idleChanges: 0, quietDays: [] as number[], keptBytes: [] as number[] };
  readonly sites: ServedSite[] = [];
  /** What the consumer holds, by URL. */
  readonly index = new Map<string, Held>();
  readonly #app: Client;
  readonly #runtime: Client;
  readonly #random: Random;
  #day = 0;
  #seq = 0;
  #requestsUntilKill = 0;
  #crawler: ChildProcess | undefined;

  constructor(app: Client, runtime: Client, random: Random) {
    this.#app = app;
    this.#runtime = runtime;
    this.#random = random;
  }

  async add(site: Site): Promise<void> {
    const server = createServer((request, response) => {
      served.requests++;
      if (--this.#requestsUntilKill === 0) this.#crawler?.kill("SIGKILL");
      answer(site, this.#day, request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const served: ServedSite = { site, server, origin, requests: 0, wholeDays: [] };
    this.sites.push(served);
    await this.#app.importSpider(this.#runtime, { spider: { definition: spiderOf(site, origin) } });
  }

  async liveThrough(day: number): Promise<void> {
    const random = this.#random;
    this.#day = day;
    for (const served of this.sites) served.requests = 0;
    this.#requestsUntilKill = random.chance(KILL_CHANCE) ? random.between(1, this.sites.length * 3) : 0;
    let reading = Promise.resolve();
    const reader = setInterval(() => {
      reading = reading.then(() => this.#consume());
    }, 1000);
    const wasKilled = !(await this.#crawlAll(0));
    const isWhole = !wasKilled || (random.chance(0.5) && (await this.#crawlAll(30)));
    clearInterval(reader);
    await reading;
    this.report.kills += Number(wasKilled);
    for (const { site, origin, requests, wholeDays } of this.sites) {
      if (isWhole && !site.outages.has(day)) wholeDays.push(day);
      const heldOf = ({ id }: Story) => this.index.get(`${origin}/a/${id}`);
      if (!wasKilled && requests > 0 && isQuiet(site, day, heldOf, wholeDays)) this.report.quietDays.push(requests);
    }
    await this.#consume();
    const kept: { bytes: number }[] = (await this.#app.databaseStats(this.#runtime, {})).kept_html;
    this.report.keptBytes.push(kept.reduce((sum, { bytes }) => sum + bytes, 0));
  }

  /** Gives whether it came to its end. */
  async #crawlAll(minutesLate: number): Promise<boolean> {
    const morning = String(morningOf(this.#day) + minutesLate * 60_000);
    const args = [beside("simulation/day.js"), this.#runtime.dataFolder, morning];
    this.#crawler = spawn(process.execPath, args, { stdio: "inherit" });
    const [status, signal] = await once(this.#crawler, "exit");
    if (status) throw new Error(`crawl-all failed on day ${this.#day}`);
    return signal === null;
  }

  async #consume(): Promise<void> {
    for await (const { seq, change, item } of this.#app.readChanges(this.#runtime, { after: this.#seq })) {
      if (change === "changed" && this.index.get(item.url)?.content === item.content) this.report.idleChanges++;
      const isRemoved = change === "removed";
      this.index.set(item.url, { content: item.content, firstSeenAt: Date.parse(item.scraped_at), isRemoved });
      this.report.changes++;
      this.#seq = seq;
    }
  }
}

/** The facts of each story, as JSON, by whether the consumer holds it rightly. */
function judgeStories({ sites, index }: Simulation, lastDay: number) {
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
      stories[judge(story, held, wholeDays, lastDay)].push(JSON.stringify(facts));
    }
  return stories;
}

export async function simulate(dataDir: string, siteCount: number, days: number, seed: number) {
  const random = new Random(seed);
  const app = await built("app/index.js");
  const runtime = await app.openRuntime({ root: dataDir, dataDir });
  const simulation = new Simulation(app, runtime, random);
  try {
    for (let number = 0; number < siteCount; number++) await simulation.add(drawSite(number, days, random));
    for (let day = 0; day < days; day++) await simulation.liveThrough(day);
  } finally {
    for (const { server } of simulation.sites) server.close().closeAllConnections();
    await runtime.close();
  }
  const strays = [...simulation.index.keys()].filter((url) => !/\/a\/\d+$/.test(url));
  return { ...simulation.report, ...judgeStories(simulation, days - 1), strays };
}
