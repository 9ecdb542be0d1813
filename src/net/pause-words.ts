// How a host's pause is put to the user.
import type { Reason } from "../core/outcomes.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

export function lengthInWords(ms: number): string {
  if (ms < 2 * MINUTE_MS) return `${Math.ceil(ms / 1000)} s`;
  if (ms < 2 * HOUR_MS) return `${Math.ceil(ms / MINUTE_MS)} minutes`;
  return `${Math.round(ms / HOUR_MS)} hours`;
}

export const howToLift = (host: string) => `"scrapai pauses lift ${host}" ends the pause`;

/** Why a request is not sent to a host whose pause is too long to wait for. */
export function pauseReason(host: string, pausedUntil: number): Reason {
  const length = lengthInWords(pausedUntil - Date.now());
  return { code: "rate_limited", message: `${host} asked to be left alone for another ${length}; ${howToLift(host)}` };
}
