// Looking back over a spider's versions, and returning to one.
import { z } from "zod";
import { ConfigError } from "../../core/errors.ts";
import { projectInput, storedSpiderInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "./find-spider.ts";
import { definitionChangeSchema, definitionSchema, savedVersionSchema } from "./schemas.ts";
import { changesBetween, saveVersion } from "./versions.ts";

const spiderVersionSchema = z.object({
  version: z.int(),
  created_at: z.string(),
  current: z.boolean(),
  changes: z.array(definitionChangeSchema).describe("Against the version before."),
  definition: definitionSchema,
});

export type SpiderVersion = z.output<typeof spiderVersionSchema>;

/** Oldest first. */
export const spiderVersions = useCase(
  { input: z.object({ spider: storedSpiderInput, project: projectInput }), output: z.array(spiderVersionSchema) },
  async (runtime, { spider: name, project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const versions = await workspace.store.spiderVersions(spider);
    return versions.map(({ version, createdAt, definition }, index) => ({
      version,
      created_at: createdAt,
      current: version === spider.version,
      changes: changesBetween(versions[index - 1]?.definition ?? definition, definition),
      definition,
    }));
  },
);

/** Saves an earlier definition as the newest version, so that nothing is lost and a rollback can be rolled back. */
export const rollBackSpider = useCase(
  {
    input: z.object({
      spider: storedSpiderInput,
      project: projectInput,
      version: z.int().min(1).optional().describe("The version to return to. Default: the one before the current."),
    }),
    output: savedVersionSchema.extend({
      restored: z.int().describe("The earlier version that the new one repeats."),
      changes: z.array(definitionChangeSchema),
    }),
  },
  async (runtime, { spider: name, project, version: wanted }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const restored = wanted ?? spider.version - 1;
    const versions = await workspace.store.spiderVersions(spider);
    const earlier = versions.find(({ version }) => version === restored);
    if (!earlier) {
      const lack = wanted === undefined ? "only one version" : `no version ${wanted}`;
      const fix = `"scrapai spiders history ${spider.name}" lists them.`;
      throw new ConfigError({ problem: `"${spider.name}" has ${lack}`, fix });
    }
    const changes = changesBetween(spider.definition, earlier.definition);
    return { restored, changes, ...(await saveVersion(spider, spider.definition, earlier.definition, workspace)) };
  },
);
