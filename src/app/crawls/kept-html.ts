import { DAY_MS, now } from "../../core/clock.ts";
import type { Pruned, Store, StoredSpider } from "../../store/store.ts";

export function pruneOlderThan(days: number, spider: StoredSpider, store: Store): Promise<Pruned> {
  return store.pruneSnapshots(spider, new Date(now() - days * DAY_MS + 1).toISOString());
}
