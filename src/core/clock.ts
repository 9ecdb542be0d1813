// The time that records carry and schedules go by. Delays and timeouts always use the real one.
let clock: () => number = Date.now;
let pretended: Date | undefined;

export const now = () => clock();
export const nowInIso = () => new Date(clock()).toISOString();

/** For simulating days in seconds. Without an argument it restores the real time. */
export function setClock(read: () => number = Date.now): void {
  clock = read;
}

/** The time at which the page that is being read was fetched: "3 days ago" counts from there. */
export const fetchTime = () => pretended ?? new Date(clock());

/** `work` must be synchronous. */
export function asFetchedAt<T>(time: Date, work: () => T): T {
  pretended = time;
  try {
    return work();
  } finally {
    pretended = undefined;
  }
}

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
