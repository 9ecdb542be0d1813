// The pauses that hosts have asked for: for the user to see and lift, and for commands that fetch without a run.
import { existsSync } from "node:fs";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { webUrl } from "../../core/urls.ts";
import type { PauseRecord } from "../../crawl/pause-keeper.ts";
import { databaseAddress, inWorkspace, type WorkspaceOptions } from "../runtime/workspace.ts";

export interface Pause {
  /** With its port, unless that is the usual one. */
  host: string;
  until: string;
}

const pauseOf = ([host, until]: [string, number]): Pause => ({ host, until: new Date(until).toISOString() });

/** Reading creates no database. */
async function storedPauses(options: WorkspaceOptions): Promise<Map<string, number>> {
  const address = databaseAddress(options);
  if (address.url === undefined && !existsSync(address.path)) return new Map();
  return inWorkspace(options, ({ store }) => store.pauses.list());
}

/** A database that cannot be used is worth only a warning, since `new` needs it for nothing else. */
export async function pauseRecord(options: WorkspaceOptions, log: Log): Promise<PauseRecord> {
  const warn = (error: unknown) => {
    if (!(error instanceof ScrapaiError)) throw error;
    log("warning", `Hosts' pauses are not shared with other commands: ${error.message}`);
  };
  return {
    pauses: (await storedPauses(options).catch(warn)) ?? new Map(),
    pauseHost: (host, until) => inWorkspace(options, ({ store }) => store.pauses.record(host, until)).catch(warn),
  };
}

export async function listPauses(options: WorkspaceOptions): Promise<Pause[]> {
  return [...(await storedPauses(options))].map(pauseOf);
}

/** `given` is a host, or any URL on it. @throws ConfigError if that host has no pause */
export async function liftPause(given: string, options: WorkspaceOptions): Promise<Pause> {
  const pauses = await listPauses(options);
  const named = webUrl(given.includes("://") ? given : `http://${given}`)?.host;
  const pause = pauses.find(({ host }) => host === given) ?? pauses.find(({ host }) => host === named);
  if (!pause) {
    const fix = pauses.length > 0 ? '"scrapai pauses" lists the hosts that have one.' : "No host has one.";
    throw new ConfigError({ problem: `"${given}" has no pause`, fix });
  }
  await inWorkspace(options, ({ store }) => store.pauses.lift(pause.host));
  return pause;
}
