import { z } from "zod";
import { checkModel } from "../runtime/check-model.ts";
import { projectInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../runtime/workspace.ts";
import { buildInProject } from "./build.ts";
import { findSpiderSource } from "./find-spider.ts";
import { DEFINITION_LABEL, isDefinition, problemsIn, sourceOfDefinition, withFoldersOpened } from "./given-spiders.ts";
import { type FileOrDefinition, fileOrDefinitionInput, problemSchema } from "./schemas.ts";

const spiderCheckSchema = z.object({
  spider: z.string().describe("The name or path that was checked."),
  problems: z.array(problemSchema).describe("Empty for a valid spider."),
  warnings: z.array(problemSchema),
});

export type SpiderCheck = z.output<typeof spiderCheckSchema>;

function labelOf(given: FileOrDefinition): string {
  if (typeof given === "string") return given;
  if (!isDefinition(given)) return given.label;
  return typeof given.definition.name === "string" ? given.definition.name : DEFINITION_LABEL;
}

async function check(given: FileOrDefinition, workspace: Workspace): Promise<SpiderCheck> {
  const spider = labelOf(given);
  try {
    const source = isDefinition(given)
      ? sourceOfDefinition(given.definition)
      : await findSpiderSource(given, workspace);
    const built = buildInProject(source, workspace);
    // A stored spider is judged as strictly as a file, which must give all that `project.json` asks for.
    if (built.uncovered.length > 0) return { spider, problems: built.uncovered, warnings: [] };
    return { spider, problems: [], warnings: checkModel(built, source.label).warnings };
  } catch (error) {
    return { spider, problems: problemsIn(error), warnings: [] };
  }
}

async function storedNames({ store, project }: Workspace): Promise<string[]> {
  const spiders = await store.listSpiders(project);
  return spiders.map(({ name }) => name);
}

/** Makes no request and no change. */
export const checkSpiders = useCase(
  {
    input: z.object({
      spiders: z
        .array(fileOrDefinitionInput)
        .default([])
        .describe("Stored names, files, folders or definitions. Default: all that the project has stored."),
      project: projectInput,
    }),
    output: z.array(spiderCheckSchema),
  },
  async (runtime, { spiders, project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const wanted = spiders.length > 0 ? withFoldersOpened(runtime, spiders) : await storedNames(workspace);
    const checks: SpiderCheck[] = [];
    for (const given of wanted) checks.push(await check(given, workspace));
    return checks;
  },
);
