// Looking back over a spider's versions, and returning to one.
import { z } from "zod";
import { ConfigError, NotFoundError } from "../../core/errors.ts";
import { checkBaseVersion } from "../../store/spider-saving.ts";
import { projectInput, storedSpiderInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "./find-spider.ts";
import { shownDefinition } from "./rights.ts";
import { baseVersionInput, definitionChangeSchema, definitionSchema, savedVersionSchema } from "./schemas.ts";
import { changesBetween, restoreVersion } from "./versions.ts";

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
    const shown = versions.map((one) => ({ ...one, definition: shownDefinition(one, runtime) }));
    return shown.map(({ version, createdAt, definition }, index) => ({
      version,
      created_at: createdAt,
      current: version === spider.version,
      changes: changesBetween(shown[index - 1]?.definition ?? definition, definition),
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
      baseVersion: baseVersionInput.describe("Refuse, unless this is the current version."),
    }),
    output: savedVersionSchema.extend({
      restored: z.int().describe("The earlier version that the new one repeats."),
      changes: z.array(definitionChangeSchema),
    }),
  },
  async (runtime, { spider: name, project, version: wanted, baseVersion }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    if (baseVersion !== undefined) checkBaseVersion(spider.name, spider, baseVersion);
    const restored = wanted ?? spider.version - 1;
    const [earlier] = await workspace.store.overview.versions(spider, { before: restored + 1, limit: 1 });
    if (earlier?.version !== restored) {
      const fix = runtime.caller ? undefined : `"scrapai spiders history ${spider.name}" lists them.`;
      if (wanted === undefined) throw new ConfigError({ problem: `"${spider.name}" has only one version`, fix });
      throw new NotFoundError({ problem: `"${spider.name}" has no version ${wanted}`, fix });
    }
    const changes = changesBetween(shownDefinition(spider, runtime), shownDefinition(earlier, runtime));
    return { restored, changes, ...(await restoreVersion(spider, earlier, workspace)) };
  },
);
