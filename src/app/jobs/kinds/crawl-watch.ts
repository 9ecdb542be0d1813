// Shows how a job's crawl is getting on. It reads the ledger, and so is the same here and at the workers.
import type { JobWait, StoredJobs } from "../../../store/jobs.ts";
import type { Ledger } from "../../../store/ledger.ts";
import { Tally } from "../../../store/tally.ts";
import type { JobAttempt } from "../queue/kind.ts";
import { pauseWait } from "../queue/waits.ts";

export const LOOK_EVERY_MS = 500;

export function progressOf({ tally }: Ledger) {
  const { pages, items, queued, failed } = Tally.from(tally).progress;
  return { pages, items, queued, failed };
}

/** `wait` is what it is known to wait for. Otherwise it may wait for a host's pause. */
export async function showProgress(jobs: StoredJobs, attempt: JobAttempt, wait?: JobWait): Promise<void> {
  const ledger = await jobs.ledgerOf(attempt.id);
  if (!ledger) return;
  attempt.setProgress(progressOf(ledger));
  const pause = wait ? undefined : await jobs.pausedHostOf(ledger.runId);
  attempt.setWait(pause ? pauseWait(pause) : (wait ?? null));
}
