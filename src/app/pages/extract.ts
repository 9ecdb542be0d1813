// The article and the record in one page, without a spider and without the database.
import { z } from "zod";
import type { Article } from "../../core/article.ts";
import { describeProblem } from "../../core/errors.ts";
import { MAX_PAGE_BYTES } from "../../core/limits.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { MarkedRun } from "../../extract/marked-page.ts";
import { allFailed } from "../../extract/one-page.ts";
import type { Spider } from "../../spider/spider.ts";
import { httpUrl } from "../../spider/values.ts";
import { bytes } from "../runtime/inputs.ts";
import { jsonObjectSchema } from "../runtime/item-schemas.ts";
import { attemptSchema } from "../runtime/page-schemas.ts";
import { pageRecordSchema } from "../runtime/record-schemas.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { runToEnd, spiderForPage } from "./extraction.ts";

const options = z.object({
  order: z
    .union([z.string(), z.array(z.string()).readonly()])
    .nullish()
    .describe("As EXTRACTOR_ORDER."),
  focus: z.string().nullish().describe("As EXTRACTION_FOCUS."),
  settings: z.looseObject({}).nullish().describe("Any other settings of a spider, such as CUSTOM_SELECTORS."),
  explain: z.boolean().default(false).describe("Also give `marked`."),
});

/** The metadata is open, since extractors and fields add keys of their own. */
const articleSchema = z
  .object({
    url: z.string().nullable(),
    title: z.string(),
    content: z.string().describe("Plain text, without the headline."),
    markdown: z.string(),
    author: z.string().nullable(),
    published_date: z.string().nullable().describe("ISO 8601."),
    source: z.string().describe("The extractor that won."),
    extracted_at: z.string(),
    metadata: jsonObjectSchema,
    clean_html: z.string().optional(),
  })
  .meta({ id: "Article" }) as z.ZodType as z.ZodType<Article>;

const markedRunSchema = z.object({
  fate: z.enum(["kept", "lost", "dropped", "navigation"]),
  place: z.string(),
  html: z.string(),
  chars: z.int(),
}) satisfies z.ZodType<MarkedRun>;

export const extractionSchema = z.object({
  article: articleSchema.nullable().describe("Null when no extractor gave a valid result."),
  record: pageRecordSchema.nullable().describe("The product, recipe, thread, job or event that the page is about."),
  record_error: z.string().optional().describe("Only if reading the record failed: why."),
  attempts: z.array(attemptSchema),
  marked: z
    .array(markedRunSchema)
    .optional()
    .describe("The page's text in reading order, with what became of each part."),
});

export type Extraction = z.output<typeof extractionSchema>;

function whyTooLarge(html: string | Uint8Array, { settings: { DOWNLOAD_MAXSIZE } }: Spider): Reason | undefined {
  if (DOWNLOAD_MAXSIZE === 0 || html.length <= DOWNLOAD_MAXSIZE) return undefined;
  const limit = DOWNLOAD_MAXSIZE === MAX_PAGE_BYTES ? `${MAX_PAGE_BYTES / 2 ** 20} MiB` : `${DOWNLOAD_MAXSIZE} bytes`;
  return { code: "too_large", message: `the page is over ${limit} (DOWNLOAD_MAXSIZE)` };
}

const pageInput = options.extend({
  html: z.union([z.string(), bytes]).describe("The page. Bytes are decoded as a browser would."),
  url: z.string().nullish().describe("The page's address, for absolute links and as a source of metadata."),
});

export async function extractGiven(
  runtime: Runtime,
  spider: Spider,
  { html, url: givenUrl, explain }: Pick<z.output<typeof pageInput>, "html" | "url" | "explain">,
  { signal }: Context,
): Promise<Extraction> {
  const tooLarge = whyTooLarge(html, spider);
  if (tooLarge) return allFailed(spider, tooLarge);
  const url = givenUrl || null;
  const page = typeof html === "string" ? { html, url } : { body: html, url, charset: null };
  return runToEnd(runtime, { page, explain, withCleanHtml: true }, { spider, signal });
}

/** @throws PageError if the page cannot be had */
export async function extractFetched(
  runtime: Runtime,
  spider: Spider,
  { url, explain }: { url: string; explain: boolean },
  { log, signal }: Context,
): Promise<Extraction> {
  const { withFetcher, fetchPage } = await import("../runtime/fetch-page.ts");
  return withFetcher(runtime, spider, log, async (fetcher) => {
    const { page, reply, rendering } = await fetchPage(fetcher, spider, url, { runtime, signal });
    const job = { page, rendering, explain, withCleanHtml: true };
    return runToEnd(runtime, job, { spider, signal, fetched: { fetcher, reply } });
  });
}

/** Bad HTML never throws, and nothing is fetched unless the order reaches `playwright` or `readerlm`. */
export const extractPage = useCase({ input: pageInput, output: extractionSchema }, (runtime, input, context) => {
  const spider = spiderForPage(runtime, input);
  for (const warning of spider.warnings) context.log("warning", describeProblem(warning));
  return extractGiven(runtime, spider, input, context);
});

/** Fetches the page first. @throws PageError if it cannot be had */
export const extractUrl = useCase(
  { input: options.extend({ url: httpUrl }), output: extractionSchema },
  (runtime, input, context) => extractFetched(runtime, spiderForPage(runtime, input, [input.url]), input, context),
);

/** For refusing bad options before a page is waited for. */
export const checkExtractOptions = useCase(
  { input: options, output: z.object({ warnings: z.array(z.string()) }) },
  async (runtime, input) => ({ warnings: spiderForPage(runtime, input).warnings.map(describeProblem) }),
);
