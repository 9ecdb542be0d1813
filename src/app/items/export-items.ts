import { z } from "zod";
import { ConfigError } from "../../core/errors.ts";
import { exportParts } from "../../export/export-parts.ts";
import { markdownFieldsReader } from "../../export/markdown-fields.ts";
import type { GroupEncoder } from "../../export/parquet-group.ts";
import { EXPORT_FORMATS, isWarc } from "../../export/terms.ts";
import { flag, isRecord } from "../../spider/values.ts";
import type { StoredSpider } from "../../store/store.ts";
import { stream } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { chunksInput } from "./chunks-input.ts";
import { warcParts } from "./export-warc.ts";
import { itemsInput, queryFor, readMatching } from "./item-filter.ts";
import { TEXT_THREAD } from "./text-thread.ts";

export const exportInput = itemsInput.extend({
  format: z
    .enum(EXPORT_FORMATS)
    .describe("markdown gives a file for each item. The others give one file, which for warc holds the kept pages."),
  chunks: chunksInput,
  links: z.boolean().default(true).describe("False writes links as their text, in Markdown and chunks."),
  images: z.boolean().default(true).describe("False leaves images out of Markdown and chunks."),
});

export const exportEventSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("start"), spider: z.string() }).describe("Comes first, unless there are no items."),
  z
    .object({ kind: z.literal("content"), content: z.union([z.string(), z.instanceof(Uint8Array<ArrayBufferLike>)]) })
    .describe("The next part of the one file. The parts of Parquet and WARC are bytes."),
  z.object({ kind: z.literal("file"), name: z.string(), text: z.string() }).describe("One item's Markdown file."),
  z
    .object({
      kind: z.literal("end"),
      count: z.int(),
      pages: z.int().optional().describe("Only for WARC."),
      items_without_page: z
        .int()
        .optional()
        .describe("Only for WARC: the items that it lacks, since no page was kept."),
    })
    .describe("Comes last, with the number of items."),
]);

export type ExportInput = z.input<typeof exportInput>;
export type ExportEvent = z.output<typeof exportEventSchema>;

const IF_ABORTED = "the export was interrupted, and nothing of it is kept.";

/** Read from the definition alone, so that a spider which is no longer valid can still be exported. */
function asksForHtml({ definition: { settings } }: StoredSpider): boolean {
  const given = Object.entries(isRecord(settings) ? settings : {});
  const [, value] = given.find(([name]) => name.trim().toUpperCase() === "INCLUDE_HTML_IN_OUTPUT") ?? [];
  return flag.safeParse(value).data ?? false;
}

/** The fields of the callbacks with `rows`, in order. Like `asksForHtml`, it needs only the definition. */
function rowFieldsOf({ definition: { callbacks } }: StoredSpider): string[] {
  const withRows = Object.values(isRecord(callbacks) ? callbacks : {})
    .filter(isRecord)
    .filter(({ rows }) => rows);
  return withRows.flatMap(({ extract }) => (isRecord(extract) ? Object.keys(extract) : []));
}

/**
 * A spider's items in a file format, in constant memory. `saveExport` writes them to disk. The newest comes first,
 * unless the spider has rows, which read best in their listing's order.
 */
export const exportItems = stream(
  { input: exportInput, output: exportEventSchema },
  async function* (runtime, input, { signal }): AsyncGenerator<ExportEvent> {
    const { spider: name, project, format, chunks, links, images, ...filter } = input;
    if ((format === "markdown" || isWarc(format)) && chunks !== undefined) {
      const problem = isWarc(format) ? "a WARC file holds whole pages" : "Markdown files hold whole items";
      throw new ConfigError({ key: runtime.optionName("chunks"), problem, fix: "Choose another format." });
    }
    const workspace = await workspaceOf({ runtime, project });
    const { store } = workspace;
    const spider = await findStoredSpider(name, workspace);
    const includeHtml = !isWarc(format) && (filter.includeHtml || asksForHtml(spider));
    const fields = rowFieldsOf(spider);
    const wanted = await queryFor(spider, { ...filter, includeHtml }, workspace, signal);
    const query = { ...wanted, oldestFirst: fields.length > 0 };
    const reading = { workspace, spider, signal, ifAborted: IF_ABORTED };
    const first = await readMatching({ ...query, limit: Math.min(1, query.limit ?? 1) }, reading).next();
    if (first.done) {
      yield { kind: "end", count: 0 };
      return;
    }
    // A format that reads twice must not meet, the second time, what a crawl has added in between.
    const lastId = await store.lastItemId(spider);
    if (isWarc(format)) {
      const isWhole = Object.values({ ...filter, includeHtml }).every(
        (value) => value === undefined || value === false,
      );
      yield { kind: "start", spider: spider.name };
      return yield* warcParts(
        { store, spider, items: readMatching({ ...query, lastId }, reading), isWhole, signal },
        format,
      );
    }
    const markdownFieldsOf = markdownFieldsReader(await store.spiderVersions(spider), runtime.plugins);
    let count = 0;
    async function* items() {
      count = 0;
      for await (const item of readMatching({ ...query, lastId }, reading)) {
        count++;
        yield { item, isMarkdown: markdownFieldsOf(item) };
      }
    }
    yield { kind: "start", spider: spider.name };
    const inThread: GroupEncoder = (group) => runtime.use(TEXT_THREAD).call("encodeGroup", group, signal);
    const encodeElsewhere = runtime.caller && inThread;
    yield* exportParts(items, { format, chunks, links, images, fields, encodeElsewhere });
    yield { kind: "end", count };
  },
);
