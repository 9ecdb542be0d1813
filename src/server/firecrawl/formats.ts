// Firecrawl's `formats`, each a name or an object with a `type`.
import { z } from "zod";
import type { DocumentFormat, ScrapeOptionsInput } from "../../app/index.ts";
import { NEEDS_CLOUD, NEEDS_MODEL, withoutEmpty } from "./fields.ts";

const OUR_NAME_OF = new Map<string, DocumentFormat>([
  ["markdown", "markdown"],
  ["html", "html"],
  ["rawHtml", "raw_html"],
  ["links", "links"],
  ["images", "images"],
]);
/** The last is v1's. */
const SCREENSHOTS = ["screenshot", "screenshot@fullPage"];
const SERVED = [...OUR_NAME_OF.keys(), "attributes", "screenshot"];

const REFUSALS = [
  {
    types: ["json", "extract", "summary", "question", "highlights", "query"],
    problem: NEEDS_MODEL,
    fix: 'Ask for "markdown", or for "attributes" with selectors.',
  },
  { types: ["branding", "product", "menu", "audio", "video"], problem: NEEDS_CLOUD, fix: 'Ask for "markdown".' },
  {
    types: ["changeTracking"],
    problem: "is not served, since a scrape stores nothing",
    fix: "Crawl the page with a spider, and read its changes under /api/v1.",
  },
];

const UNKNOWN = { problem: "is not a format", fix: `Use one of: ${SERVED.join(", ")}.` };
const MAX_SHOWN_CHARS = 60;
const FULL_QUALITY = 100;

function asObject(format: unknown): unknown {
  if (typeof format === "string") return { type: format };
  return typeof format === "object" && format !== null ? withoutEmpty(format) : format;
}

const formatObject = z.object({
  type: z.string(),
  selectors: z.array(z.object({ selector: z.string(), attribute: z.string() })).optional(),
  fullPage: z.boolean().optional(),
  viewport: z.object({ width: z.number(), height: z.number() }).optional(),
  quality: z.unknown().optional(),
});

type Format = z.output<typeof formatObject>;

function whyRefused({ type, selectors }: Format): { problem: string; fix: string } | undefined {
  if (type === "attributes" && !selectors)
    return { problem: "needs selectors", fix: 'Add "selectors": [{"selector": "a", "attribute": "href"}].' };
  if (SERVED.includes(type) || SCREENSHOTS.includes(type)) return undefined;
  return REFUSALS.find(({ types }) => types.includes(type)) ?? UNKNOWN;
}

const format = formatObject.superRefine((given, context) => {
  const refusal = whyRefused(given);
  if (!refusal) return;
  const message = `"${given.type.slice(0, MAX_SHOWN_CHARS)}" ${refusal.problem}`;
  context.addIssue({ code: "custom", message, params: { fix: refusal.fix } });
});

export const formatsField = z.array(z.preprocess(asObject, format)).default([{ type: "markdown" }]);

export function formatOptions(formats: Format[]): Pick<ScrapeOptionsInput, "formats" | "attributes" | "screenshot"> {
  const shot = formats.find(({ type }) => SCREENSHOTS.includes(type));
  return {
    formats: [...new Set(formats.flatMap(({ type }) => OUR_NAME_OF.get(type) ?? []))],
    attributes: formats.flatMap(({ type, selectors = [] }) => (type === "attributes" ? selectors : [])),
    screenshot: shot && { fullPage: shot.fullPage ?? shot.type !== "screenshot", viewport: shot.viewport },
  };
}

export const formatWarnings = (formats: Format[]) =>
  formats.some(({ quality }) => quality !== undefined && quality !== FULL_QUALITY)
    ? ["quality was ignored: a screenshot is a PNG."]
    : [];
