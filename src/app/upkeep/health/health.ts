import { z } from "zod";
import { nowInIso } from "../../../core/clock.ts";
import { ScrapaiError } from "../../../core/errors.ts";
import type { Log } from "../../../core/log.ts";
import { pageSourceOf, spiderForCheck } from "../../../drift/health/page-source.ts";
import { recordsOf } from "../../../drift/health/records.ts";
import { type SpiderHealth, summarizeFailure } from "../../../drift/health/summary.ts";
import { type FileInput, projectInput, spiderInput } from "../../runtime/inputs.ts";
import { withProber } from "../../runtime/probing.ts";
import { hideServerPaths } from "../../runtime/server-paths.ts";
import { inThread, throwIfInterrupted } from "../../runtime/thread.ts";
import { type Context, useCase } from "../../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { faultForCallers } from "../../spiders/build.ts";
import { findSpiderSource } from "../../spiders/find-spider.ts";
import { activeSpiders, findKnownSpider } from "../../spiders/known-spider.ts";
import { HEALTH_DEFAULTS } from "../terms.ts";
import { keepVerdict, storedVersionOf } from "./last-check.ts";
import { spiderHealthOutput } from "./output.ts";

const input = z.object({
  spider: spiderInput.optional().describe("A stored name, a file's name in spiders/, or a path. Default: all active."),
  project: projectInput,
  limit: z.int().min(1).default(HEALTH_DEFAULTS.limit).describe("How many fresh items, and stored pages, to fetch."),
  minContentLength: z
    .int()
    .min(0)
    .default(HEALTH_DEFAULTS.minContentLength)
    .describe("The shortest content that passes, in characters."),
  offline: z.boolean().default(false).describe("Judge by the records alone, with no request."),
});

const output = z.object({
  ok: z.boolean().describe("Whether every spider is healthy."),
  spiders: z.array(spiderHealthOutput),
});

export type HealthReport = z.output<typeof output>;

async function spidersToCheck(named: FileInput | undefined, workspace: Workspace): Promise<FileInput[]> {
  if (named === undefined) return (await activeSpiders(workspace)).map(({ name }) => name);
  // A misspelt name is the user's fault and not a spider's, so it fails the whole call.
  await findSpiderSource(named, workspace);
  return [named];
}

async function checkSpider(
  reference: FileInput,
  workspace: Workspace,
  { limit, minContentLength, offline }: z.output<typeof input>,
  context: Context<SpiderHealth>,
): Promise<SpiderHealth> {
  const { runtime, store } = workspace;
  const { signal } = context;
  const { spider, stored } = await findKnownSpider(reference, workspace);
  const records = recordsOf(store, stored);
  if (offline) return inThread(runtime, "checkRecords", { input: { spider }, services: records, signal });
  return withProber(runtime, spiderForCheck(spider), context, (prober) => {
    const services = { pages: pageSourceOf(prober), records };
    return inThread(runtime, "checkSite", { input: { spider, limit, minContentLength }, services, signal });
  });
}

/** The check's own result must not be lost to a database that cannot be written. */
async function tellWebhooks(health: SpiderHealth, { store, project }: Workspace, log: Log): Promise<void> {
  const { spider, diagnosis, findings, advice } = health;
  const data = { spider, diagnosis, findings: findings.map((finding) => ({ ...finding })), advice };
  try {
    const stored = await store.findSpider(project, spider);
    if (stored) await store.webhooks.announce(stored, { type: "health.failed", at: nowInIso(), data });
  } catch (error) {
    if (!(error instanceof ScrapaiError)) throw error;
    log("warning", `The webhooks of ${spider} will not hear of this check: ${error.message}`);
  }
}

/**
 * Checks one spider, or each active one, and reports each as progress. It stores nothing but its verdict, a host's
 * pause, and a failure for the webhooks that want it.
 */
export const checkHealth = useCase({ input, output }, async (runtime, asked, context: Context<SpiderHealth>) => {
  const workspace = await workspaceOf({ runtime, project: asked.project });
  const spiders: SpiderHealth[] = [];
  for (const reference of await spidersToCheck(asked.spider, workspace)) {
    const checked = await storedVersionOf(reference, workspace);
    const { health, forCallers } = await checkSpider(reference, workspace, asked, context).then(
      (health) => ({ health, forCallers: health }),
      (error) => {
        throwIfInterrupted(context.signal);
        // A spider that cannot even start fails alone.
        if (!(error instanceof ScrapaiError)) throw error;
        hideServerPaths(error, runtime);
        const label = typeof reference === "string" ? reference : reference.label;
        const forCallers = summarizeFailure(checked?.name ?? label, faultForCallers(error, workspace));
        return { health: summarizeFailure(label, error), forCallers };
      },
    );
    if (checked) await keepVerdict({ checked, health: forCallers, isOffline: asked.offline }, workspace, context.log);
    if (health.diagnosis !== "healthy") await tellWebhooks(forCallers, workspace, context.log);
    spiders.push(health);
    context.onProgress(health);
  }
  return { ok: spiders.every(({ diagnosis }) => diagnosis === "healthy"), spiders };
});
