// The inputs that `crawlSpider`, `crawlAll` and `submitCrawl` share.
import { z } from "zod";
import { httpUrl } from "../../spider/values.ts";
import { fileInput } from "../runtime/inputs.ts";

export const spiderOrDefinitionInput = z
  .union([fileInput, z.looseObject({})], "must be a name, a path or a definition")
  .describe("A stored spider's name, a file's name in spiders/, a path, or a definition with a name.");

const asList = (urls: string | readonly string[]) => (typeof urls === "string" ? [urls] : urls);

export const planInputs = {
  url: z.preprocess(asList, z.array(httpUrl)).optional().describe("Start here, instead of the spider's start URLs."),
  limit: z.int().min(0).optional().describe("Stop after exactly this many items."),
  timeout: z.number().min(0).optional().describe("Stop after this many seconds. The next crawl resumes."),
  settings: z.looseObject({}).optional().describe("Settings that win over the spider's, for this crawl alone."),
  resetDeltafetch: z
    .boolean()
    .default(false)
    .describe("Forget which links gave items, and what earlier crawls left waiting."),
  since: z.string().optional().describe('Leave out what a feed, a sitemap or its URL dates earlier: "2d", or a date.'),
  refresh: z.boolean().default(false).describe("Also fetch every stored item's page again."),
};
