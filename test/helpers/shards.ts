// Shards that run in the test's process, each in a runtime of its own, as workers would run them.
import { planOf } from "../../src/app/crawls/crawl-plan.ts";
import { runCrawl } from "../../src/app/crawls/run-crawl.ts";
import { machineFor } from "../../src/app/runtime/machine.ts";
import { silent } from "../../src/core/log.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { runtimeIn } from "./runtime.ts";

export async function submitted(space, definition, shards = 2) {
  const spider = buildSpider(definition);
  const store = await (await space.runtime()).store();
  const { spider: stored } = await store.saveSpider("default", definition.name, definition, null);
  const { id } = await store.fleet.submit(planOf(spider, stored, {}), { shards, timeoutSeconds: 0, orders: {} });
  async function joinIn(runtime, shard) {
    const seat = { crawlId: id, shard, worker: "test", leaseMs: 60_000, signal: new AbortController().signal };
    return (await runtime.store()).fleet.join(seat, store.fleet);
  }
  const newRuntime = () => runtimeIn(space.folder, space.options);
  return {
    id,
    store,
    stored,
    spider,
    join: async (shard) => joinIn(await newRuntime(), shard),
    async run(shard, log = silent) {
      const runtime = await newRuntime();
      const options = { timeoutSeconds: 0, log };
      return runCrawl(runtime, spider, machineFor(runtime, spider), () => joinIn(runtime, shard), options);
    },
  };
}
