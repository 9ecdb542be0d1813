// How far a run has come, and what that means for its limits and its end.
import type { Effects, RequestResult, RunLimits, RunProgress, RunState, StopReason, Visited } from "./frontier.ts";

export const noProgress = (): RunProgress => ({ items: 0, pages: 0, successes: 0, skipped: 0 });

/** A URL that was requested and came to an end. */
export const countsAsPage = (result: RequestResult | undefined) =>
  result?.reply?.status !== undefined || result?.outcome === "failed";

export function advance(progress: RunProgress, { step }: Visited, { isCounted, counts }: Effects): void {
  const result = step.next === "complete" ? step.result : undefined;
  const status = result?.reply?.status;
  if (countsAsPage(result)) progress.pages++;
  if (status !== undefined && (status < 300 || status === 304)) progress.successes++;
  if (isCounted) progress.items++;
  for (const { outcome, count } of counts) if (outcome === "skipped") progress.skipped += Math.max(0, count);
}

export function limitReached(
  limits: RunLimits,
  { items, pages }: RunProgress,
): "item_limit" | "page_limit" | undefined {
  if (limits.items > 0 && items >= limits.items) return "item_limit";
  return limits.pages > 0 && pages >= limits.pages ? "page_limit" : undefined;
}

type EndState = Exclude<RunState, "running">;

/** A run that was cut short is `recorded` as resumable, whatever its last invocation achieved. */
export function endStates(
  reason: StopReason | null,
  progress: RunProgress,
): { reported: EndState; recorded: EndState } {
  const state = reason === null ? "finished" : reason.endsWith("_limit") ? "stopped" : "interrupted";
  const hadWork = progress.pages + progress.skipped > 0 || reason !== null;
  const fetchedNothing = hadWork && progress.successes === 0 && (state !== "interrupted" || reason === "timeout");
  return {
    reported: fetchedNothing ? "failed" : state,
    recorded: fetchedNothing && state !== "interrupted" ? "failed" : state,
  };
}
