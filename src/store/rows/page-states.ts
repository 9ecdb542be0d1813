// What a request's end, or a link's refusal, says of a page of rows.
import type { ReasonCode } from "../../core/outcomes.ts";
import type { FoundLink, RequestResult } from "../frontier.ts";
import { type RowPageState, stemOf } from "./listings.ts";

const NOT_FOUND = 404;
const GONE = 410;
/** What APIs answer to a cursor that has expired, or to a page past their last. */
const OUT_OF_RANGE: readonly (number | undefined)[] = [400, 416, 422];

const UNWANTED: readonly (ReasonCode | undefined)[] = ["no_rule", "denied"];
/** These refuse a link that a rule has taken. */
const CUTS: readonly ReasonCode[] = ["depth", "too_old", "trap", "nofollow", "nothing_new"];

export interface PageHistory {
  /** What the last run before this one found. */
  earlierState: RowPageState | undefined;
  isStart: boolean;
  /** No link has led to it in this run. */
  isRechecked: boolean;
}

/** One 404 may be a passing fault. A start page that is missing is the spider's fault, however often. */
export function stateOfMissing({ earlierState, isStart }: PageHistory): RowPageState {
  const wasMissing = earlierState === "missing" || earlierState === "gone";
  return wasMissing && !isStart ? "gone" : "missing";
}

export function stateOf({ reply, reason, rowItems, isPartial }: RequestResult, history: PageHistory): RowPageState {
  const status = reply?.status;
  if (status === GONE && !history.isStart) return "gone";
  const isOutOfRange = history.isRechecked && OUT_OF_RANGE.includes(status);
  if (status === NOT_FOUND || status === GONE || isOutOfRange || reason?.code === "soft_404")
    return stateOfMissing(history);
  if (rowItems) return isPartial ? "unread" : "read";
  if (reason?.code === "no_match") return "empty";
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
