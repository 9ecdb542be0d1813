// Crawlee's defaults that a crawl must not have.
import { AsyncLocalStorage } from "node:async_hooks";
import { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { crawlSpider } from "../../src/app/index.ts";
import { Crawler } from "../../src/crawl/queue/crawler.ts";
import { articleSite, html, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const processState = () => ({
  listeners: ["SIGINT", "SIGTERM"].map((signal) => process.listenerCount(signal)),
  maxListeners: EventEmitter.defaultMaxListeners,
});

test("a crawl leaves the process's signals and limits alone, and ignores Crawlee's own variables", async () => {
  const space = workspace();
  const storage = join(space.folder, "storage");
  vi.stubEnv("CRAWLEE_STORAGE_DIR", storage);
  vi.stubEnv("CRAWLEE_PERSIST_STORAGE", "1");
  vi.stubEnv("CRAWLEE_INTERNAL_TIMEOUT", "1");
  onTestFinished(() => vi.unstubAllEnvs());
  const before = processState();
  const routes = articleSite(3);
  let during: unknown;
  const site = await serve({
    ...routes,
    "/a/1"(request, response) {
      during = processState();
      html(routes["/a/1"])(request, response);
    },
  });
  expect((await space.run(crawlSpider, { spider: spiderFor(site) })).items).toBe(3);
  expect([during, processState()]).toEqual([before, before]);
  expect(existsSync(storage)).toBe(false);
  expect(site.pages()).toHaveLength(4);
});

test("requests run outside Crawlee's asynchronous context, which slows promises and links each request to the last", async () => {
  const contexts = vi.spyOn(AsyncLocalStorage.prototype, "run");
  onTestFinished(() => contexts.mockRestore());
  const handled: number[] = [];
  const total = 5;
  let ready = 1;
  let handedOut = 0;
  const crawler = new Crawler<number>({
    requestQueue: {
      isEmpty: async () => handedOut === ready,
      isFinished: async () => handedOut === total,
      fetchNextRequest: async () => (handedOut < ready ? ++handedOut : null),
      markRequestHandled: async (request) => void handled.push(request),
    },
    async requestHandler() {
      await setImmediate();
      ready = Math.min(ready + 1, total);
      crawler.wake();
    },
    concurrency: 4,
  });
  await crawler.runUntilFinished();
  expect(handled).toEqual([1, 2, 3, 4, 5]);
  expect(contexts).not.toHaveBeenCalled();
});
