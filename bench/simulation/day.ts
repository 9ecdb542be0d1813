// One `crawl-all` at a pretended time, in a process of its own so that it can be killed.
import { built } from "../harness.ts";

const [dataDir, morning] = process.argv.slice(2);
const startedAt = Date.now();
(await built("core/clock.js")).setClock(() => Number(morning) + Date.now() - startedAt);
const { openRuntime, crawlAll } = await built("app/index.js");
// As the command opens it.
const runtime = await openRuntime({ root: process.cwd(), dataDir, mayBlock: true });
const outcomes: { error?: { code: string } }[] = await crawlAll(runtime, { jobs: 8 }).finally(() => runtime.close());
// The simulated sites have days on which they are down.
const faults = outcomes.filter(({ error }) => error && !["nothing_fetched", "host_down"].includes(error.code));
if (faults.length > 0) throw new Error(JSON.stringify(faults));
