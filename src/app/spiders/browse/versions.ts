import { z } from "zod";
import { NotFoundError } from "../../../core/errors.ts";
import type { VersionRecord } from "../../../store/overview.ts";
import { projectInput, storedSpiderInput } from "../../runtime/inputs.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { textOf } from "../drafts/draft.ts";
import { findStoredSpider } from "../find-spider.ts";
import { shownDefinition, type Version } from "../rights.ts";
import { definitionChangeSchema, definitionSchema, savedBySchema } from "../schemas.ts";
import { changesBetween } from "../versions.ts";

export const contentShape = {
  definition: definitionSchema,
  text: z
    .string()
    .describe("As it was written, with its comments, if that was kept. Otherwise the definition as YAML."),
};

const summaryShape = {
  version: z.int(),
  created_at: z.string(),
  current: z.boolean(),
  saved_by: savedBySchema,
  changes: z.array(definitionChangeSchema).describe("Of the definition, against the version before."),
};

export const savedBy = ({ caller }: Version): z.output<typeof savedBySchema> => (caller ? "caller" : "operator");

export function contentOf(version: Version, runtime: Runtime) {
  const definition = shownDefinition(version, runtime);
  return { definition, text: version.text ?? textOf(definition) };
}

/** `versions` are newest first. */
function summariesOf(versions: VersionRecord[], current: number, runtime: Runtime) {
  return versions.map((record, index) => ({
    version: record.version,
    created_at: record.createdAt,
    current: record.version === current,
    saved_by: savedBy(record),
    changes: changesBetween(shownDefinition(versions[index + 1] ?? record, runtime), shownDefinition(record, runtime)),
  }));
}

/** Newest first. */
export const pageOfVersions = useCase(
  {
    input: z.object({ spider: storedSpiderInput, project: projectInput, ...pagingInputs }),
    output: pagedSchema(z.object(summaryShape).meta({ id: "VersionSummary" })),
  },
  async (runtime, { spider: name, project, limit, cursor }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const before = positionOf(cursor, z.int());
    const versions = await workspace.store.overview.versions(spider, { before, limit: limit + 1 });
    return firstPageOf(summariesOf(versions, spider.version, runtime), limit, ({ version }) => version);
  },
);

export const readVersion = useCase(
  {
    input: z.object({
      spider: storedSpiderInput,
      project: projectInput,
      version: z.int().min(1).describe("Its number."),
    }),
    output: z.object({ ...summaryShape, ...contentShape }).meta({ id: "Version" }),
  },
  async (runtime, { spider: name, project, version }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const versions = await workspace.store.overview.versions(spider, { before: version + 1, limit: 2 });
    const [record] = versions;
    const [summary] = summariesOf(versions, spider.version, runtime);
    if (record?.version === version && summary) return { ...summary, ...contentOf(record, runtime) };
    throw new NotFoundError({
      problem: `"${name}" has no version ${version}`,
      fix: `Its newest is ${spider.version}.`,
    });
  },
);
