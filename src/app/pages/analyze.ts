import { z } from "zod";
import { PageError } from "../../core/errors.ts";
import { MAX_PAGE_BYTES } from "../../core/limits.ts";
import { withinPageTime } from "../../core/time-limit.ts";
import { decodeHtml } from "../../html/decode.ts";
import { Page } from "../../html/page.ts";
import { type Analysis, analyzePage } from "../../selectors/analysis.ts";
import { findInJson } from "../../selectors/json-paths.ts";
import { anySelector, text } from "../../spider/values.ts";
import { fileInput } from "../runtime/inputs.ts";
import { readFileInput } from "../runtime/read-input.ts";
import { useCase } from "../runtime/use-case.ts";

const suggestions = z.array(z.object({ selector: z.string(), text: z.string(), chars: z.int() }));

const input = z.object({
  file: fileInput.describe("A saved page."),
  test: anySelector.optional().describe("Count this selector's matches, and give the first few."),
  find: text.optional().describe("List the elements with this word in their class or id."),
  findText: text.optional().describe("List the tightest elements that hold this text."),
});

const output = z.object({
  title: z.string(),
  structure: z
    .object({ h1: suggestions, h2: suggestions, content: suggestions, dates: suggestions, authors: suggestions })
    .optional(),
  test: z.object({ selector: z.string(), count: z.int(), values: z.array(z.string()) }).optional(),
  find: suggestions.optional(),
  find_text: suggestions.optional(),
  find_json: z
    .array(z.object({ embedded_json: z.string().nullable(), json_path: z.string(), text: z.string() }))
    .optional(),
}) satisfies z.ZodType<Analysis>;

/** Suggests and tests selectors. */
export const analyzeSavedPage = useCase({ input, output }, async (runtime, { file, ...questions }) => {
  const { label, bytes } = readFileInput(runtime, file, MAX_PAGE_BYTES);
  try {
    return withinPageTime(() => {
      const page = new Page(decodeHtml(bytes));
      const inJson = questions.findText === undefined ? [] : findInJson(page, questions.findText);
      return { ...analyzePage(page, questions), ...(inJson.length > 0 && { find_json: inJson }) };
    });
  } catch (error) {
    throw error instanceof PageError ? new PageError(error.reason.code, `${label}: ${error.message}`) : error;
  }
});
