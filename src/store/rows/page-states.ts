// What a request's end, or a link's refusal, says of a page of rows.
import type { ReasonCode } from "../../core/outcomes.ts";
import type { FoundLink, RequestResult } from "../frontier.ts";
import { type RowPageState, stemOf } from "./listings.ts";

const NOT_FOUND = 404;
const GONE = 410;
/** What APIs answer to a cursor that has expired, or to a page past their last. */
const OUT_OF_RANGE = [400, 416, 422];

const UNWANTED: readonly (ReasonCode | undefined)[] = ["no_rule", "denied"];
/** These refuse a link that a rule has taken. */
const CUTS: readonly ReasonCode[] = ["depth", "too_old", "trap", "nofollow", "nothing_new"];

export interface PageHistory {
  /** What the last run before this one found. */
  earlierState: RowPageState | undefined;
  isStart: boolean;
  /** The run has asked for it without a link. */
  isRechecked: boolean;
  /** It goes on from the page before it, and no run has met it yet, as with a cursor that differs each day. */
  isNewSequel: boolean;
}

/** One 404 may be a passing fault. A start page that is missing is the spider's fault, however often. */
export function stateOfMissing({ earlierState, isStart, isNewSequel }: PageHistory): RowPageState {
  if (isNewSequel) return "unread";
  const wasMissing = earlierState === "missing" || earlierState === "gone";
  return wasMissing && !isStart ? "gone" : "missing";
}

/** An API may answer an old cursor with any error, so for a page without a link any counts the second time. */
function isMissing({ reply, reason }: RequestResult, { isRechecked, earlierState }: PageHistory): boolean {
  const status = reply?.status ?? 0;
  if (status === NOT_FOUND || status === GONE || reason?.code === "soft_404") return true;
  const failsAgain = earlierState === "unread" && reason?.code === "http_status";
  return isRechecked && (OUT_OF_RANGE.includes(status) || failsAgain);
}

export function stateOf(result: RequestResult, history: PageHistory): RowPageState {
  const { reply, reason, rowItems, isPartial } = result;
  const { isStart, isNewSequel } = history;
  // The 404 after a listing's last numbered page comes with an empty list of rows.
  const isKnownEnd = isNewSequel && rowItems !== undefined;
  if (reply?.status === GONE && !isStart && !isNewSequel) return "gone";
  if (isMissing(result, history) && !isKnownEnd) return stateOfMissing(history);
  if (rowItems) return isPartial ? "unread" : "read";
  if (reason?.code === "no_match") return isNewSequel ? "unread" : "empty";
  return UNWANTED.includes(reason?.code) ? "unwanted" : "unread";
}

/**
 * The refused links that would have led to pages of rows, each with that page's callback.
 * `ofRows` is the linking page, if it has rows itself.
 */
export function* cutLinks(
  links: readonly FoundLink[],
  rowCallbacks: readonly string[],
  ofRows: { url: string; callback: string } | undefined,
): Generator<{ key: string; callback: string; problem: string }> {
  const ownStem = ofRows && stemOf(ofRows.url);
  for (const link of links) {
    if (link.route || !CUTS.includes(link.refusal.code)) continue;
    const seemsOfSameListing = link.callback === undefined && ownStem !== undefined && stemOf(link.url) === ownStem;
    const callback = seemsOfSameListing ? ofRows?.callback : link.callback;
    if (callback && rowCallbacks.includes(callback)) yield { key: link.key, callback, problem: link.refusal.message };
  }
}
