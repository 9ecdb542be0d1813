import { z } from "zod";
import { PagePool } from "../../crawl/threads/page-pool.ts";
import { checked } from "./check.ts";
import type { Resource, Runtime } from "./runtime.ts";

const threadCount = z.coerce.number().int().min(0).max(256).optional();

/** How many threads the operator wants pages to be read in, beside the main one. */
export const threadsWanted = ({ variable }: Pick<Runtime, "variable">) =>
  checked(threadCount, variable("SCRAPAI_THREADS"), "SCRAPAI_THREADS");

/** The threads that read pages, for all the work of a runtime. */
export const PAGE_POOL: Resource<PagePool> = {
  open: ({ variable, mayBlock, caller }) =>
    new PagePool({
      mayBlock,
      givesWay: caller !== undefined,
      threads: threadsWanted({ variable }),
    }),
  close: (pool) => pool.close(),
};
