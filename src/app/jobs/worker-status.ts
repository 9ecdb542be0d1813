import { z } from "zod";
import { shardStatus, shardStatusOutput } from "../crawls/run-status.ts";
import { useCase } from "../runtime/use-case.ts";
import { inFleet } from "./in-fleet.ts";

const workerOutput = z.object({ name: z.string(), shards: z.array(shardStatusOutput).describe("None if it is idle.") });

export type WorkerStatus = z.output<typeof workerOutput>;

/** Every connected worker, whatever project it is working for. */
export const workerStatus = useCase({ input: z.object({}), output: z.array(workerOutput) }, (runtime) =>
  inFleet({ runtime }, async ({ fleet, jobs }) => {
    const shards = (await fleet.activeShards()).map(shardStatus);
    return (await jobs.workers()).map((name) => ({ name, shards: shards.filter(({ worker }) => worker === name) }));
  }),
);
