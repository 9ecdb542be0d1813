// What a job's crawl has done, over all its attempts and in whichever process. It is written in the transactions that
// store the pages, so it is exact after `kill -9`, and a crawl that goes on keeps its limits.
import type { Reason, ReasonCode } from "../core/outcomes.ts";
import type { Effects, RunEnd, RunProgress, StopReason, Visited } from "./frontier.ts";
import { isFault, noProgress, PUT_OFF } from "./run-progress.ts";
import { type SavedTally, Tally } from "./tally.ts";

/** A number of pages, with the first of them as an example. */
export interface MissedPages {
  count: number;
  url: string;
  reason: ReasonCode;
  message: string;
}

/** It is stored, so it only ever gains keys. */
export interface Ledger {
  runId: number;
  /** Whether the job's first attempt took up a run that another crawl had left. */
  resumed: boolean;
  /** The `FleetCrawl` of the latest attempt, if that went to the workers. */
  submissionId?: number;
  progress: RunProgress;
  tally: SavedTally;
  /** Pages that failed, were rejected, or were read only in part. */
  lost?: MissedPages | undefined;
  /** Pages that the latest attempt left for the next crawl. */
  putOff?: MissedPages | undefined;
  /** Absent while the latest attempt is under way, and if it was killed. */
  end?: { state: RunEnd["state"]; reason: StopReason | null };
}

type Missed = Pick<Ledger, "lost" | "putOff">;

/** Each attempt asks again for the pages that were put off, so those are counted afresh. */
export function ledgerAtStart(earlier: Ledger | undefined, runId: number, resumed: boolean, queued: number): Ledger {
  if (!earlier) return { runId, resumed, progress: noProgress(), tally: new Tally(queued).saved };
  return {
    runId,
    resumed: earlier.resumed,
    progress: { ...earlier.progress, hostDown: 0 },
    tally: { ...earlier.tally, queued, hostsDown: [] },
    lost: earlier.lost,
  };
}

function withPage(pages: MissedPages | undefined, url: string, { code, message }: Reason): MissedPages {
  return pages ? { ...pages, count: pages.count + 1 } : { count: 1, url, reason: code, message };
}

function whyLost({ request, step }: Visited, { rows }: Effects): Reason | undefined {
  if (step.next !== "complete") return undefined;
  const { result } = step;
  const isDeadLink = result.outcome === "failed" && !isFault(request, result);
  if (isDeadLink) return undefined;
  const own = isFault(request, result) || result.isPartial ? result.reason : undefined;
  return [own, result.gap, ...(rows?.faults ?? [])].find((reason) => reason !== undefined && reason.code !== "dropped");
}

/** Adds one step to the pages that were lost, or to those that were put off, if it is either. */
function withMissed(missed: Missed, visited: Visited, effects: Effects): Missed {
  const { request, step } = visited;
  const reason = step.next === "complete" ? step.result.reason : undefined;
  if (reason && PUT_OFF.includes(reason.code))
    return { ...missed, putOff: withPage(missed.putOff, request.url, reason) };
  const loss = whyLost(visited, effects);
  return loss ? { ...missed, lost: withPage(missed.lost, request.url, loss) } : missed;
}

/** `effectsOfSteps` is shorter than the batch if a limit was reached. */
export function missedAfter(earlier: Missed, batch: readonly Visited[], effectsOfSteps: readonly Effects[]): Missed {
  return effectsOfSteps.reduce(
    (missed, effects, index) => withMissed(missed, batch[index] as Visited, effects),
    earlier,
  );
}

export function ledgerAfter(
  ledger: Ledger,
  batch: readonly Visited[],
  effectsOfSteps: readonly Effects[],
  progress: RunProgress,
): Ledger {
  const tally = Tally.from(ledger.tally);
  for (const [index, effects] of effectsOfSteps.entries()) {
    const { request, step } = batch[index] as Visited;
    tally.add(effects, request.url, step.next === "complete" ? step.result : undefined);
  }
  const { lost, putOff } = missedAfter(ledger, batch, effectsOfSteps);
  return { ...ledger, progress, tally: tally.saved, lost, putOff };
}

export function ledgerAtEnd(
  ledger: Ledger,
  { state, removed, unconfirmed }: RunEnd,
  reason: StopReason | null,
): Ledger {
  const tally = { ...ledger.tally, removed: ledger.tally.removed + removed, unconfirmed };
  return { ...ledger, tally, end: { state, reason } };
}
