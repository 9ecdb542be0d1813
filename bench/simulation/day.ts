// One `crawl-all` at a pretended time, in a process of its own so that it can be killed.
import { built } from "../harness.ts";

const [dataDir, morning] = process.argv.slice(2);
const startedAt = Date.now();
(await built("core/clock.js")).setClock(() => Number(morning) + Date.now() - startedAt);
const outcomes: { error?: { code: string } }[] = await (await built("app/crawls/crawl-all.js")).crawlAll({
  dataDir,
  jobs: 8,
});
const faults = outcomes.filter(({ error }) => error && error.code !== "nothing_fetched");
if (faults.length > 0) throw new Error(JSON.stringify(faults));
