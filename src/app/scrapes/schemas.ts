import { z } from "zod";
import { DOCUMENT_FORMATS, type DocumentContent, type DocumentWarning } from "../../extract/document/document.ts";
import { CssSelector } from "../../html/css.ts";
import { SelectorError } from "../../html/match.ts";
import { callerSettingProblems } from "../../spider/caller-settings.ts";
import { type FileSettings, settingsSchema } from "../../spider/settings.ts";
import { report } from "../../spider/values.ts";
import { SCRAPE_LIMITS } from "./limits.ts";

const { maxTimeoutMs, maxWaitMs, maxSelectors, maxSelectorChars, maxHeaderChars } = SCRAPE_LIMITS;
const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_SCREEN_PIXELS = 4096;
const MAX_SHOWN_CHARS = 200;

/** It stays text, since it goes to threads and into the database. */
const cssSelector = z.string().superRefine((source, context) => {
  const problem = `"${source.slice(0, MAX_SHOWN_CHARS)}" is not a CSS selector for elements`;
  try {
    if (!new CssSelector(source).givesElements) report(context, problem, 'Remove the "::" part.');
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    report(context, `${problem}: ${error.message}`, 'Write it like "div.story" or "#menu".');
  }
});

/** The length is checked first, so that a long list is refused before any of it is compiled. */
function fewOf<Entry extends z.ZodType>(entry: Entry) {
  const short = z
    .array(z.unknown())
    .max(maxSelectors)
    .refine((list) => JSON.stringify(list).length <= maxSelectorChars, `has over ${maxSelectorChars} characters`);
  return (short as z.ZodType as z.ZodType<z.input<Entry>[], z.input<Entry>[]>).pipe(z.array(entry)).default([]);
}

const headers = z
  .record(z.string(), z.unknown())
  .refine((given) => JSON.stringify(given).length <= maxHeaderChars, `has over ${maxHeaderChars} characters`)
  .pipe(settingsSchema.shape.DEFAULT_REQUEST_HEADERS.unwrap())
  .superRefine((given, context) => {
    for (const [name, value] of Object.entries(given)) {
      const settings = { DEFAULT_REQUEST_HEADERS: { [name]: value } } as FileSettings;
      const [refusal] = callerSettingProblems(["DEFAULT_REQUEST_HEADERS"], settings);
      if (refusal) report(context, "a caller may not send this header", "Leave it out.", [name]);
    }
  });

const screenSide = z.int().min(1).max(MAX_SCREEN_PIXELS);

export const timeoutInput = z
  .int()
  .min(1)
  .max(maxTimeoutMs)
  .default(DEFAULT_TIMEOUT_MS)
  .describe("Milliseconds for all of it, waits included.");

/** What it gives is plain data, and passes it again. */
export const scrapeOptionsSchema = z.object({
  formats: z.array(z.enum(DOCUMENT_FORMATS)).default(["markdown"]),
  attributes: fewOf(z.object({ selector: cssSelector, attribute: z.string().min(1) })).describe("Attributes to read."),
  screenshot: z
    .object({
      fullPage: z.boolean().default(false),
      viewport: z.object({ width: screenSide, height: screenSide }).optional(),
    })
    .optional(),
  onlyMainContent: z.boolean().default(true).describe("False gives the whole page, with its menus."),
  includeTags: fewOf(cssSelector).describe("CSS selectors. If there are any, the text is that of their elements."),
  excludeTags: fewOf(cssSelector).describe("CSS selectors of elements to leave out."),
  headers: headers.default({}).describe("For the URL's own host and its subdomains."),
  waitFor: z.int().min(0).max(maxWaitMs).default(0).describe("Milliseconds to wait in the browser. 0 needs none."),
  mobile: z.boolean().default(false).describe("Ask for the page as a phone would."),
  maxPdfPages: z.int().min(1).optional(),
  timeout: timeoutInput,
});

export type ScrapeOptions = z.output<typeof scrapeOptionsSchema>;
export type ScrapeOptionsInput = z.input<typeof scrapeOptionsSchema>;

export const warningSchema = z.object({ code: z.string(), message: z.string() }) as z.ZodType<DocumentWarning>;

const textOrNull = z.string().nullable();

export const documentSchema = z.object({
  source_url: z.string().describe("As it was asked for."),
  url: z.string().describe("After redirects."),
  status: z.int().describe("The site's HTTP status. Its error page is a document too."),
  content_type: textOrNull,
  rendered: z.boolean(),
  markdown: z.string().optional(),
  html: z.string().optional(),
  raw_html: z.string().optional(),
  links: z.array(z.object({ url: z.string(), text: z.string() })).optional(),
  images: z.array(z.string()).optional(),
  attributes: z
    .array(z.object({ selector: z.string(), attribute: z.string(), values: z.array(z.string()) }))
    .optional(),
  screenshot: z.string().optional().describe("A PNG, as a data: URL."),
  metadata: z.object({
    title: textOrNull.describe("The headline."),
    page_title: textOrNull,
    description: textOrNull,
    language: textOrNull,
    author: textOrNull,
    published_date: textOrNull,
    favicon: textOrNull,
    pdf_pages: z.int().nullable(),
    meta_tags: z.record(z.string(), z.array(z.string())),
  }),
  warnings: z.array(warningSchema).describe("Why the text may not be all that was wanted."),
}) satisfies z.ZodType<DocumentContent>;

export type ScrapedDocument = z.output<typeof documentSchema>;
