// What each of the pool's threads runs.

import QuickLRU from "quick-lru";
import { setClock } from "../core/clock.ts";
import { Router } from "../spider/routing.ts";
import { buildSpider, type Recipe, type Spider } from "../spider/spider.ts";
import type { PageTask } from "./page-result.ts";
import { readBriefly } from "./read-briefly.ts";
import { type ReadPage, readPage, unlimited } from "./read-page.ts";

export interface ThreadTask {
  spiderKey: number;
  /** Sent only to a thread that has answered `undefined` for want of it. */
  recipe?: Recipe;
  task: PageTask;
  /** The time limit that the thread itself keeps: none, the brief one of a thread that others share, or the page's own. */
  limit: "none" | "brief" | "full";
  now: number;
}

export interface ThreadAnswer {
  /** Absent if it passed the brief limit. */
  page: ReadPage | undefined;
  ms: number;
}

const KEPT_SPIDERS = 64;
const spiders = new QuickLRU<number, [Spider, Router]>({ maxSize: KEPT_SPIDERS });

/** Answers once the thread has loaded. */
export function ready(): void {}

export default function read({ spiderKey, recipe, task, limit, now }: ThreadTask): ThreadAnswer | undefined {
  setClock(() => now);
  if (recipe && !spiders.get(spiderKey)) {
    const spider = buildSpider(...recipe);
    spiders.set(spiderKey, [spider, new Router(spider)]);
  }
  const known = spiders.get(spiderKey);
  if (!known) return undefined;
  const startedAt = performance.now();
  const page =
    limit === "brief"
      ? readBriefly([task], ...known)[0]
      : readPage(task, ...known, limit === "full" ? undefined : unlimited);
  return { page, ms: performance.now() - startedAt };
}
