import { z } from "zod";
import { mapSite, SCRAPE_LIMITS } from "../../app/index.ts";
import { jsonReply, readJsonObject } from "../http/json.ts";
import type { HttpContext, Serving } from "../parts.ts";
import {
  asWarning,
  COMMON_FIELDS,
  ignored,
  locationWarnings,
  readFields,
  unknownKeyWarnings,
  urlField,
  type Version,
} from "./fields.ts";

const MAP_FIELDS = {
  ...COMMON_FIELDS,
  url: urlField,
  search: z.string().optional(),
  sitemap: z.enum(["include", "skip", "only"]).optional(),
  // These two are v1's, and n8n sends them to v2 as well.
  ignoreSitemap: z.boolean().optional(),
  sitemapOnly: z.boolean().optional(),
  includeSubdomains: z.boolean().optional(),
  ignoreQueryParameters: z.boolean().default(true),
  filterByPath: z.boolean().default(true),
  limit: z.number().optional(),
  timeout: z.number().optional(),
  location: ignored,
  ignoreCache: ignored,
  useIndex: ignored,
};

function sitemapOf({ sitemap, ignoreSitemap, sitemapOnly }: z.output<z.ZodObject<typeof MAP_FIELDS>>) {
  if (sitemap) return sitemap;
  if (sitemapOnly) return "only";
  return ignoreSitemap ? "skip" : "include";
}

export async function answerMap(http: HttpContext, version: Version, { runtime, log }: Serving): Promise<Response> {
  const { values, rest } = readFields(MAP_FIELDS, await readJsonObject(http));
  const { url, search, includeSubdomains, ignoreQueryParameters, limit } = values;
  // Firecrawl sets no upper limit on a map's timeout.
  const timeout = values.timeout && Math.min(values.timeout, SCRAPE_LIMITS.maxTimeoutMs);
  const bounds = { includeSubdomains, ignoreQueryParameters, wholeSite: !values.filterByPath };
  const input = { url, search, sitemap: sitemapOf(values), limit, timeout, ...bounds };
  const { links, warnings } = await mapSite(runtime, input, { signal: http.req.raw.signal, log });
  return jsonReply(http, {
    success: true,
    links: version === "v1" ? links.map((link) => link.url) : links,
    ...asWarning([
      ...warnings.map(({ message }) => message),
      ...unknownKeyWarnings(rest),
      ...locationWarnings(values.location),
    ]),
  });
}
