// Recording a job's end, whoever ends it.
import { messageOf } from "../../../core/errors.ts";
import type { Log } from "../../../core/log.ts";
import type { JobUpdate, SeenJob, StoredJobs } from "../../../store/jobs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { KindOf } from "./kind.ts";
import { FIGURES, type JobFigures, newsOf, WORK } from "./news.ts";

/** What changing a job takes. */
export interface JobDesk {
  runtime: Runtime;
  jobs: StoredJobs;
  kindOf: KindOf;
  /** The process's own, and not a job's. */
  log: Log;
}

export const CANCELLED = {
  state: "cancelled",
  error: { code: "cancelled", message: "The job was cancelled." },
} as const;

/** Changes the job, and tells this process. Gives whether the job was still as it was seen. */
export async function updateJob({ runtime, jobs }: JobDesk, seen: SeenJob, update: JobUpdate): Promise<boolean> {
  const isDone = await jobs.update(seen, update);
  if (isDone) newsOf(runtime).emit(seen.id);
  return isDone;
}

export async function endJob(desk: JobDesk, seen: SeenJob, ending: JobUpdate): Promise<void> {
  const { runtime, jobs, kindOf, log } = desk;
  const job = (await updateJob(desk, seen, ending)) && (await jobs.find(seen.id));
  if (!job) return;
  const { id, kind, state, error } = job;
  log(state === "failed" ? "warning" : "info", "job ended", {
    job: id,
    kind,
    state,
    ...(error && { code: error.code }),
  });
  newsOf(runtime).emit(FIGURES, { event: "ended", kind, state, seconds: job.ranMs / 1000 } satisfies JobFigures);
  try {
    await (await kindOf(kind))?.onEnded?.(runtime, job);
  } catch (failure) {
    log("error", messageOf(failure), { job: id });
  }
  newsOf(runtime).emit(WORK);
}
