// `health`, `repair` and `reextract` as jobs. Each can simply be run again after a restart.
import { z } from "zod";
import type { JobError } from "../../../store/jobs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findCrawledSpider, findKnownSpider } from "../../spiders/known-spider.ts";
import { checkHealth, type Reextraction, type RepairReport, reextractItems, repairSpider } from "../../upkeep/index.ts";
import { jobKind } from "../queue/kind.ts";
import { jobStarter } from "../queue/start.ts";
import { countOf, SHORT_LANE, showingPauses, spiderNameInput } from "./terms.ts";

const [health, repair, reextract] = await Promise.all([
  checkHealth.schemas(),
  repairSpider.schemas(),
  reextractItems.schemas(),
]);

type Named = { spider: string; project?: string | undefined };

async function knownSpider(runtime: Runtime, { spider, project }: Named) {
  return (await findKnownSpider(spider, await workspaceOf({ runtime, project }))).spider;
}

async function crawledSpiderName(runtime: Runtime, { spider, project }: Named): Promise<string> {
  return (await findCrawledSpider(spider, await workspaceOf({ runtime, project }))).stored.name;
}

const healthInput = health.input.pick({ project: true, limit: true, minContentLength: true, offline: true });

/** A check that finds a fault has succeeded. Its result's `ok` is the finding. */
export const healthKind = jobKind({
  name: "health",
  input: healthInput.extend({ spider: spiderNameInput }),
  result: health.output,
  lane: SHORT_LANE,
  check: async (runtime, input) => ({ spider: (await knownSpider(runtime, input)).name }),
  async run(runtime, input, attempt) {
    const { signal, log } = attempt;
    const { startUrls } = await knownSpider(runtime, input);
    const result = await showingPauses(runtime, startUrls, attempt, checkHealth(runtime, input, { signal, log }));
    // A list of jobs has no results, and must not pass such a check off as a clean one.
    attempt.setProgress({ faults: result.spiders.flatMap(({ findings }) => findings).length });
    return { result };
  },
});

function whyUnrepaired({ fields }: RepairReport): JobError | undefined {
  const broken = fields.filter(({ state }) => state === "unverified");
  if (!broken[0]) return undefined;
  const message = `${countOf(broken.length, "selector")} could not be repaired. ${broken[0].key}: ${broken[0].fault}`;
  return { code: "unrepaired", message };
}

export const repairKind = jobKind({
  name: "repair",
  input: repair.input.pick({ project: true, pages: true }).extend({
    spider: spiderNameInput,
    apply: repair.input.shape.apply.describe("Save the verified changes as the spider's next version."),
  }),
  result: repair.output.extend({ saved: z.object({ version: z.int() }).nullable() }),
  lane: SHORT_LANE,
  check: async (runtime, input) => ({ spider: await crawledSpiderName(runtime, input) }),
  async run(runtime, input, attempt) {
    const { signal, log } = attempt;
    // After an attempt that has saved its changes, another would find nothing to repair, and say so.
    let result = attempt.checkpoint as z.output<typeof repair.output> | null;
    if (!result) {
      const { startUrls } = await knownSpider(runtime, input);
      result = await showingPauses(runtime, startUrls, attempt, repairSpider(runtime, input, { signal, log }));
      await attempt.saveCheckpoint(result);
    }
    const saved = result.saved && { version: result.saved.version };
    return { result: { ...result, saved }, shortfall: whyUnrepaired(result) };
  },
});

function whyPartlyRead({ lost, needs_fetch, plugin_errors, row_faults }: Reextraction): JobError | undefined {
  const faults = [
    lost > 0 && `the kept pages no longer give ${countOf(lost, "item")}`,
    needs_fetch > 0 && `${countOf(needs_fetch, "item")} would need a browser, a model or an AJAX call`,
    plugin_errors > 0 && `a plugin failed on ${countOf(plugin_errors, "page")}`,
    row_faults.some(({ reason }) => reason !== "dropped") && "some rows gave no item",
  ].filter(Boolean);
  return faults.length > 0
    ? { code: "items_left", message: `Not every item was made anew: ${faults.join("; ")}.` }
    : undefined;
}

export const reextractKind = jobKind({
  name: "reextract",
  input: reextract.input.pick({ project: true, dryRun: true }).extend({ spider: spiderNameInput }),
  result: reextract.output,
  lane: SHORT_LANE,
  check: async (runtime, input) => ({ spider: await crawledSpiderName(runtime, input), locksSpider: !input.dryRun }),
  async run(runtime, input, attempt) {
    const { signal, log } = attempt;
    const onProgress = ({ pages }: { pages: number }) => attempt.setProgress({ pages });
    const result = await reextractItems(runtime, input, { signal, log, onProgress });
    // A dry run is asked only to tell what would be lost.
    return { result, shortfall: input.dryRun ? undefined : whyPartlyRead(result) };
  },
});

export const startHealthJob = jobStarter(healthKind);
export const startRepairJob = jobStarter(repairKind);
export const startReextractJob = jobStarter(reextractKind);
