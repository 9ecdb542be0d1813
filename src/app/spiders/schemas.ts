// What several of the spiders' use cases take and give.
import { z } from "zod";
import type { Problem } from "../../core/errors.ts";
import { fileInput } from "../runtime/inputs.ts";

export const definitionSchema = z.record(z.string(), z.unknown()).describe("What a spider file holds.");

export const fileOrDefinitionInput = z.union([...fileInput.options, z.object({ definition: definitionSchema })], {
  error: "must be a path, or { definition } with what a spider file holds",
});

export type FileOrDefinition = z.output<typeof fileOrDefinitionInput>;

export const problemSchema = z.object({
  file: z.string().optional(),
  key: z.string().optional(),
  problem: z.string(),
  fix: z.string().optional(),
}) satisfies z.ZodType<Problem>;

/** A problem as the REST API gives it. */
export const placedProblemSchema = problemSchema
  .extend({
    file: z.string().optional().describe("What has the fault, if that is not the request itself."),
    key: z.string().optional().describe("The input, or the place in a definition, such as rules[0].allow."),
    line: z.int().optional().describe("Only for a spider that was given as text. It counts from 1."),
    column: z.int().optional(),
  })
  .meta({ id: "Problem" });

export type PlacedProblem = z.output<typeof placedProblemSchema>;

export const definitionChangeSchema = z.object({ key: z.string(), before: z.unknown(), after: z.unknown() }).meta({
  id: "DefinitionChange",
  description: "A difference between two definitions. Null stands for an absent key.",
});

export const savedVersionSchema = z.object({
  version: z.int(),
  file: z.string().nullable().describe("The spider's file, if that was changed too."),
});

export const baseVersionInput = z.int().min(0).optional();

export const savedBySchema = z
  .enum(["operator", "caller"])
  .describe("An operator's version keeps the operator's rights, and its secrets read [hidden].");
