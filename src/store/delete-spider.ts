import { openStore } from "./open-store.ts";
import type { DatabaseAddress, StoredSpider } from "./store.ts";

/** On a connection of its own, so that any thread can do it. It is one statement, however much the spider has stored. */
export async function deleteSpider(target: { address: DatabaseAddress; stored: StoredSpider }): Promise<void> {
  const store = await openStore(target.address, "free_space");
  try {
    await store.deleteSpider(target.stored);
  } finally {
    await store.close();
  }
}
