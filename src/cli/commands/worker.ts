import { type Command, InvalidArgumentError } from "commander";
import { LOG_LEVELS, type LogLevel, runWorker, WORKER_DEFAULTS, WORKER_NAME } from "../../app/index.ts";
import { catchInterrupts } from "../interrupt.ts";
import { createJsonLog } from "../logging.ts";
import { choice, jsonFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";

interface Flags {
  name?: string;
  jobs: number;
  lease: number;
  metricsPort?: number;
  metricsHost: string;
  logLevel: LogLevel;
}

function workerName(value: string): string {
  if (WORKER_NAME.pattern.test(value)) return value;
  throw new InvalidArgumentError(WORKER_NAME.rule);
}

async function run({ name, jobs, lease, metricsPort, metricsHost, logLevel }: Flags): Promise<void> {
  const log = createJsonLog(logLevel);
  const { signal, release } = catchInterrupts(() => {});
  await runWorker(runtime(), { name, jobs, lease, metricsPort, metricsHost }, { signal, log }).finally(release);
  // A signal is how a worker is meant to end.
  process.exitCode = 0;
}

export function addWorker(program: Command): void {
  program
    .command("worker")
    .description("run queued and scheduled crawls, until SIGTERM or Ctrl-C hands them back")
    .option("-j, --jobs <count>", "how many crawls it works on at once", wholeNumber(1), WORKER_DEFAULTS.jobs)
    .option("--name <name>", "default: the machine's name and the process id", workerName)
    .option(
      "--lease <seconds>",
      "how long it may go silent before others take its work",
      wholeNumber(2),
      WORKER_DEFAULTS.lease,
    )
    .option("--metrics-port <port>", "serve Prometheus metrics at /metrics", wholeNumber(0))
    .option("--metrics-host <address>", "where to listen for them", WORKER_DEFAULTS.metricsHost)
    .option("--log-level <level>", LOG_LEVELS.join(", "), choice(LOG_LEVELS), "info")
    .addOption(jsonFlag())
    .action(run);
}
