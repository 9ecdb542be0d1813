// Sums and shares over lists. Learning from a sample is mostly counting.

export const sumOf = <T>(list: readonly T[], measure: (entry: T) => number) =>
  list.reduce((sum, entry) => sum + measure(entry), 0);

export const countOf = <T>(list: readonly T[], test: (entry: T) => unknown) => list.filter(test).length;

/** From 0 to 1, and 0 for an empty list. */
export const shareOf = <T>(list: readonly T[], test: (entry: T) => unknown) => countOf(list, test) / (list.length || 1);

/** Whether more than half of the entries pass the test. */
export const holdsForMost = <T>(list: readonly T[], test: (entry: T) => unknown) =>
  countOf(list, test) * 2 > list.length;

/** How often each key occurs. */
export function tally<Key>(keys: Iterable<Key>): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Two halves that are each spread over the whole list: one to learn from, and one to check the result on. */
export function splitInHalves<T>(list: readonly T[]): { learning: T[]; checking: T[] } {
  return {
    learning: list.filter((_, index) => index % 2 === 1),
    checking: list.filter((_, index) => index % 2 === 0),
  };
}
