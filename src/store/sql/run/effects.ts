import type { Outcome } from "../../../core/outcomes.ts";
import type { Effects } from "../../frontier.ts";

export function noEffects(): Effects {
  return { counts: [], queuedDelta: 0, hosts: new Set() };
}

/** Counts a URL under its outcome. The first URL of each count stays as its example. */
export function tally(
  effects: Effects,
  outcome: Outcome,
  detail: string,
  url: string,
  message: string | undefined,
  change = 1,
): void {
  const same = effects.counts.find((entry) => entry.outcome === outcome && entry.detail === detail);
  if (same) same.count += change;
  else effects.counts.push({ outcome, detail, count: change, url, message });
}

/** Takes a count back, as when a refused link is taken after all. */
export function untally(effects: Effects, outcome: Outcome, detail: string, url: string): void {
  tally(effects, outcome, detail, url, undefined, -1);
}
