import { resolve } from "node:path";
import { type Log, openRuntime, type RuntimeOptions, refuseUnknownOptions } from "../app/index.ts";
import { Calls } from "./calls.ts";
import { Scrapai } from "./client.ts";
import { DATA_OPTIONS, type DataOptions } from "./here.ts";

export type { Scrapai };

export interface OpenOptions extends DataOptions, Pick<RuntimeOptions, "plugins"> {
  /** The folder that holds `spiders/`, `.env` and by default `data/`. Relative paths count from it. Default: the current one. */
  root?: string | undefined;
  /** Variables such as `DATABASE_URL`, which win over those in `.env`. Default: the process's. */
  env?: RuntimeOptions["env"];
  /** For the calls that give none of their own. */
  log?: Log | undefined;
}

const OPTIONS = Object.keys({ ...DATA_OPTIONS, plugins: true, root: true, env: true, log: true } satisfies Record<
  keyof OpenOptions,
  true
>);

/**
 * Gives a client on a runtime of its own: one database connection, one set of threads, and one pace for each host.
 * @throws ConfigError for an unknown option, or a plugin that cannot be loaded
 */
export async function open(options: OpenOptions = {}): Promise<Scrapai> {
  // A misspelt `databaseUrl` would send everything to another database.
  refuseUnknownOptions(Object.keys(options), OPTIONS);
  const { root = ".", env = process.env, project, log, ...place } = options;
  const runtime = await openRuntime({ ...place, root: resolve(root), env });
  return new Scrapai(new Calls(runtime, { project, log }));
}
