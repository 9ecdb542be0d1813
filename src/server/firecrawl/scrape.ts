import { scrapePage } from "../../app/index.ts";
import { jsonReply, readJsonObject } from "../http/json.ts";
import type { HttpContext, Serving } from "../parts.ts";
import { firecrawlDocument } from "./document.ts";
import { readFields, urlField, type Version } from "./fields.ts";
import { readScrapeOptions } from "./scrape-options.ts";

export async function answerScrape(http: HttpContext, version: Version, { runtime, log }: Serving): Promise<Response> {
  const { values, rest } = readFields({ url: urlField }, await readJsonObject(http));
  const { options, warnings } = readScrapeOptions(rest, version);
  const document = await scrapePage(runtime, { ...options, url: values.url }, { signal: http.req.raw.signal, log });
  // Clients match a document to their request by this URL, so it is not given in its normal spelling.
  const asAsked = { ...document, source_url: values.url };
  return jsonReply(http, {
    success: true,
    data: firecrawlDocument(asAsked, { warnings, scrapeId: http.get("requestId") }),
  });
}
