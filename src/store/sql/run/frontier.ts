// The frontier of a crawl that has its spider to itself.
import type { Frontier, RunPlan } from "../../frontier.ts";
import type { Connection, Unlock } from "../connection.ts";
import { capPauses, hostPauses, pauseHost } from "../host-pauses.ts";
import { RunWriter } from "./run-writer.ts";

/** Takes the spider's lock, or takes over the one that the caller holds. Closing the frontier frees it. */
export async function openSoleFrontier(connection: Connection, plan: RunPlan, heldLock?: Unlock): Promise<Frontier> {
  const unlock = heldLock ?? (await connection.lockSpider(plan.spider));
  const write = <T>(operation: () => Promise<T>) => connection.write(plan.spider.id, operation);
  try {
    return await write(async () => {
      const { writer, resumed, progress } = await RunWriter.begin(connection, plan);
      await capPauses(connection);
      return {
        runId: writer.runId,
        resumed,
        progress,
        limits: plan.limits,
        waiting: await writer.queue.waitingByHost(),
        pauses: await hostPauses(connection),
        // The next run takes a request up whether it was waiting or claimed.
        claim: ({ host, now, count }) =>
          connection.write(plan.spider.id, () => writer.claim(host, now, count), { isDispensable: true }),
        record: (batch) => write(() => writer.record(batch, progress)),
        pauseHost: (host, until) => write(() => pauseHost(connection, host, until)),
        async close(reason) {
          const end = await write(() => writer.end(reason, progress)).finally(unlock);
          // Indexing now spares the next search the writing. If it fails, that search tries again.
          await connection.updateSearch().catch(() => {});
          return end;
        },
      };
    });
  } catch (error) {
    await unlock();
    throw error;
  }
}
