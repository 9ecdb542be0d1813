import type { Outcome } from "../../core/outcomes.ts";
import type { Effects } from "../frontier.ts";

export function noEffects(): Effects {
  return { counts: [], queuedDelta: 0, hosts: new Set() };
}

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
