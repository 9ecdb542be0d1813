import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { LOG_LEVELS, type LogLevel } from "../../app/index.ts";
import { SERVER_DEFAULTS } from "../../server/defaults.ts";
import { catchInterrupts } from "../interrupt.ts";
import { createJsonLog } from "../logging.ts";
import { type CommonFlags, choice, jsonFlag, repeatable, wholeNumber } from "../options.ts";
import { here } from "../runtime.ts";
import { report } from "../terminal.ts";

interface Flags extends CommonFlags {
  host: string;
  port: number;
  allowPrivate?: string[];
  publicUrl?: string[];
  jobs: number;
  logLevel: LogLevel;
}

export const allowPrivateFlag = () =>
  new Option("--allow-private <host...>", "let callers reach these private hosts, each as HOST or HOST:PORT");

/** Where memory is plentiful, V8 lets a heap grow to four times what is in use, which a server would never give back. */
const HEAP_GROWTH = "--heap-growing-percent=50";

async function run({ json, logLevel, ...options }: Flags): Promise<void> {
  setFlagsFromString(HEAP_GROWTH);
  const { startServer } = await import("../../server/server.ts");
  const { signal, release } = catchInterrupts(() => {});
  try {
    const server = await startServer(here(), { ...options, log: createJsonLog(logLevel) });
    report({ json }, { url: server.url, login_url: server.loginUrl }, ({ url, login_url }) => [
      `Serving at ${login_url ?? url}`,
    ]);
    if (!signal.aborted) await once(signal, "abort");
    await server.close();
  } finally {
    release();
  }
  // A signal is how a server is meant to end.
  process.exitCode = 0;
}

export function addServe(program: Command): void {
  program
    .command("serve")
    .description(
      "serve the web page, the REST API, Firecrawl's protocol, MCP and feeds, and run schedules and webhooks",
    )
    .option("--host <address>", "where to listen. Any but loopback needs SCRAPAI_TOKEN", SERVER_DEFAULTS.host)
    .option("--port <port>", "0 takes a free one", wholeNumber(0), SERVER_DEFAULTS.port)
    .addOption(allowPrivateFlag())
    .option("--public-url <url>", "an address under which a proxy passes requests on (repeatable)", repeatable)
    .option(
      "-j, --jobs <count>",
      "how many crawls run at once, and how many other jobs",
      wholeNumber(1),
      SERVER_DEFAULTS.jobs,
    )
    .option("--log-level <level>", LOG_LEVELS.join(", "), choice(LOG_LEVELS), "info")
    .addOption(jsonFlag())
    .action(run);
}
