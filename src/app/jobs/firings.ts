// What a worker and a server agree on when a schedule comes due.
import type { Firing } from "../../store/schedules.ts";
import type { Store } from "../../store/store.ts";
import { hasEnded } from "./queue/describe.ts";

export type FiringOutcome = Omit<Firing, "dueAt">;

export const SKIPPED_AS_DISABLED = "Skipped, since the spider is disabled.";
export const SKIPPED_AS_OPEN = "Skipped, since the schedule's last job has not ended.";
export const REMOVED_AS_DELETED = "The spider has been deleted, so its schedule was removed.";

/** An ended job is deleted in time. */
export const jobOfFiring = async (firing: Firing | undefined, { jobs }: Store) =>
  firing?.jobId ? jobs.findHead(firing.jobId) : undefined;

export async function hasOpenJob(firing: Firing | undefined, store: Store): Promise<boolean> {
  const job = await jobOfFiring(firing, store);
  return job !== undefined && !hasEnded(job);
}
