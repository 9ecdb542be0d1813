// The process that `scrapai browser start` leaves running.
import { openRuntime, serveBackgroundBrowser } from "../app/index.ts";

const stopping = new AbortController();
for (const name of ["SIGTERM", "SIGINT"]) process.on(name, () => stopping.abort());

const runtime = await openRuntime({ root: process.cwd(), env: process.env, mayBlock: true });
await serveBackgroundBrowser(runtime, {
  signal: stopping.signal,
  report: (news) => process.connected && process.send?.(news),
});
await runtime.close();
