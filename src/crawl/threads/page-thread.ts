// What each of the pool's threads runs.
import QuickLRU from "quick-lru";
import { setClock } from "../../core/clock.ts";
import { PageError } from "../../core/errors.ts";
import type { Reason } from "../../core/outcomes.ts";
import { loadModel } from "../../extract/learned/model.ts";
import { type SpiderParcel, unpackSpider } from "../../spider/parcel.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { doWork, type WorkInput, type WorkName, type WorkOutput } from "./page-work.ts";

export interface ThreadTask<Name extends WorkName = WorkName> {
  work: Name;
  input: WorkInput<Name>;
  spiderKey: number;
  /** Sent only to a thread that has answered `undefined` for want of it. */
  parcel?: SpiderParcel;
  /** The sender's clock, which a simulation may have set. */
  now: number;
}

/** A `PageError` would lose its class on the way, so it travels as its reason. */
export type ThreadAnswer<Name extends WorkName = WorkName> =
  { output: WorkOutput<Name>; ms: number } | { failure: Reason };

interface UnpackedSpider {
  spider: Spider;
  router: Router;
}

const KEPT_SPIDERS = 128;
const spiders = new QuickLRU<number, UnpackedSpider>({ maxSize: KEPT_SPIDERS });

/** Answers once the thread has loaded. The model is read here, so that it does not count as the first page's time. */
export function ready(): void {
  loadModel(undefined);
}

export default async function run(task: ThreadTask): Promise<ThreadAnswer | undefined> {
  if (task.parcel && !spiders.has(task.spiderKey)) {
    const spider = await unpackSpider(task.parcel);
    spiders.set(task.spiderKey, { spider, router: new Router(spider) });
  }
  const known = spiders.get(task.spiderKey);
  if (!known) return undefined;
  setClock(() => task.now);
  const startedAt = performance.now();
  try {
    const output = doWork(task.work, task.input, known.spider, known.router);
    return { output, ms: performance.now() - startedAt };
  } catch (error) {
    if (error instanceof PageError) return { failure: error.reason };
    throw error;
  }
}
