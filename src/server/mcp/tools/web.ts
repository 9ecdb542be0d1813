// The tools that read the live web, and store nothing.
import QuickLRU from "quick-lru";
import { z } from "zod";
import { mapSite, type Runtime, scrapePage } from "../../../app/index.ts";
import { checkOffset, maxCharsInput, nextOffsetOutput, offsetInput, partOutputs, textAt } from "../paging.ts";
import { clipped, countThatFits, MAX_URL_BYTES } from "../sizes.ts";
import { MAX_CALL_SECONDS, notesOutput, READS_WEB, tool, untrustedOutput, urlInput } from "../tool.ts";

/** It passes before the call's own limit, since its message says what the time went on. */
const TIMEOUT_MS = (MAX_CALL_SECONDS - 5) * 1000;
const FIRST_ERROR_STATUS = 400;
const MAX_LINKS = 10_000;
const DEFAULT_LINKS = 100;
/** The cache holds up to twice its `maxSize`. */
const KEPT_READINGS = { maxSize: 8, maxAge: 10 * 60_000 };

const READINGS = { open: () => new QuickLRU<string, unknown>(KEPT_READINGS) };

const FETCHED_ANEW = "This was fetched anew. If the site has changed, it may not join up with the earlier parts.";

/**
 * The first part always reads the site afresh. Later parts come from that same reading, so that the parts fit together.
 * Call `keep` if a later part follows.
 */
async function readingFor<Reading>(runtime: Runtime, request: unknown[], offset: number, read: () => Promise<Reading>) {
  const readings = runtime.use(READINGS);
  const key = JSON.stringify(request);
  const kept = offset > 0 ? (readings.get(key) as Reading | undefined) : undefined;
  const reading = kept ?? (await read());
  return { reading, notes: offset > 0 && !kept ? [FETCHED_ANEW] : [], keep: () => readings.set(key, reading) };
}

const warningsOutput = z.array(z.string()).describe("Why something may be missing.");
const warningsOf = (warnings: readonly { code: string; message: string }[]) =>
  warnings.map(({ code, message }) => clipped(`${code}: ${message}`));

function pageNotes(status: number, warnings: readonly { code: string }[]): string[] {
  if (status >= FIRST_ERROR_STATUS)
    return [`The site answered with status ${status}, so this is its error page. Check the URL, or try map_site.`];
  return [...new Set(warnings.map(({ code }) => code))].map((code) =>
    code === "left_out"
      ? "Some of the page's text was left out. Call again with whole_page to get it."
      : `This may not be all of the page, or not the page that was wanted (${code}). See the warnings.`,
  );
}

const readPage = tool({
  name: "read_page",
  title: "Read a web page",
  description:
    "Fetches one URL now, and gives its main text as Markdown. Use it to read an article, documentation or a PDF. " +
    "A page that needs JavaScript is rendered. A long text comes in parts: while next_offset is not null, call again " +
    "with it as offset. To find a site's URLs use map_site, and for many pages use write_spider.",
  annotations: READS_WEB,
  input: z.strictObject({
    url: urlInput,
    offset: offsetInput,
    max_chars: maxCharsInput,
    whole_page: z.boolean().default(false).describe("Also give the menus, comments and all else around the main text."),
  }),
  output: z.object({
    status: z.int().describe("The site's HTTP status."),
    ...partOutputs,
    notes: notesOutput,
    untrusted: untrustedOutput({
      url: z.string().describe("After redirects."),
      title: z.string().nullable(),
      author: z.string().nullable(),
      published_date: z.string().nullable(),
      warnings: warningsOutput,
      text: z.string(),
    }),
  }),
  async run(asked, { runtime, signal, log }) {
    const input = { url: asked.url, onlyMainContent: !asked.whole_page, timeout: TIMEOUT_MS };
    const read = () => scrapePage(runtime, input, { signal, log });
    const { reading, notes, keep } = await readingFor(runtime, ["page", input], asked.offset, read);
    const { status, url, metadata, warnings, markdown = "" } = reading;
    const part = textAt(markdown, asked, "read_page");
    if (part.place.next_offset !== null) keep();
    return {
      status,
      ...part.place,
      notes: [...pageNotes(status, warnings), ...notes, ...part.notes],
      untrusted: {
        url: clipped(url, MAX_URL_BYTES),
        title: clipped(metadata.title ?? metadata.page_title),
        author: clipped(metadata.author),
        published_date: clipped(metadata.published_date),
        warnings: warningsOf(warnings),
        text: part.text,
      },
    };
  },
  hasFailed: ({ status }) => status >= FIRST_ERROR_STATUS,
});

const mapSiteTool = tool({
  name: "map_site",
  title: "List a site's URLs",
  description:
    "Lists a site's URLs from its sitemaps and from one page's links, without a crawl. Use it to find the page that " +
    "you want, and then call read_page. Pages that only a crawl would find are not listed. " +
    "While next_offset is not null, call again with it as offset for more.",
  annotations: READS_WEB,
  input: z.strictObject({
    url: z.string().describe("The site. With a path, such as /blog, only the URLs below it are listed."),
    search: z.string().optional().describe("URLs and titles with these words come first. The others follow."),
    limit: z.int().min(1).default(DEFAULT_LINKS).describe("At most this many in one answer."),
    offset: offsetInput,
  }),
  output: z.object({
    total: z.int().describe(`How many were found, up to ${MAX_LINKS}.`),
    next_offset: nextOffsetOutput,
    notes: notesOutput,
    untrusted: untrustedOutput({
      warnings: warningsOutput,
      links: z.array(z.object({ url: z.string(), title: z.string().optional() })),
    }),
  }),
  async run({ url, search, limit, offset }, { runtime, signal, log }) {
    const input = { url, search, limit: MAX_LINKS, timeout: TIMEOUT_MS };
    const read = () => mapSite(runtime, input, { signal, log });
    const { reading, notes, keep } = await readingFor(runtime, ["map", input], offset, read);
    const total = reading.links.length;
    checkOffset(offset, total);
    const wanted = reading.links
      .slice(offset, offset + limit)
      .map((link) => ({ url: clipped(link.url, MAX_URL_BYTES), ...(link.title && { title: clipped(link.title) }) }));
    const links = wanted.slice(0, countThatFits(wanted));
    const end = offset + links.length;
    if (end < total) keep();
    if (reading.warnings.length > 0) notes.push("Some of the site's URLs may be missing. See the warnings.");
    if (end < total) notes.push(`The list is cut at ${end} of ${total}. For more, call again with offset ${end}.`);
    const untrusted = { warnings: warningsOf(reading.warnings), links };
    return { total, next_offset: end < total ? end : null, notes, untrusted };
  },
});

export const WEB_TOOLS = [readPage, mapSiteTool];
