import type { z } from "zod";
import { ConfigError } from "../../core/errors.ts";
import { problemsOf } from "../../spider/problems.ts";

/** Checks a value that came from a flag or an option, as a spider file's values are checked. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, key?: string): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw new ConfigError(problemsOf(result.error).map((problem) => ({ ...problem, key: key ?? problem.key })));
}
