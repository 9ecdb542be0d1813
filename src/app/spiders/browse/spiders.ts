// Projects and their spiders, a page at a time, and one spider whole.
import { z } from "zod";
import { NotFoundError } from "../../../core/errors.ts";
import type { SpiderSummary } from "../../../store/overview.ts";
import { projectInput, storedSpiderInput } from "../../runtime/inputs.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findStoredSpider } from "../find-spider.ts";
import { savedBySchema } from "../schemas.ts";
import { runOutput, runSchema } from "./runs.ts";
import { contentOf, contentShape, savedBy } from "./versions.ts";

const MAX_NAME_CHARS = 255;

export const nameFilterInput = z
  .string()
  .max(MAX_NAME_CHARS)
  .optional()
  .describe("Only those with this in their name, in any letter case.");

const summaryShape = {
  name: z.string(),
  project: z.string(),
  active: z.boolean().describe("Whether crawls and health checks of all spiders include it."),
  version: z.int().describe("Give it as base_version when saving a change."),
  source_url: z.string().nullable(),
  created_at: z.string(),
  updated_at: z.string(),
  items: z.int().describe("How many items it has stored, removed ones too."),
  last_run: runSchema.nullable(),
};

const summarySchema = z.object(summaryShape).meta({ id: "SpiderSummary" });

function summaryOutput(spider: SpiderSummary): z.output<typeof summarySchema> {
  const { name, project, active, version, sourceUrl, createdAt, updatedAt, items, lastRun } = spider;
  return {
    name,
    project,
    active,
    version,
    source_url: sourceUrl,
    created_at: createdAt,
    updated_at: updatedAt,
    items,
    last_run: lastRun ? runOutput(lastRun) : null,
  };
}

export const pageOfProjects = useCase(
  {
    input: z.object(pagingInputs),
    output: pagedSchema(z.object({ name: z.string(), spiders: z.int() }).meta({ id: "Project" })),
  },
  async (runtime, { limit, cursor }) => {
    const { overview } = await runtime.store();
    const projects = await overview.projects({ afterName: positionOf(cursor, z.string()), limit: limit + 1 });
    return firstPageOf(projects, limit, ({ name }) => name);
  },
);

/** By name. */
export const pageOfSpiders = useCase(
  {
    input: z.object({
      project: projectInput,
      name: nameFilterInput,
      active: z.boolean().optional().describe("Only the active ones, or only the others."),
      ...pagingInputs,
    }),
    output: pagedSchema(summarySchema),
  },
  async (runtime, { project: given, name: nameHas, active, limit, cursor }) => {
    const { store, project } = await workspaceOf({ runtime, project: given });
    const afterName = positionOf(cursor, z.string());
    const spiders = await store.overview.spiders({ project, nameHas, active, afterName, limit: limit + 1 });
    return firstPageOf(spiders.map(summaryOutput), limit, ({ name }) => name);
  },
);

export const readSpider = useCase(
  {
    input: z.object({ spider: storedSpiderInput, project: projectInput }),
    output: z.object({ ...summaryShape, saved_by: savedBySchema, ...contentShape }).meta({ id: "Spider" }),
  },
  async (runtime, { spider: name, project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const [summary] = await workspace.store.overview.spiders({ project: spider.project, id: spider.id, limit: 1 });
    if (!summary) throw new NotFoundError({ problem: `spider "${name}" has just been deleted` });
    // The version must be that of the definition, even if another was saved since, or a save could undo that one.
    const { version } = spider;
    return { ...summaryOutput({ ...summary, version }), saved_by: savedBy(spider), ...contentOf(spider, runtime) };
  },
);
