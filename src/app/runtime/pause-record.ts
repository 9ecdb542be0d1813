// The pauses that hosts have asked for, for work that fetches without a run.
import { existsSync } from "node:fs";
import { ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { PauseRecord } from "../../crawl/pause-keeper.ts";
import type { Runtime } from "./runtime.ts";

/** When each host's pause ends. Reading creates no database. */
export async function storedPauses(runtime: Runtime): Promise<Map<string, number>> {
  const address = runtime.databaseAddress;
  if (address.url === undefined && !existsSync(address.path)) return new Map();
  return (await runtime.store()).pauses.list();
}

/** A database that cannot be used is worth only a warning, since `new` needs it for nothing else. */
export async function pauseRecord(runtime: Runtime, log: Log): Promise<PauseRecord> {
  const warn = (error: unknown) => {
    if (!(error instanceof ScrapaiError)) throw error;
    log("warning", `Hosts' pauses are not shared with other commands: ${error.message}`);
  };
  const record = async (host: string, until: number) => (await runtime.store()).pauses.record(host, until);
  return {
    pauses: (await storedPauses(runtime).catch(warn)) ?? new Map(),
    pauseHost: (host, until) => record(host, until).catch(warn),
  };
}
