// Putting sites in the queue, where they wait for someone to write their spider.
import { z } from "zod";
import { ConfigError } from "../../../core/errors.ts";
import { siteUrl } from "../../../spider/site-list.ts";
import { fileInput, projectInput } from "../../runtime/inputs.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { problemSchema } from "../schemas.ts";
import { DEFAULT_QUEUE_PRIORITY } from "./defaults.ts";
import { readSiteFile } from "./site-file.ts";

const priorityInput = z.int().default(DEFAULT_QUEUE_PRIORITY);

const addedSiteSchema = z.object({
  id: z.int(),
  added: z.boolean().describe("False if the project's queue had the site already, under this id."),
  url: z.string(),
});

export const addSite = useCase(
  {
    input: z.object({
      url: z.string().describe("The site's address. A bare host gets https:// before it."),
      project: projectInput,
      message: z.string().optional().describe("An instruction for whoever writes its spider."),
      priority: priorityInput.describe("Higher goes first."),
    }),
    output: addedSiteSchema,
  },
  async (runtime, { url: written, project, message, priority }) => {
    const url = siteUrl(written);
    if (!url) {
      throw new ConfigError({
        key: runtime.optionName("url"),
        problem: "it is not an http(s) address without a password",
        fix: "Write it like https://example.com/.",
      });
    }
    const workspace = await workspaceOf({ runtime, project });
    const entry = { project_name: workspace.project, website_url: url, custom_instruction: message ?? null, priority };
    const [result] = await workspace.store.queue.add([entry]);
    return addedSiteSchema.parse({ ...result, url });
  },
);

export const addSites = useCase(
  {
    input: z.object({
      file: fileInput.describe("CSV with a header, a JSON list, or lines of URLs: url, custom_instruction, priority."),
      project: projectInput,
      priority: priorityInput.describe("For rows without one. Higher goes first."),
    }),
    output: z.object({
      added: z.int(),
      skipped: z.int().describe("Rows without a usable URL, and sites that the queue had already."),
      warnings: z.array(problemSchema),
    }),
  },
  async (runtime, { file, project, priority }) => {
    const { sites, skipped, doubts } = readSiteFile(runtime, file);
    const workspace = await workspaceOf({ runtime, project });
    const entries = sites.map((site) => ({
      project_name: workspace.project,
      website_url: site.url,
      custom_instruction: site.instruction,
      priority: site.priority ?? priority,
    }));
    const results = await workspace.store.queue.add(entries);
    const added = results.filter((result) => result.added).length;
    return { added, skipped: sites.length - added + skipped.length, warnings: [...skipped, ...doubts] };
  },
);
