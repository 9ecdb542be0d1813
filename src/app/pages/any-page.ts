// Extraction of a page that is named or given, with the settings of a stored spider if one is named.
import { z } from "zod";
import { ConfigError, type Problem } from "../../core/errors.ts";
import type { Spider } from "../../spider/spider.ts";
import { httpUrl } from "../../spider/values.ts";
import { checkModel } from "../runtime/check-model.ts";
import { projectInput, storedSpiderInput } from "../runtime/inputs.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { buildInProject } from "../spiders/build.ts";
import { findStoredSpider, storedSource } from "../spiders/find-spider.ts";
import { placedProblemSchema } from "../spiders/schemas.ts";
import { type Extraction, extractFetched, extractGiven, extractionSchema } from "./extract.ts";
import { spiderForPage } from "./extraction.ts";

const input = z.object({
  url: httpUrl.optional().describe("The page to fetch. With html, only its address, for absolute links."),
  html: z.string().optional().describe("The page itself."),
  spider: storedSpiderInput.optional().describe("A spider's name, to use its settings."),
  project: projectInput,
  settings: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("As in a spider, such as EXTRACTOR_ORDER or CUSTOM_SELECTORS. They win over the spider's."),
  explain: z.boolean().default(false).describe("Also give `marked`."),
});

const output = extractionSchema.extend({ warnings: z.array(placedProblemSchema) }).meta({ id: "Extraction" });

const CALLBACKS_UNUSED: Problem = {
  key: "callbacks",
  problem: "they are not applied to a single page, which gives only its article and its record",
  fix: "Preview the spider, or crawl the URL with it.",
};

const PROJECT_SETTINGS_UNUSED: Problem = {
  file: "project.json",
  problem: "its settings are the operator's, and are not applied to a caller's page as they are in a crawl",
  fix: 'Give those that you need in "settings".',
};

const hasProjectSettings = ({ recipe: [, { defaults = {} }] }: Spider) => Object.keys(defaults).length > 0;

async function spiderFor(runtime: Runtime, asked: z.output<typeof input>): Promise<Spider> {
  const { url, spider: name, project, settings } = asked;
  const startUrls = url === undefined ? [] : [url];
  if (name === undefined) return spiderForPage(runtime, { settings }, startUrls);
  const workspace = await workspaceOf({ runtime, project });
  const source = storedSource(await findStoredSpider(name, workspace));
  const spider = checkModel(buildInProject(source, workspace, { startUrls, settings }), source.label);
  const warnings = [...spider.warnings];
  if (Object.keys(spider.callbacks).length > 0) warnings.unshift(CALLBACKS_UNUSED);
  if (hasProjectSettings(buildInProject(source, workspace)) && !hasProjectSettings(spider))
    warnings.unshift(PROJECT_SETTINGS_UNUSED);
  return { ...spider, warnings };
}

/** Stores nothing. @throws PageError if the page cannot be had */
export const extractAnyPage = useCase({ input, output }, async (runtime, asked, context) => {
  const { url, html, explain } = asked;
  const spider = await spiderFor(runtime, asked);
  const withWarnings = (extraction: Extraction) => ({ ...extraction, warnings: spider.warnings });
  if (html !== undefined) return withWarnings(await extractGiven(runtime, spider, { html, url, explain }, context));
  if (url !== undefined) return withWarnings(await extractFetched(runtime, spider, { url, explain }, context));
  throw new ConfigError({ problem: "there is no page to read", fix: 'Give "url" or "html".' });
});
