// The pauses that hosts have asked for, for work that fetches without a run.
import { existsSync } from "node:fs";
import { ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { HOST_PACES } from "./host-paces.ts";
import type { Runtime } from "./runtime.ts";

/** When each host's pause ends. Reading creates no database. */
export async function storedPauses(runtime: Runtime): Promise<Map<string, number>> {
  const address = runtime.databaseAddress;
  if (address.url === undefined && !existsSync(address.path)) return new Map();
  return (await runtime.store()).pauses.list();
}

/** A database that cannot be used is worth only a warning, since `new` needs it for nothing else. */
async function warnIfFailing(log: Log, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ScrapaiError)) throw error;
    log("warning", `Hosts' pauses are not shared with other commands: ${error.message}`);
  }
}

/** Learns of the pauses that other processes have recorded or lifted. */
export function followStoredPauses(runtime: Runtime, log: Log): Promise<void> {
  return warnIfFailing(log, async () => {
    const readAt = performance.now();
    runtime.use(HOST_PACES).followStore(await storedPauses(runtime), readAt);
  });
}

export function storePause(runtime: Runtime, log: Log, host: string, until: number): Promise<void> {
  return warnIfFailing(log, async () => (await runtime.store()).pauses.record(host, until));
}
