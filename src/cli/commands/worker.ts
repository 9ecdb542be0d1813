import { type Command, InvalidArgumentError } from "commander";
import type { WorkerOptions } from "../../app/jobs/worker.ts";
import { LOG_LEVELS, type LogLevel } from "../../core/log.ts";
import { catchInterrupts } from "../interrupt.ts";
import { choice, jsonFlag, wholeNumber } from "../options.ts";
import { printAside } from "../terminal.ts";

/** It becomes part of a PostgreSQL `application_name`, which has 63 ASCII characters. */
function workerName(value: string): string {
  if (/^[\w.-]{1,40}$/.test(value)) return value;
  throw new InvalidArgumentError("Use up to 40 letters, digits, dots and hyphens.");
}

async function run({
  logLevel,
  ...flags
}: Omit<WorkerOptions, "signal" | "log"> & { logLevel: LogLevel }): Promise<void> {
  const log: WorkerOptions["log"] = (level, message, about) => {
    if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(logLevel))
      printAside(JSON.stringify({ time: new Date().toISOString(), level, ...about, message }));
  };
  const { signal, release } = catchInterrupts(() => {});
  await (await import("../../app/jobs/worker.ts")).work({ ...flags, signal, log }).finally(release);
  // A signal is how a worker is meant to end.
  process.exitCode = 0;
}

export function addWorker(program: Command): void {
  program
    .command("worker")
    .description("run queued and scheduled crawls, until SIGTERM or Ctrl-C hands them back")
    .option("-j, --jobs <count>", "how many crawls it works on at once", wholeNumber(1), 4)
    .option("--name <name>", "default: the machine's name and the process id", workerName)
    .option("--lease <seconds>", "how long it may go silent before others take its work", wholeNumber(2), 30)
    .option("--metrics-port <port>", "serve Prometheus metrics at /metrics", wholeNumber(0))
    .option("--metrics-host <address>", "where to listen for them", "127.0.0.1")
    .option("--log-level <level>", LOG_LEVELS.join(", "), choice(LOG_LEVELS), "info")
    .addOption(jsonFlag())
    .action(run);
}
