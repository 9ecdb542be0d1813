import { ConfigError } from "../../core/errors.ts";
import type { Jobs } from "../../fleet/jobs.ts";
import type { Fleet } from "../../store/fleet.ts";
import { type InProject, inOwnWorkspace, type Workspace } from "../runtime/workspace.ts";

/** A workspace on PostgreSQL, with the crawls that workers share and their queue of jobs. */
export interface FleetWorkspace extends Workspace {
  fleet: Fleet;
  jobs: Jobs;
}

/** @throws ConfigError on SQLite, before any file is made */
export async function inFleet<T>(where: InProject, work: (workspace: FleetWorkspace) => Promise<T>): Promise<T> {
  if (where.runtime.databaseAddress.url === undefined)
    throw new ConfigError({
      problem: "workers need PostgreSQL",
      fix: "Set DATABASE_URL to postgresql://USER:PASSWORD@HOST/NAME.",
    });
  const { Jobs } = await import("../../fleet/jobs.ts");
  return inOwnWorkspace(where, async (workspace) => {
    const fleet = workspace.store.fleet as Fleet;
    const jobs = new Jobs(fleet.driverSettings);
    return work({ ...workspace, fleet, jobs }).finally(() => jobs.close());
  });
}
