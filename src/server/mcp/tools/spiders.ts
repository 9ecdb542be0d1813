// The tools that tell of spiders, from the database alone.
import { z } from "zod";
import { explainUrl, pageOfSpiders } from "../../../app/index.ts";
import { listInputs, nextCursorOutput, offsetInput, pageThatFits, partOutputs, textAt } from "../paging.ts";
import { reportOf } from "../report.ts";
import { clipped, MAX_URL_BYTES } from "../sizes.ts";
import { notesOutput, projectInput, READS_DATABASE, spiderInput, tool, untrustedOutput, urlInput } from "../tool.ts";

const spiderOutput = z.object({
  name: z.string(),
  source_url: z.string().nullable(),
  active: z.boolean(),
  items: z.int(),
  last_run: z.object({ state: z.string(), started_at: z.string(), items: z.int() }).nullable(),
});

const listSpiders = tool({
  name: "list_spiders",
  title: "List the spiders",
  description:
    "Lists the stored spiders by name, each with its number of items and its last crawl. A spider says how to crawl " +
    "one site. Call this first to see which sites are there: then search_items reads what is stored, start_crawl " +
    "fetches what is new, and write_spider adds a site.",
  annotations: READS_DATABASE,
  input: z.strictObject({
    name: z.string().optional().describe("Only those with this in their name."),
    project: projectInput,
    ...listInputs,
  }),
  output: z.object({
    next_cursor: nextCursorOutput,
    notes: notesOutput,
    untrusted: untrustedOutput({ spiders: z.array(spiderOutput) }),
  }),
  async run(asked, { runtime, signal }) {
    const { data, next_cursor, notes } = await pageThatFits(asked.limit, async (limit) => {
      const page = await pageOfSpiders(runtime, { ...asked, limit }, { signal });
      const spiders = page.data.map(({ name, source_url, active, items, last_run: run }) => ({
        name,
        source_url: clipped(source_url, MAX_URL_BYTES),
        active,
        items,
        last_run: run && { state: run.state, started_at: run.started_at, items: run.items },
      }));
      return { ...page, data: spiders };
    });
    if (data.length === 0) notes.push("No spider was found. write_spider makes one for a site.");
    return { next_cursor, notes, untrusted: { spiders: data } };
  },
});

const explainUrlTool = tool({
  name: "explain_url",
  title: "Explain what became of a URL",
  description:
    "Tells what a spider's crawls did with one URL and why, and which change to the spider would alter that. It makes " +
    "no request. Use it when a page that you expected is not among the items, or its item looks wrong. " +
    "With an item_id, get_item gives the item. read_page shows the page as it is now.",
  annotations: READS_DATABASE,
  input: z.strictObject({ spider: spiderInput, url: urlInput, project: projectInput, offset: offsetInput }),
  output: z.object({
    outcome: z.string().describe("Such as stored, rejected, failed or queued. unseen: no crawl has met the URL."),
    reason: z.string().nullable(),
    item_id: z.int().nullable(),
    ...partOutputs,
    notes: notesOutput,
    untrusted: untrustedOutput({ text: z.string().describe("The story and the advice, as YAML.") }),
  }),
  async run({ offset, ...asked }, { runtime, signal }) {
    const { outcome, reason, item_id, story, advice } = await explainUrl(runtime, asked, { signal });
    const { text, place, notes } = textAt(reportOf({ story, advice }), { offset }, "explain_url");
    return { outcome, reason, item_id, ...place, notes, untrusted: { text } };
  },
});

export const SPIDER_TOOLS = [listSpiders, explainUrlTool];
