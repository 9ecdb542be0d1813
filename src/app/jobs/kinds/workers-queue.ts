// One connection to the workers' queue, for all of a runtime's jobs.
import { messageOf, ScrapaiError } from "../../../core/errors.ts";
import type { Jobs } from "../../../fleet/jobs.ts";
import type { Fleet } from "../../../store/fleet.ts";
import type { Resource } from "../../runtime/runtime.ts";
import type { Workspace } from "../../runtime/workspace.ts";

const WORKERS_QUEUE: Resource<{ queue?: Jobs | undefined }> = {
  open: () => ({}),
  close: ({ queue }) => queue?.close().catch(() => {}),
};

/** Only on PostgreSQL. @throws ScrapaiError `database_unavailable` for the queue's own errors, which are the driver's */
export async function withWorkersQueue<T>(
  { runtime, store }: Workspace,
  work: (queue: Jobs) => Promise<T>,
): Promise<T> {
  const { Jobs } = await import("../../../fleet/jobs.ts");
  const shared = runtime.use(WORKERS_QUEUE);
  shared.queue ??= new Jobs((store.fleet as Fleet).driverSettings);
  const { queue } = shared;
  try {
    return await work(queue);
  } catch (error) {
    if (error instanceof ScrapaiError) throw error;
    // A queue that has once failed to connect never tries again.
    if (shared.queue === queue) {
      shared.queue = undefined;
      queue.close().catch(() => {});
    }
    throw new ScrapaiError("database_unavailable", `the workers' queue: ${messageOf(error)}`, { cause: error });
  }
}

/** Workers whose queue cannot be reached are of no use, and the server can crawl without them. */
export async function hasWorkers(workspace: Workspace): Promise<boolean> {
  if (!workspace.store.fleet) return false;
  return (await withWorkersQueue(workspace, (queue) => queue.workers()).catch(() => [])).length > 0;
}
