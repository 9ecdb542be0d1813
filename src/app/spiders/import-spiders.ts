import { z } from "zod";
import { ConfigError, type Problem } from "../../core/errors.ts";
import type { Spider } from "../../spider/spider.ts";
import { projectInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { type InProject, workspaceOf } from "../runtime/workspace.ts";
import { buildInProject } from "./build.ts";
import type { SpiderSource } from "./find-spider.ts";
import { problemsIn, readGivenSpider, withFoldersOpened } from "./given-spiders.ts";
import { nameOf, saveSource } from "./save-source.ts";
import { fileOrDefinitionInput, problemSchema } from "./schemas.ts";

const importOptions = {
  project: projectInput,
  skipValidation: z.boolean().default(false).describe("Store it unchecked. A crawl still checks it."),
};

const importReportSchema = z.object({
  name: z.string(),
  project: z.string(),
  version: z.int(),
  change: z.enum(["created", "updated", "unchanged"]),
  contents: z
    .object({ allowed_domains: z.array(z.string()), start_urls: z.int(), rules: z.int(), callbacks: z.int() })
    .optional()
    .describe("Absent when the spider was not checked."),
  warnings: z.array(problemSchema),
});

export type ImportReport = z.output<typeof importReportSchema>;

function contentsOf({ scope, startUrls, rules, callbacks }: Spider): ImportReport["contents"] {
  const writtenRules = rules.filter(({ index }) => index !== null);
  return {
    allowed_domains: [...scope.domains],
    start_urls: startUrls.length,
    rules: writtenRules.length,
    callbacks: Object.keys(callbacks).length,
  };
}

interface ImportTerms {
  skipValidation: boolean;
  baseVersion?: number | undefined;
}

async function importSource(source: SpiderSource, where: InProject, terms: ImportTerms): Promise<ImportReport> {
  const mayStayUnchecked = terms.skipValidation && !where.runtime.caller;
  const built = mayStayUnchecked ? undefined : buildInProject(source, where);
  const { spider, change } = await saveSource(source, await workspaceOf(where), terms.baseVersion);
  const { name, project, version } = spider;
  return { name, project, version, change, contents: built && contentsOf(built), warnings: built?.warnings ?? [] };
}

/** Stores a spider, or replaces the one of that name and keeps its items. @throws ConfigError if it is faulty */
export const importSpider = useCase(
  {
    input: z.object({
      spider: fileOrDefinitionInput.describe("A spider file, or a definition."),
      baseVersion: z
        .int()
        .min(0)
        .optional()
        .describe("The version that was edited, or 0 for a new spider. Saving over any other is refused."),
      ...importOptions,
    }),
    output: importReportSchema,
  },
  (runtime, { spider, project, ...terms }) =>
    importSource(readGivenSpider(runtime, spider), { runtime, project }, terms),
);

/** Of two spiders with one name, the second would silently replace the first. */
function claimName(source: SpiderSource, labelsByName: Map<string, string>): void {
  const name = nameOf(source);
  const earlier = labelsByName.get(name);
  if (earlier !== undefined) {
    const problem = `${earlier} is named "${name}" too`;
    throw new ConfigError({ file: source.label, key: "name", problem, fix: "Rename one." });
  }
  labelsByName.set(name, source.label);
}

/** A faulty spider is reported among the problems, and does not keep the others out. */
export const importSpiders = useCase(
  {
    input: z.object({
      spiders: z.array(fileOrDefinitionInput).describe("Spider files, folders of them, or definitions."),
      ...importOptions,
    }),
    output: z.object({ imported: z.array(importReportSchema), problems: z.array(problemSchema) }),
  },
  async (runtime, { spiders, project, skipValidation }) => {
    const imported: ImportReport[] = [];
    const problems: Problem[] = [];
    const labelsByName = new Map<string, string>();
    for (const given of withFoldersOpened(runtime, spiders)) {
      try {
        const source = readGivenSpider(runtime, given);
        claimName(source, labelsByName);
        imported.push(await importSource(source, { runtime, project }, { skipValidation }));
      } catch (error) {
        problems.push(...problemsIn(error));
      }
    }
    return { imported, problems };
  },
);
