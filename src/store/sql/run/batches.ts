/** URLs are looked up, and new ones written, this many at a time: on a server each statement is a round trip. */
const BATCH_URLS = 500;

/** No batch has a key twice: a batch is looked up before it is written, so the second would seem new as well. */
export function* inBatches<T extends { key: string }>(targets: Iterable<T>): Generator<T[]> {
  let batch = new Map<string, T>();
  for (const target of targets) {
    if (batch.size === BATCH_URLS || batch.has(target.key)) {
      yield [...batch.values()];
      batch = new Map();
    }
    batch.set(target.key, target);
  }
  if (batch.size > 0) yield [...batch.values()];
}
