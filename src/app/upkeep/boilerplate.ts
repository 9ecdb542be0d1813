import { z } from "zod";
import { withChanges } from "../../core/difference.ts";
import { sampleKeptPages } from "../../drift/boilerplate/sample.ts";
import { projectInput, spiderInput } from "../runtime/inputs.ts";
import { inThread } from "../runtime/thread.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findCrawledSpider } from "../spiders/known-spider.ts";
import { savedVersionSchema } from "../spiders/schemas.ts";
import { saveVersion } from "../spiders/versions.ts";

const input = z.object({
  spider: spiderInput,
  project: projectInput,
  apply: z.boolean().default(false).describe("Save what is found in the spider, which then leaves it out."),
});

const output = z.object({
  spider: z.string(),
  pages: z.int().describe("The articles that were compared."),
  found: z
    .array(z.object({ text: z.string(), at: z.string(), pages: z.int() }))
    .describe("Texts that the articles repeat, for SITE_BOILERPLATE."),
  regions: z
    .array(z.object({ selector: z.string(), kind: z.string(), pages: z.int() }))
    .describe("Parts of the site's template that get into its articles, for REMOVE_SELECTORS."),
  saved: savedVersionSchema.nullable(),
});

export type BoilerplateReport = z.output<typeof output>;

/** Learns what the site repeats from the kept pages of its articles, with no request. */
export const findBoilerplate = useCase({ input, output }, async (runtime, asked, { signal }) => {
  const workspace = await workspaceOf({ runtime, project: asked.project });
  const { store } = workspace;
  const { source, spider, stored } = await findCrawledSpider(asked.spider, workspace);
  const sample = await sampleKeptPages(store.keptPages(stored), signal);
  const input = { spider: { ...spider, name: stored.name }, sample };
  const { edits, ...learned } = await inThread(runtime, "learnFromKeptPages", { input, services: store, signal });
  const saved =
    asked.apply && edits.length > 0
      ? await saveVersion(stored, source.definition, withChanges(source.definition, edits), workspace)
      : null;
  return { spider: stored.name, ...learned, saved };
});
