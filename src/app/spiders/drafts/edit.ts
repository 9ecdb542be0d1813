// What an editor needs: checking a draft, saving it, and the schema that it must fit.
import { z } from "zod";
import type { Problem } from "../../../core/errors.ts";
import { spiderJsonSchema, spiderName } from "../../../spider/schema.ts";
import { NO_VERSION } from "../../../store/spider-saving.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { useCase } from "../../runtime/use-case.ts";
import { projectOf, workspaceOf } from "../../runtime/workspace.ts";
import { problemsIn } from "../given-spiders.ts";
import { saveSource } from "../save-source.ts";
import { baseVersionInput, placedProblemSchema } from "../schemas.ts";
import { buildDraft, checkForm, draftInputs } from "./draft.ts";

const input = z.object({ spider: spiderName, project: projectInput, ...draftInputs });

const warningsSchema = z.array(placedProblemSchema).describe("What is allowed, but may not be meant.");

const TAKEN_OVER: Problem = {
  problem: "it was the operator's, and now has a caller's rights: neither its file nor its project's settings count",
  fix: 'The operator can undo this with "scrapai spiders rollback".',
};

/** Makes no request and no change. The spider need not be stored. */
export const checkDraft = useCase(
  {
    input,
    output: z.object({ valid: z.boolean(), problems: z.array(placedProblemSchema), warnings: warningsSchema }),
  },
  async (runtime, { spider: name, project, ...draft }) => {
    // These two are faults of the request, and not of the spider.
    const where = { runtime, project: projectOf({ runtime, project }) };
    checkForm(draft);
    try {
      return { valid: true, problems: [], warnings: buildDraft(name, draft, where).spider.warnings };
    } catch (error) {
      return { valid: false, problems: problemsIn(error), warnings: [] };
    }
  },
);

/** @throws ConfigError if it is faulty, or ScrapaiError `conflict` */
export const saveDraft = useCase(
  {
    input: input.extend({
      baseVersion: baseVersionInput.describe("The version that was edited. Absent: the spider must be new."),
    }),
    output: z.object({
      name: z.string(),
      project: z.string(),
      version: z.int(),
      change: z.enum(["created", "updated", "unchanged"]),
      warnings: warningsSchema,
    }),
  },
  async (runtime, { spider: name, project, baseVersion = NO_VERSION, ...draft }) => {
    const workspace = await workspaceOf({ runtime, project });
    const { source, spider } = buildDraft(name, draft, workspace);
    const before = await workspace.store.findSpider(workspace.project, name);
    const { spider: saved, change } = await saveSource(source, workspace, baseVersion);
    const isTakenOver = before !== undefined && !before.caller && Boolean(saved.caller);
    const warnings = isTakenOver ? [TAKEN_OVER, ...spider.warnings] : spider.warnings;
    return { name, project: saved.project, version: saved.version, change, warnings };
  },
);

export const spiderFileSchema = useCase(
  { input: z.object({}), output: z.record(z.string(), z.unknown()).describe("A JSON Schema, of draft 7.") },
  async () => spiderJsonSchema(),
);
