// The pauses that hosts have asked for, for the user to see and lift.
import { z } from "zod";
import { ConfigError } from "../../core/errors.ts";
import { webUrl } from "../../core/urls.ts";
import { HOST_PACES } from "../runtime/host-paces.ts";
import { storedPauses } from "../runtime/pause-record.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { useCase } from "../runtime/use-case.ts";

const pauseOutput = z.object({
  host: z.string().describe("With its port, unless that is the usual one."),
  until: z.string().describe("When the pause ends, as an ISO time."),
});

export type Pause = z.output<typeof pauseOutput>;

async function pausesOf(runtime: Runtime): Promise<Pause[]> {
  return [...(await storedPauses(runtime))].map(([host, until]) => ({ host, until: new Date(until).toISOString() }));
}

export const listPauses = useCase({ input: z.object({}), output: z.array(pauseOutput) }, pausesOf);

/** It also ends the pause for this runtime's work that is under way. @throws ConfigError if the host has no pause */
export const liftPause = useCase(
  { input: z.object({ host: z.string().describe("The host, or any URL on it.") }), output: pauseOutput },
  async (runtime, { host: given }) => {
    const pauses = await pausesOf(runtime);
    const named = webUrl(given.includes("://") ? given : `http://${given}`)?.host;
    const pause = pauses.find(({ host }) => host === given) ?? pauses.find(({ host }) => host === named);
    if (!pause) {
      const fix = pauses.length > 0 ? '"scrapai pauses" lists the hosts that have one.' : "No host has one.";
      throw new ConfigError({ problem: `"${given}" has no pause`, fix });
    }
    await (await runtime.store()).pauses.lift(pause.host);
    runtime.use(HOST_PACES).liftPause(pause.host);
    return pause;
  },
);
