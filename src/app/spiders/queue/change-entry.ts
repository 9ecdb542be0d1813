// The life of one queue entry: it is claimed, and then completed or failed, and may be retried or removed.
import { existsSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { z } from "zod";
import { ScrapaiError } from "../../../core/errors.ts";
import { hostOf, webUrl } from "../../../core/urls.ts";
import type { QueueEntry } from "../../../store/site-queue.ts";
import { projectInput } from "../../runtime/inputs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { useCase } from "../../runtime/use-case.ts";
import { projectPath, workspaceOf } from "../../runtime/workspace.ts";
import { queueEntrySchema } from "./entry-schema.ts";

const entryInput = z.object({ id: z.int().min(1).describe("The entry's id, which is unique across projects.") });

function noSuchEntry(id: number): never {
  throw new ScrapaiError("no_such_entry", `the queue has no entry ${id}. "scrapai queue list --all" shows the ids.`);
}

async function findEntry(runtime: Runtime, id: number): Promise<QueueEntry> {
  const { queue } = await runtime.store();
  return (await queue.find(id)) ?? noSuchEntry(id);
}

async function updateEntry(runtime: Runtime, id: number, change: (entry: QueueEntry) => Partial<QueueEntry>) {
  const { queue } = await runtime.store();
  return (await queue.update(id, change)) ?? noSuchEntry(id);
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return String(process.getuid?.());
  }
}

/** Takes the first pending entry, or gives null. No two callers get the same one. */
export const claimSite = useCase(
  { input: z.object({ project: projectInput }), output: queueEntrySchema.nullable() },
  async (runtime, input) => {
    const { store, project } = await workspaceOf({ runtime, project: input.project });
    return (await store.queue.claimNext(project, `${userName()}@${hostname()}`)) ?? null;
  },
);

function nameAfterHost(address: string): string {
  const url = webUrl(address);
  const host = url ? hostOf(url) : address;
  return host.replace(/^www\./, "").replace(/[.-]/g, "_");
}

async function checkSpiderIsWritten(runtime: Runtime, entry: QueueEntry, spider: string | undefined): Promise<void> {
  const project = entry.project_name;
  const name = spider ?? nameAfterHost(entry.website_url);
  const orForce = `or add ${runtime.optionName("force")}`;
  const store = await runtime.store();
  if (!(await store.findSpider(project, name))) {
    const fix = `Import it, name another with ${runtime.optionName("spider")}, ${orForce}.`;
    throw new ScrapaiError("spider_missing", `project "${project}" has no spider "${name}". ${fix}`);
  }
  const file = projectPath({ runtime, project }, name, "analysis", "final_spider.json");
  if (!existsSync(file))
    throw new ScrapaiError("spider_missing", `${file} is missing. Save the spider's file there, ${orForce}.`);
}

export const completeSite = useCase(
  {
    input: entryInput.extend({
      spider: z.string().optional().describe("The spider that was written for it. Default: one named after the host."),
      force: z.boolean().default(false).describe("Do not look for the spider."),
    }),
    output: queueEntrySchema,
  },
  async (runtime, { id, spider, force }) => {
    if (!force) await checkSpiderIsWritten(runtime, await findEntry(runtime, id), spider);
    return updateEntry(runtime, id, () => ({ status: "completed", completed_at: new Date().toISOString() }));
  },
);

export const failSite = useCase(
  {
    input: entryInput.extend({ message: z.string().optional().describe("What went wrong.") }),
    output: queueEntrySchema,
  },
  (runtime, { id, message }) =>
    updateEntry(runtime, id, () => ({ status: "failed", error_message: message ?? null, completed_at: null })),
);

export const retrySite = useCase({ input: entryInput, output: queueEntrySchema }, (runtime, { id }) =>
  updateEntry(runtime, id, ({ retry_count }) => ({
    status: "pending",
    retry_count: retry_count + 1,
    error_message: null,
    processing_by: null,
    locked_at: null,
    completed_at: null,
  })),
);

/** Gives the entry as it was. */
export const removeSite = useCase({ input: entryInput, output: queueEntrySchema }, async (runtime, { id }) => {
  const entry = await findEntry(runtime, id);
  const { queue } = await runtime.store();
  await queue.remove(id);
  return entry;
});
