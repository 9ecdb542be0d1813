// The tools that read what crawls have stored.
import { z } from "zod";
import {
  ConfigError,
  fieldsAsText,
  findItem,
  type InputOf,
  leftOutOf,
  listChanges,
  listItems,
  lostMuch,
  type OutputOf,
  searchItems,
} from "../../../app/index.ts";
import type { ItemValues } from "../../../core/item.ts";
import {
  listInputs,
  maxCharsInput,
  nextCursorOutput,
  offsetInput,
  pageThatFits,
  partOutputs,
  textAt,
} from "../paging.ts";
import { reportOf } from "../report.ts";
import { clipped, MAX_URL_BYTES } from "../sizes.ts";
import { notesOutput, projectInput, READS_DATABASE, type ToolCall, tool, untrustedOutput } from "../tool.ts";

type Item = OutputOf<typeof listItems>["data"][number];
type Fields = NonNullable<InputOf<typeof listItems>["fields"]>;

const HEAD_FIELDS: Fields = ["title", "published_date", "removed_at", "metadata"];
const OPENING_BYTES = 200;

const anySpiderInput = z.string().optional().describe("A spider's name. Default: every spider of the project.");

const headOutput = z.object({
  id: z.int().describe("For get_item."),
  spider: z.string(),
  url: z.string(),
  title: z.string().nullable(),
  published_date: z.string().nullable(),
  removed_at: z.string().optional().describe("When its page was found to be gone."),
  fields: z.string().optional().describe("A row's or a record's fields, such as a price, a line each."),
});

function headOf(spider: string, item: Item): z.output<typeof headOutput> {
  const fields = fieldsAsText(item as ItemValues);
  return {
    id: item.id,
    spider,
    url: clipped(item.url, MAX_URL_BYTES),
    title: clipped(item.title),
    published_date: clipped(item.published_date),
    ...(item.removed_at && { removed_at: item.removed_at }),
    ...(fields !== "" && { fields: clipped(fields) }),
  };
}

const searchInput = z.strictObject({
  query: z
    .string()
    .optional()
    .describe('The words to find, all of them. Knows "a phrase", OR, -word and prefix*. Default: the newest items.'),
  spider: anySpiderInput,
  project: projectInput,
  ...listInputs,
});

async function readHits({ query, spider, ...rest }: z.output<typeof searchInput>, { runtime, signal }: ToolCall) {
  if (query?.trim()) {
    const page = await searchItems(runtime, { query, spider, ...rest, fields: HEAD_FIELDS }, { signal });
    return {
      ...page,
      data: page.data.map((hit) => ({ ...headOf(hit.spider, hit.item), snippet: clipped(hit.snippet) })),
    };
  }
  if (spider === undefined)
    throw new ConfigError({ key: "query", problem: "is missing", fix: "Give it, or a spider to list the items of." });
  const page = await listItems(runtime, { spider, ...rest, fields: [...HEAD_FIELDS, "content"] }, { signal });
  const data = page.data.map((item) => ({
    ...headOf(spider, item),
    snippet: clipped(item.content ?? "", OPENING_BYTES),
  }));
  return { ...page, data, truncated: false };
}

const searchItemsTool = tool({
  name: "search_items",
  title: "Search the crawled items",
  description:
    "Searches the full text of what crawls have stored, best match first. It does not search the web. Without a " +
    "query, it lists one spider's newest items. Each hit has a short passage: call get_item with its id for the whole.",
  annotations: READS_DATABASE,
  input: searchInput,
  output: z.object({
    next_cursor: nextCursorOutput,
    notes: notesOutput,
    untrusted: untrustedOutput({ items: z.array(headOutput.extend({ snippet: z.string() })) }),
  }),
  async run(asked, call) {
    const page = await pageThatFits(asked.limit, (limit) => readHits({ ...asked, limit }, call));
    const { data, next_cursor, notes, truncated } = page;
    if (truncated) notes.push("So many items match that the older ones were left out. Add words to the query.");
    if (data.length === 0)
      notes.push("Nothing was found. Try fewer words, or see in list_spiders what has been crawled.");
    return { next_cursor, notes, untrusted: { items: data } };
  },
});

