// How far a run has come, and what that means for its limits and its end.
import type {
  Effects,
  QueuedRequest,
  RequestResult,
  RunLimits,
  RunProgress,
  RunState,
  StopReason,
  Visited,
} from "./frontier.ts";
import { isStartPage } from "./request-kinds.ts";

export const noProgress = (): RunProgress => ({ items: 0, pages: 0, successes: 0, skipped: 0 });

/** Whether its URL was requested and came to an end. */
export const countsAsPage = (result: RequestResult | undefined) =>
  result?.reply?.status !== undefined || result?.outcome === "failed";

/** A URL that was skipped for one of these has yet to be fetched. */
export const PUT_OFF: readonly (string | null)[] = ["host_down", "rate_limited", "robots_unavailable"];

/** Whether a page gave nothing that should have given something. */
export function isFault(request: QueuedRequest, { outcome, reason, reply }: RequestResult): boolean {
  // Every site has dead links, but a dead start page is the spider's fault.
  const isDeadLink = reply?.status === 404 || reply?.status === 410 || reason?.code === "soft_404";
  if (isDeadLink && !isStartPage(request)) return false;
  // The user's own plugin has asked for that.
  if (reason?.code === "dropped") return false;
  return outcome === "failed" || outcome === "rejected";
}

const isSuccess = (status: number | undefined) => status !== undefined && (status < 300 || status === 304);

/** The rows that a step has added to its run's. */
export const rowsIn = ({ rows }: Effects) =>
  rows ? rows.changes.new + rows.changes.changed + rows.changes.unchanged : 0;

/** Whether the step counts a page as stored for its rows, and not for one item. */
export const isStoredForRows = ({ rows, counts }: Effects) =>
  rows !== undefined && counts.some(({ outcome }) => outcome === "stored");

/** Counts one visited request into the progress. */
export function advance(progress: RunProgress, { step }: Visited, effects: Effects): void {
  const { isCounted, counts } = effects;
  const result = step.next === "complete" ? step.result : undefined;
  if (countsAsPage(result)) progress.pages++;
  if (isSuccess(result?.reply?.status)) progress.successes++;
  if (result?.reason?.code === "host_down") progress.hostDown = (progress.hostDown ?? 0) + 1;
  if (isCounted) progress.items++;
  progress.items += rowsIn(effects);
  for (const { outcome, count } of counts) if (outcome === "skipped") progress.skipped += Math.max(0, count);
}

export function limitReached(
  limits: RunLimits,
  { items, pages }: RunProgress,
): "item_limit" | "page_limit" | undefined {
  if (limits.items > 0 && items >= limits.items) return "item_limit";
  return limits.pages > 0 && pages >= limits.pages ? "page_limit" : undefined;
}

/** The stop reason of a run that has no request left to make. */
export const whyDrained = ({ hostDown }: RunProgress) => (hostDown ? "host_down" : null);

/** What a run that ended with `host_down` tells its user. */
export function leftForHostDown(count: number, hosts = "a host"): string {
  const requests = count === 1 ? "1 request is" : `${count} requests are`;
  return `The crawl is incomplete: ${hosts} went down and did not come back, so ${requests} left for the next crawl.`;
}

type EndState = Exclude<RunState, "running">;

function stateAfter(reason: StopReason | null): EndState {
  if (reason === null) return "finished";
  return reason.endsWith("_limit") || reason === "host_down" ? "stopped" : "interrupted";
}

/**
 * The state to tell the user, and the one to store. They differ for a run that timed out with nothing fetched, which
 * has failed and can still be resumed.
 */
export function endStates(
  reason: StopReason | null,
  progress: RunProgress,
): { reported: EndState; recorded: EndState } {
  const state = stateAfter(reason);
  const hadWork = progress.pages + progress.skipped > 0 || reason !== null;
  const hadItsChance = state !== "interrupted" || reason === "timeout";
  const fetchedNothing = hadWork && hadItsChance && progress.successes === 0;
  return {
    reported: fetchedNothing ? "failed" : state,
    recorded: fetchedNothing && state !== "interrupted" ? "failed" : state,
  };
}
