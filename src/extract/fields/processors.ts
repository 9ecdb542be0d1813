// Runs a directive's processors. They are defined in spider/processors.ts.
import type { Json } from "../../core/article.ts";
import type { Page } from "../../html/page.ts";
import type { Processor, ProcessorTools } from "../../spider/processors.ts";
import { parseDateLeniently } from "../metadata/date-text/find-date.ts";

/** `page` is the one whose links the value may hold. @throws PageError if a plugin's processor fails */
export function process(value: Json, steps: readonly Processor[], page: Pick<Page, "resolve">): Json {
  const tools: ProcessorTools = { parseDate: parseDateLeniently, resolve: (reference) => page.resolve(reference) };
  return steps.reduce((current, step) => step.run(current, tools), value);
}
