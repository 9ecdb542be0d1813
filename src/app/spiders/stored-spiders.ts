// Listing the stored spiders, switching one off and deleting one.
import { z } from "zod";
import type { StoredSpider } from "../../store/store.ts";
import { projectInput, storedSpiderInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { inOwnWorkspace, type Workspace, workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "./find-spider.ts";
import { ownFile } from "./own-file.ts";
import { shownDefinition } from "./rights.ts";
import { definitionSchema } from "./schemas.ts";

const oneSpiderInput = z.object({ spider: storedSpiderInput, project: projectInput });

const spiderRowSchema = z.object({
  name: z.string(),
  project: z.string(),
  active: z.boolean().describe("Whether crawls and health checks of all spiders include it."),
  version: z.int(),
  items: z.int().describe("How many items it has stored."),
  created_at: z.string(),
  updated_at: z.string(),
  source_url: z.string().nullable(),
});

export type SpiderRow = z.output<typeof spiderRowSchema>;

async function rowOf(spider: StoredSpider, { store }: Workspace): Promise<SpiderRow> {
  const { name, project, active, version, createdAt, updatedAt, definition } = spider;
  return {
    name,
    project,
    active,
    version,
    items: await store.countItems(spider),
    created_at: createdAt,
    updated_at: updatedAt,
    source_url: typeof definition.source_url === "string" ? definition.source_url : null,
  };
}

export const listSpiders = useCase(
  {
    input: z.object({ project: z.string().optional().describe("Only this project's. Default: every project's.") }),
    output: z.array(spiderRowSchema),
  },
  async (runtime, { project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spiders = await workspace.store.listSpiders(project);
    return Promise.all(spiders.map((spider) => rowOf(spider, workspace)));
  },
);

export const getSpider = useCase(
  {
    input: oneSpiderInput,
    output: spiderRowSchema.extend({
      file: z.string().nullable().describe("The file that it was last imported from, which may be gone."),
      definition: definitionSchema.describe(
        "The stored version. Edits to its file count from the next crawl or import.",
      ),
    }),
  },
  async (runtime, { spider: name, project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const definition = shownDefinition(spider, runtime);
    return { ...(await rowOf(spider, workspace)), file: ownFile(spider, workspace), definition };
  },
);

export const setSpiderActive = useCase(
  {
    input: oneSpiderInput.extend({ active: spiderRowSchema.shape.active }),
    output: spiderRowSchema.pick({ name: true, active: true }),
  },
  async (runtime, { spider: name, project, active }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    await workspace.store.describeSpider(spider, { active });
    return { name: spider.name, active };
  },
);

/** SQLite deletes in the thread that asks it to, and a server has other callers to answer meanwhile. */
async function deleteStored(stored: StoredSpider, { runtime, store }: Workspace): Promise<void> {
  const address = runtime.databaseAddress;
  if (!runtime.caller || address.url !== undefined) return store.deleteSpider(stored);
  const { inThread } = await import("../runtime/thread.ts");
  // An abort would end the thread while it holds the database, so a deletion that has begun goes on.
  await inThread(runtime, "deleteSpider", { input: { address, stored }, signal: new AbortController().signal });
}

/** Removes the spider with all that it stored. */
export const deleteSpider = useCase(
  {
    input: oneSpiderInput.extend({
      dryRun: z.boolean().default(false).describe("Delete nothing, and only tell what would be deleted."),
    }),
    output: spiderRowSchema.extend({ deleted: z.boolean() }),
  },
  (runtime, { spider: name, project, dryRun }) => {
    async function work(workspace: Workspace) {
      const spider = await findStoredSpider(name, workspace);
      const row = await rowOf(spider, workspace);
      if (!dryRun) await deleteStored(spider, workspace);
      return { ...row, deleted: !dryRun };
    }
    return inOwnWorkspace({ runtime, project }, work, "free_space");
  },
);
