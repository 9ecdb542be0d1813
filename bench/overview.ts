// The web page's first list, for 1,000 scheduled spiders: how its time grows with their history, on both databases.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Database from "better-sqlite3";
import pg from "pg";
import { beside, built, inEmptyFolder, type Verdict } from "./harness.ts";

const SPIDERS = 1000;
const SHORT_HISTORY = 20;
const LONG_HISTORY = 365;
const PAGE_SIZES = [50, SPIDERS];
const REPEATS = 5;
const GROWTH_TARGET = 2;

/** Each spider's runs lie among the others', as daily crawls leave them. Both databases take this as it is. */
const addRuns = (days: number) => `
  with recursive days(day) as (select 1 union all select day + 1 from days where day < ${days})
  insert into runs (spider_id, version_id, start_urls, overrides, state, started_at, finished_at)
  select spider_id, id, '[]', '{}', 'finished', created_at, created_at from days, spider_versions order by day, spider_id;
  with counts(outcome, detail) as
    (values ('stored', 'learned'), ('followed', ''), ('skipped', 'known'), ('skipped', 'no_rule'), ('failed', 'http_status'))
  insert into run_counts (run_id, outcome, detail, count)
  select id, outcome, detail, 20 from runs, counts where not exists (select 1 from run_counts where run_id = runs.id);`;

async function execute(where: { root: string; databaseUrl?: string }, statements: string): Promise<void> {
  if (!where.databaseUrl) return void new Database(join(where.root, "data/scrapai.db")).exec(statements).close();
  const client = new pg.Client(where.databaseUrl);
  await client.connect();
  await client.query(`${statements} analyze;`).finally(() => client.end());
}

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < REPEATS) {
    const startedAt = performance.now();
    await work();
    times.push(performance.now() - startedAt);
  }
  return times.sort((a, b) => a - b)[Math.floor(REPEATS / 2)] as number;
}

async function measureOn(label: string, where: { root: string; databaseUrl?: string }): Promise<Verdict> {
  const { openRuntime, pageOfOverviews, scheduleSpider } = await built("app/index.js");
  const runtime = await openRuntime({ ...where, env: {} });
  async function firstPageMs(history: number): Promise<number> {
    const times: number[] = [];
    for (const limit of PAGE_SIZES) times.push(await medianMs(() => pageOfOverviews(runtime, { limit })));
    const figures = times.map((ms, index) => `${ms.toFixed(0)} ms for a page of ${PAGE_SIZES[index]}`);
    console.log(`${label}, ${SPIDERS} spiders with ${history} runs each: ${figures.join(", ")}`);
    return times[0] as number;
  }
  try {
    for (let number = 0; number < SPIDERS; number++) {
      const spider = { name: `spider-${number}`, start_urls: ["http://harbour-gazette.example/"] };
      await scheduleSpider(runtime, { spider, cron: "0 6 1 1 *" });
    }
    await execute(where, addRuns(SHORT_HISTORY));
    const short = await firstPageMs(SHORT_HISTORY);
    await execute(where, addRuns(LONG_HISTORY - SHORT_HISTORY));
    const ratio = (await firstPageMs(LONG_HISTORY)) / short;
    const name = `the overview with a long history against a short one, on ${label}`;
    return { name, ratio, target: `at most ${GROWTH_TARGET}`, met: ratio <= GROWTH_TARGET };
  } finally {
    await runtime.close();
  }
}

export async function overview(): Promise<Verdict[]> {
  const onSqlite = await inEmptyFolder((root) => measureOn("SQLite", { root }));
  const { startPostgres } = await import(pathToFileURL(beside("../../scripts/postgres-server.mjs")).href);
  const server = await startPostgres();
  try {
    const databaseUrl = `${server.url}/postgres`;
    return [onSqlite, await inEmptyFolder((root) => measureOn("PostgreSQL", { root, databaseUrl }))];
  } finally {
    server.remove();
  }
}
