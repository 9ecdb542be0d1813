import { afterAll, beforeAll } from "vitest";
import { PAGE_POOL } from "../../src/app/runtime/page-pool.ts";
import { TASK_THREADS, TaskThreads } from "../../src/app/runtime/thread.ts";
import { PagePool } from "../../src/crawl/threads/page-pool.ts";

// These start their threads on first use, and end with the process that runs the test files.
const pages = new PagePool({ mayBlock: false, threads: 1 });
const tasks = new TaskThreads();

/** Until the file's last test, a runtime that may not block gets `shared`, and leaves it open. */
function lend(resource, shared) {
  const { open, close } = resource;
  beforeAll(() => {
    resource.open = (runtime) => (runtime.mayBlock ? open(runtime) : shared);
    resource.close = (opened) => opened === shared || close(opened);
  });
  afterAll(() => void Object.assign(resource, { open, close }));
}

/** The servers of a file's tests use threads that are loaded and warm already. Not for tests of the threads themselves. */
export function shareThreads() {
  lend(PAGE_POOL, pages);
  lend(TASK_THREADS, tasks);
}
