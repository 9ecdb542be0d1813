// What an editor needs: checking a draft, saving it, and the schema that it must fit.
import { z } from "zod";
import type { Problem } from "../../../core/errors.ts";
import { spiderJsonSchema, spiderName } from "../../../spider/schema.ts";
import { NO_VERSION } from "../../../store/spider-saving.ts";
import type { StoredSpider } from "../../../store/store.ts";
import { projectInput } from "../../runtime/inputs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import type { SpiderSource } from "../find-spider.ts";
import { problemsIn } from "../given-spiders.ts";
import { shownDefinition } from "../rights.ts";
import { hasDefinitionOf, saveSource } from "../save-source.ts";
import { baseVersionInput, placedProblemSchema } from "../schemas.ts";
import { buildDraft, checkForm, draftInputs, textOf } from "./draft.ts";

const input = z.object({ spider: spiderName, project: projectInput, ...draftInputs });

const warningsSchema = z.array(placedProblemSchema).describe("What is allowed, but may not be meant.");

const TAKEN_OVER: Problem = {
  problem: "it was the operator's, and now has a caller's rights: neither its file nor its project's settings count",
  fix: 'The operator can undo this with "scrapai spiders rollback".',
};

const LEFT_FILE: Problem = {
  problem: "it no longer follows the operator's file",
  fix: 'The operator can undo this with "scrapai spiders import FILE".',
};

const TEXT_NOT_SAVED: Problem = {
  problem: "it has this definition already, and keeps the comments and the layout that it has",
  fix: "To replace those, read it again, and give its version as base_version.",
};

const commentsLeftIn = (version: number): Problem => ({
  problem: "the change could not be written into its text, so this version has no comments",
  fix: `Version ${version} still has them.`,
});

const savingSchema = z
  .object({
    changes_definition: z.boolean().describe("False if at most its comments or its layout differ."),
    takes_over: z.boolean().describe("The operator's spider would have a caller's rights."),
    leaves_file: z.boolean().describe("It follows a file of the operator's, which a new version would not."),
  })
  .describe("What saving it would do. Only for a valid draft of a stored spider.");

function effectsOfSaving(source: SpiderSource, stored: StoredSpider, runtime: Runtime): z.output<typeof savingSchema> {
  // Comparing with the hidden values would tell a caller who has guessed one.
  const differs = !hasDefinitionOf({ ...stored, definition: shownDefinition(stored, runtime) }, source);
  return { changes_definition: differs, takes_over: differs && !stored.caller, leaves_file: stored.file !== null };
}

/** A text that was only written out from the definition is not worth keeping, and sending it back is no edit. */
function withOwnText(source: SpiderSource, before: StoredSpider | undefined): SpiderSource {
  const isWrittenOut = before && !before.text && source.text === textOf(before.definition);
  return isWrittenOut ? { ...source, text: undefined } : source;
}

function* warningsOfSaving(source: SpiderSource, before: StoredSpider, saved: StoredSpider): Generator<Problem> {
  if (!before.caller && saved.caller) yield TAKEN_OVER;
  else if (before.file !== null && saved.file === null) yield LEFT_FILE;
  if (source.text && source.text !== saved.text) yield TEXT_NOT_SAVED;
  if (before.text && !saved.text) yield commentsLeftIn(before.version);
}

/** Makes no request and no change. The spider need not be stored. */
export const checkDraft = useCase(
  {
    input,
    output: z.object({
      valid: z.boolean(),
      problems: z.array(placedProblemSchema),
      warnings: warningsSchema,
      saving: savingSchema.optional(),
    }),
  },
  async (runtime, { spider: name, project, ...draft }) => {
    // These two are faults of the request, and not of the spider.
    const workspace = await workspaceOf({ runtime, project });
    checkForm(draft);
    try {
      const { source, spider } = buildDraft(name, draft, workspace);
      const stored = await workspace.store.findSpider(workspace.project, name);
      const saving = stored && effectsOfSaving(source, stored, runtime);
      return { valid: true, problems: [], warnings: spider.warnings, saving };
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
    const built = buildDraft(name, draft, workspace);
    const before = await workspace.store.findSpider(workspace.project, name);
    const source = withOwnText(built.source, before);
    const { spider: saved, change } = await saveSource(source, workspace, baseVersion);
    const warnings = [...(before ? warningsOfSaving(source, before, saved) : []), ...built.spider.warnings];
    return { name, project: saved.project, version: saved.version, change, warnings };
  },
);

export const spiderFileSchema = useCase(
  { input: z.object({}), output: z.record(z.string(), z.unknown()).describe("A JSON Schema, of draft 7.") },
  async () => spiderJsonSchema(),
);
