import { z } from "zod";
import type { ExtractorName } from "../../core/extractor-names.ts";
import { MAX_PAGE_BYTES } from "../../core/limits.ts";
import { fileInput } from "../runtime/inputs.ts";
import { readFileInput } from "../runtime/read-input.ts";
import { useCase } from "../runtime/use-case.ts";
import { PAGE_DEFAULTS } from "./defaults.ts";
import { extractPage } from "./extract.ts";

const COMPARED: ExtractorName[] = ["newspaper", "trafilatura", "learned"];

const input = z.object({
  file: fileInput.describe("A saved page."),
  contentPreview: z.int().min(0).default(PAGE_DEFAULTS.contentPreview).describe("Characters to give of each result."),
});

const success = z.object({ extractor: z.string(), title: z.string(), length: z.int(), preview: z.string() });
const failure = z.object({ extractor: z.string(), failure: z.string() });

const output = z.object({
  extractors: z.array(z.union([success, failure])),
  published_date: z.string().nullable(),
  author: z.string().nullable(),
});

export type ExtractorComparison = z.output<typeof output>;

/** Runs each of the general extractors alone. */
export const compareExtractors = useCase({ input, output }, async (runtime, { file, contentPreview }, { signal }) => {
  const { bytes: html } = readFileInput(runtime, file, MAX_PAGE_BYTES);
  const comparison: ExtractorComparison = { extractors: [], published_date: null, author: null };
  for (const extractor of COMPARED) {
    const { article, attempts } = await extractPage(runtime, { html, order: [extractor] }, { signal });
    if (!article) {
      comparison.extractors.push({ extractor, failure: attempts[0]?.message ?? "" });
      continue;
    }
    const characters = Array.from(article.content);
    const preview = characters.slice(0, contentPreview).join("");
    comparison.extractors.push({ extractor, title: article.title, length: characters.length, preview });
    comparison.published_date ??= article.published_date;
    comparison.author ??= article.author;
  }
  return comparison;
});
