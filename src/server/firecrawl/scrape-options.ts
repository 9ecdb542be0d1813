// Firecrawl's scrape options, of v2 and v1, in our terms. Each version also takes the other's keys, which clients mix.
import { z } from "zod";
import { SCRAPE_LIMITS, type ScrapeOptionsInput } from "../../app/index.ts";
import {
  COMMON_FIELDS,
  type Fields,
  ignored,
  locationWarnings,
  NEEDS_CLOUD,
  NEEDS_MODEL,
  readFields,
  refused,
  unknownKeyWarnings,
  type Version,
} from "./fields.ts";
import { formatOptions, formatsField, formatWarnings } from "./formats.ts";

const DEFAULT_TIMEOUT_MS = { v1: 30_000, v2: 60_000 };
const MIN_TIMEOUT_MS = 1000;
const DISGUISING_PROXIES: unknown[] = ["stealth", "enhanced"];

/** Forms leave an empty line for a selector that was not filled in. */
const selectors = z
  .array(z.string())
  .transform((list) => list.filter((selector) => selector.trim() !== ""))
  .optional();

/** n8n sends its form's one header as `{ key, value }`. */
function asHeaders(given: Fields): Fields {
  const { key, value = "", ...others } = given;
  if (typeof key !== "string" || Object.keys(others).length > 0) return given;
  return key === "" ? {} : { [key]: value };
}

const parser = z.union([z.string(), z.looseObject({ type: z.string(), maxPages: z.int().min(1).nullish() })]);
const needsModel = refused(NEEDS_MODEL, 'Leave it out, and ask for "markdown".');

const SCRAPE_FIELDS = {
  ...COMMON_FIELDS,
  formats: formatsField,
  onlyMainContent: z.boolean().optional(),
  includeTags: selectors,
  excludeTags: selectors,
  headers: z.record(z.string(), z.unknown()).transform(asHeaders).optional(),
  waitFor: z.int().min(0).optional(),
  mobile: z.boolean().optional(),
  timeout: z.int().min(MIN_TIMEOUT_MS).max(SCRAPE_LIMITS.maxTimeoutMs).optional(),
  parsers: z.array(parser).default([]),
  parsePDF: z.boolean().optional(),
  removeBase64Images: z.boolean().optional(),
  location: ignored,
  minAge: ignored,
  // Every page is fetched afresh, which any `maxAge` allows.
  maxAge: ignored,
  storeInCache: ignored,
  // Python sends true by itself. Certificates are still verified.
  skipTlsVerification: ignored,
  blockAds: ignored,
  fastMode: ignored,
  changeTrackingOptions: ignored,
  proxy: refused("is not offered, since this server does not get past bot checks", 'Use "basic".', (value) =>
    DISGUISING_PROXIES.includes(value),
  ),
  actions: refused("are not served", "Use waitFor, or a spider with PLAYWRIGHT_CLICK or INFINITE_SCROLL."),
  extract: needsModel,
  jsonOptions: needsModel,
  agent: needsModel,
  onlyCleanContent: needsModel,
  checkPromptInjection: needsModel,
  redactPII: needsModel,
  profile: refused(NEEDS_CLOUD, 'Send a "Cookie" in headers.'),
  lockdown: refused(NEEDS_CLOUD, "Leave it out. This server has no cache to answer from."),
};

type Values = z.output<z.ZodObject<typeof SCRAPE_FIELDS>>;
type Parser = z.output<typeof parser>;

const PDF_KEYS = ["type", "maxPages"];
const TEXT_MODES: unknown[] = ["fast", "auto"];

function asksBeyondText(given: Parser): boolean {
  if (typeof given === "string") return given !== "pdf";
  const isServed = ([key, value]: [string, unknown]) => !value || PDF_KEYS.includes(key) || TEXT_MODES.includes(value);
  return given.type !== "pdf" || !Object.entries(given).every(isServed);
}

function unmetWishes({ parsers, parsePDF, removeBase64Images, minAge }: Values): string[] {
  return [
    parsers.some(asksBeyondText) && "Of parsers, only pdf and its maxPages were used: there is no OCR or layout.",
    parsePDF === false && "parsePDF was ignored: a PDF always gives its text.",
    removeBase64Images === false && "removeBase64Images was ignored: only rawHtml keeps such images.",
    Boolean(minAge) && "minAge was ignored: every page is fetched afresh.",
  ].filter((sentence) => sentence !== false);
}

/**
 * `fields` are the body without the route's own keys, or its `scrapeOptions` with the prefix `scrapeOptions.`. The
 * warnings are sentences for the reply. Selectors and headers are checked by the use case.
 * @throws ConfigError that names each field which is bad or not served
 */
export function readScrapeOptions(
  fields: Fields,
  version: Version,
  prefix = "",
): { options: ScrapeOptionsInput; warnings: string[] } {
  const { values, rest } = readFields(SCRAPE_FIELDS, fields, prefix);
  const { formats, onlyMainContent, includeTags, excludeTags, headers, waitFor, mobile, timeout } = values;
  const [maxPdfPages] = values.parsers.flatMap((given) => (typeof given === "object" && given.maxPages) || []);
  return {
    options: {
      ...formatOptions(formats),
      ...{ onlyMainContent, includeTags, excludeTags, headers, waitFor, mobile, maxPdfPages },
      timeout: timeout ?? Math.min(DEFAULT_TIMEOUT_MS[version] + (waitFor ?? 0), SCRAPE_LIMITS.maxTimeoutMs),
    },
    warnings: [
      ...unknownKeyWarnings(rest, prefix),
      ...locationWarnings(values.location),
      ...formatWarnings(formats),
      ...unmetWishes(values),
    ],
  };
}
