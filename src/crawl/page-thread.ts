// What each of the pool's threads runs.
import { setClock } from "../core/clock.ts";
import { Recent } from "../core/recent.ts";
import { Router } from "../spider/routing.ts";
import { buildSpider, type Recipe, type Spider } from "../spider/spider.ts";
import type { PageTask } from "./page-result.ts";
import { type ReadPage, readPage, unlimited } from "./read-page.ts";

export interface ThreadTask {
  spiderKey: number;
  /** Sent only to a thread that has answered `undefined` for want of it. */
  recipe?: Recipe;
  task: PageTask;
  /** Whether the thread itself keeps the page's time limit. */
  isLimited: boolean;
  now: number;
}

export interface ThreadAnswer {
  page: ReadPage;
  ms: number;
}

const KEPT_SPIDERS = 128;
const spiders = new Recent<number, [Spider, Router]>(KEPT_SPIDERS);

/** Answers once the thread has loaded. */
export function ready(): void {}

export default function read({ spiderKey, recipe, task, isLimited, now }: ThreadTask): ThreadAnswer | undefined {
  setClock(() => now);
  if (recipe && !spiders.get(spiderKey)) {
    const spider = buildSpider(...recipe);
    spiders.set(spiderKey, [spider, new Router(spider)]);
  }
  const known = spiders.get(spiderKey);
  if (!known) return undefined;
  const startedAt = performance.now();
  const page = readPage(task, ...known, isLimited ? undefined : unlimited);
  return { page, ms: performance.now() - startedAt };
}
