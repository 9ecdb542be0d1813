import { z } from "zod";
import { type FieldExample, type SpiderBrief, scoutFor } from "../../../authoring/brief.ts";
import type { SampleFindings, SiteReader } from "../../../authoring/sample/site-reader.ts";
import type { WrittenSpider } from "../../../authoring/write-spider.ts";
import { ConfigError, PageError, ScrapaiError } from "../../../core/errors.ts";
import { adviceFor } from "../../../crawl/advice.ts";
import type { Prober } from "../../../crawl/prober.ts";
import { COLUMN_TYPES } from "../../../selectors/rows/columns/column-types.ts";
import { spiderName } from "../../../spider/schema.ts";
import type { Spider } from "../../../spider/spider.ts";
import { httpUrl } from "../../../spider/values.ts";
import { itemValuesSchema, jsonObjectSchema } from "../../runtime/item-schemas.ts";
import { lostPagesSchema } from "../../runtime/page-schemas.ts";
import { withProber } from "../../runtime/probing.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { inThread } from "../../runtime/thread.ts";
import { type Context, useCase } from "../../runtime/use-case.ts";
import { nameAfterHost } from "./destination.ts";
import { MIN_SAMPLE_REQUESTS, SAMPLE_REQUESTS, type SampleProgress } from "./terms.ts";

/** The inputs that one site and a list of sites share. */
export const sampleInputs = {
  requests: z.int().min(MIN_SAMPLE_REQUESTS).default(SAMPLE_REQUESTS).describe("How many to spend on a site's sample."),
  settings: z.record(z.string(), z.unknown()).default({}).describe("Settings for both the sample and the spider."),
};

const input = z.object({
  url: httpUrl.describe("The site, a folder of it, or a page that shows the examples."),
  name: spiderName.optional().describe("The spider's name. Default: after the host."),
  format: z.enum(["yaml", "json"]).default("yaml").describe("The text's format. Only YAML has comments."),
  rows: z
    .boolean()
    .default(false)
    .describe("Make an item of each row of the page's table or list, and of its next pages."),
  example: z.array(z.string()).default([]).describe('Fields to learn from values that a page shows, like "price=£40".'),
  exampleUrl: z.array(httpUrl).default([]).describe("The pages that show the examples, if the URL does not."),
  ...sampleInputs,
});

const foundRows = z.object({
  count: z.number().describe("How many items the pages that were read give."),
  pages: z.number().describe("How many pages were read."),
  columns: z.array(z.object({ name: z.string(), type: z.enum(COLUMN_TYPES), filled: z.number() })),
  key: z.array(z.string()).describe("The columns that identify a row. Empty: all of them."),
  first: z.array(jsonObjectSchema).describe("The first few rows, with a value for each column."),
  other_lists: z.array(z.object({ selector: z.string(), rows: z.number(), first: z.string() })),
});

const plannedLinks = z.object({
  outcome: z.enum(["stored", "followed", "skipped"]),
  description: z.string().describe("What kind of pages they are."),
  count: z.int(),
  examples: z.array(z.string()),
});

const output = z.object({
  name: z.string(),
  text: z.string().describe("What the spider's file is to hold."),
  requests: z.number().describe("How many the sample took."),
  choices: z.array(z.object({ choice: z.string(), confidence: z.number(), basis: z.string() })),
  preview: z.array(itemValuesSchema).describe("The first few items that the spider makes of the sample."),
  fields: z.array(z.string()).describe("The fields that the spider adds to an article."),
  lost_much: lostPagesSchema.describe("The sampled pages of which the spider leaves much out."),
  warnings: z.array(z.string()),
  links: z
    .array(plannedLinks)
    .optional()
    .describe("What the spider does with the addresses that the sample met. Not with `rows`."),
  rows: foundRows.optional().describe("Only with `rows`."),
}) satisfies z.ZodType<WrittenSpider>;

const FIELD_AND_VALUE = /^\s*([A-Za-z_]\w*)\s*=\s*(\S.*?)\s*$/s;

function parseExample(text: string, isOfRow: boolean, { optionName }: Runtime): FieldExample {
  const [, field, value] = FIELD_AND_VALUE.exec(text) ?? [];
  if (!field || !value || field === "__proto__")
    throw new ConfigError({
      key: optionName("example"),
      problem: `"${text}" is not a field and its value`,
      fix: "Write it like 'price=£40'.",
    });
  return { field: field === "date" && !isOfRow ? "published_date" : field, value };
}

function briefOf(runtime: Runtime, asked: z.output<typeof input>): SpiderBrief {
  const { optionName } = runtime;
  if (asked.rows && asked.exampleUrl.length > 0)
    throw new ConfigError({
      key: optionName("exampleUrl"),
      problem: `with ${optionName("rows")}, the examples are taken from the listing itself`,
      fix: "Leave it out.",
    });
  return {
    url: asked.url,
    name: asked.name ?? nameAfterHost(asked.url),
    format: asked.format,
    rows: asked.rows,
    requests: asked.requests,
    examples: asked.example.map((text) => parseExample(text, asked.rows, runtime)),
    exampleUrls: asked.exampleUrl,
    settings: asked.settings,
    optionNames: {
      example: optionName("example"),
      exampleUrl: optionName("exampleUrl"),
      requests: optionName("requests"),
      rows: optionName("rows"),
    },
  };
}

function siteReaderOn(prober: Prober, onRequest: (page: string, findings: SampleFindings) => void): SiteReader {
  let findings: SampleFindings = { addresses: 0, contentPages: 0 };
  return {
    read: (url, kind) => prober.read(url, kind).finally(() => onRequest(url, findings)),
    render: (reply) => prober.render(reply),
    requestCount: async () => prober.requests,
    async noteFindings(latest) {
      findings = latest;
    },
  };
}

function firstPageFailed(error: PageError, url: string, scout: Spider, { optionName }: Runtime): ScrapaiError {
  // To a caller, the message itself says who can open the host.
  if (error.code === "private_address" && scout.caller)
    return new ScrapaiError(error.code, `${url}: ${error.message}.`);
  const isRedirectedAway = error.code === "off_site";
  const advice = isRedirectedAway ? "Give that address instead." : adviceFor(error.reason, url, scout, optionName);
  return new ScrapaiError(error.code, `${url}: ${error.message}. ${advice ?? ""}`);
}

/** Gives the text of a spider for a site. It writes no file, and stores nothing but a pause that the host asks for. */
export const writeSpider = useCase({ input, output }, async (runtime, asked, context: Context<SampleProgress>) => {
  const { signal, log, onProgress } = context;
  const { url, requests } = asked;
  const brief = briefOf(runtime, asked);
  const { plugins, root, caller } = runtime;
  const scout = scoutFor(brief, { file: runtime.optionName("settings"), plugins, root, caller });
  if (!asked.rows) log("info", `Sampling ${new URL(url).host} with up to ${requests} requests.`);
  try {
    return await withProber(runtime, scout, context, (prober) => {
      const services = siteReaderOn(prober, (page, findings) =>
        onProgress({ url, spent: prober.requests, total: requests, page, ...findings }),
      );
      return inThread(runtime, "writeSpiderFor", { input: { brief, spider: scout }, services, signal });
    });
  } catch (error) {
    throw error instanceof PageError ? firstPageFailed(error, url, scout, runtime) : error;
  }
});
