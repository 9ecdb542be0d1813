// The pauses that hosts have asked for, for the user to see and lift.

import { ConfigError } from "../../core/errors.ts";
import { webUrl } from "../../core/urls.ts";
import { storedPauses } from "../runtime/pause-record.ts";
import { type InProject, inOwnWorkspace } from "../runtime/workspace.ts";

export interface Pause {
  /** With its port, unless that is the usual one. */
  host: string;
  until: string;
}

const pauseOf = ([host, until]: [string, number]): Pause => ({ host, until: new Date(until).toISOString() });

export async function listPauses(options: InProject): Promise<Pause[]> {
  return [...(await storedPauses(options.runtime))].map(pauseOf);
}

/** `given` is a host, or any URL on it. @throws ConfigError if that host has no pause */
export async function liftPause(given: string, options: InProject): Promise<Pause> {
  const pauses = await listPauses(options);
  const named = webUrl(given.includes("://") ? given : `http://${given}`)?.host;
  const pause = pauses.find(({ host }) => host === given) ?? pauses.find(({ host }) => host === named);
  if (!pause) {
    const fix = pauses.length > 0 ? '"scrapai pauses" lists the hosts that have one.' : "No host has one.";
    throw new ConfigError({ problem: `"${given}" has no pause`, fix });
  }
  await inOwnWorkspace(options, ({ store }) => store.pauses.lift(pause.host));
  return pause;
}