/** An article's notes on how it was extracted. A callback may have fields of its own with these names. */
const BOOKKEEPING = ["fingerprint", "provenance", "left_out"];

/** The fields come first, so that the first part has them. */
function wholeTextOf({ metadata, markdown, content }: Item): string {
  const { _callback, ...fields } = metadata ?? {};
  const shown = Object.entries(fields).filter(([name]) => _callback !== undefined || !BOOKKEEPING.includes(name));
  const report = reportOf(Object.fromEntries(shown));
  return (report === "" ? "" : `---\n${report}---\n\n`) + (markdown ?? content ?? "");
}

const getItem = tool({
  name: "get_item",
  title: "Read a stored item",
  description:
    "Gives one stored item whole: its fields as YAML, and then its text as Markdown. Take the id from search_items, " +
    "list_changes or explain_url. A long item comes in parts: while next_offset is not null, call again with it as offset.",
  annotations: READS_DATABASE,
  input: z.strictObject({ id: z.int().min(1), project: projectInput, offset: offsetInput, max_chars: maxCharsInput }),
  output: z.object({
    id: z.int(),
    spider: z.string(),
    extracted_at: z.string().describe("When this version was read from its page."),
    ...partOutputs,
    notes: notesOutput,
    untrusted: untrustedOutput({
      ...headOutput.pick({ url: true, title: true, published_date: true }).shape,
      author: z.string().nullable(),
      text: z.string(),
    }),
  }),
  async run(asked, { runtime, signal }) {
    const { id, project } = asked;
    const fields: Fields = [...HEAD_FIELDS, "author", "extracted_at", "content", "markdown"];
    const item = await findItem(runtime, { id, project, fields }, { signal });
    const { spider, url, title, published_date, removed_at } = headOf(item.spider, item);
    const { text, place, notes } = textAt(wholeTextOf(item), asked, "get_item");
    const leftOut = leftOutOf(item as ItemValues);
    if (leftOut && lostMuch(leftOut))
      notes.push("This item lacks much of its page's text. explain_url tells why, and read_page gives the page.");
    if (removed_at) notes.push(`Its page was found to be gone at ${removed_at}.`);
    const untrusted = { url, title, published_date, author: clipped(item.author), text };
    return { id, spider, extracted_at: item.extracted_at as string, ...place, notes, untrusted };
  },
});

const changeOutput = headOutput.extend({
  change: z.enum(["new", "changed", "removed"]),
  changed_fields: z.string().optional(),
  previous_values: z.string().optional().describe("What a row's or a record's changed fields held before."),
});

const listChangesTool = tool({
  name: "list_changes",
  title: "List what has changed",
  description:
    "Lists the items that crawls have found new, changed or removed, oldest first. Use it to follow a site: call " +
    "start_crawl, then this with the last_seq of your last reading as after. get_item gives an item whole.",
  annotations: READS_DATABASE,
  input: z.strictObject({
    spider: anySpiderInput,
    after: z.int().min(0).default(0).describe("The last_seq of your last reading. 0 gives every item."),
    project: projectInput,
    ...listInputs,
  }),
  output: z.object({
    next_cursor: nextCursorOutput,
    last_seq: z.int().describe("Keep that of the answer whose next_cursor is null."),
    notes: notesOutput,
    untrusted: untrustedOutput({ changes: z.array(changeOutput) }),
  }),
  async run(asked, { runtime, signal }) {
    const { data, next_cursor, last_seq, notes } = await pageThatFits(asked.limit, async (limit) => {
      const page = await listChanges(runtime, { ...asked, limit, fields: HEAD_FIELDS }, { signal });
      const changes = page.data.map(({ change, spider, item, changed_fields, previous_values }) => ({
        change,
        ...headOf(spider, item),
        ...(changed_fields.length > 0 && { changed_fields: clipped(changed_fields.join(", ")) }),
        ...(previous_values && { previous_values: clipped(JSON.stringify(previous_values)) }),
      }));
      return { ...page, data: changes };
    });
    if (next_cursor === null) notes.push(`That is all so far. After the next crawl, give ${last_seq} as after.`);
    return { next_cursor, last_seq, notes, untrusted: { changes: data } };
  },
});

export const ITEM_TOOLS = [searchItemsTool, getItem, listChangesTool];
