import { afterAll, beforeAll } from "vitest";
import { PAGE_POOL } from "../../src/app/runtime/page-pool.ts";
import { PagePool } from "../../src/crawl/threads/page-pool.ts";

/** The servers of a file's tests read their pages in the same threads, which each would take a second or two to load. */
export function shareThreads() {
  const { open, close } = PAGE_POOL;
  let shared: PagePool;
  beforeAll(() => {
    shared = new PagePool({ mayBlock: false, threads: 1 });
    PAGE_POOL.open = (runtime) => (runtime.mayBlock ? open(runtime) : shared);
    PAGE_POOL.close = (pool) => pool === shared || close(pool);
  });
  afterAll(() => {
    Object.assign(PAGE_POOL, { open, close });
    return shared.close();
  });
}
