let pretended: Date | undefined;

/** The time at which the page that is being read was fetched: "3 days ago" counts from there. */
export const fetchTime = () => pretended ?? new Date();

/** `work` must be synchronous. */
export function asFetchedAt<T>(time: Date, work: () => T): T {
  pretended = time;
  try {
    return work();
  } finally {
    pretended = undefined;
  }
}
