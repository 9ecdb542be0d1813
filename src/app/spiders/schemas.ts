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

export const definitionChangeSchema = z
  .object({ key: z.string(), before: z.unknown(), after: z.unknown() })
  .describe("A difference between two definitions. Null stands for an absent key.");

export const savedVersionSchema = z.object({
  version: z.int(),
  file: z.string().nullable().describe("The spider's file, if that was changed too."),
});
