// A copy of a page that a browser can show safely, for seeing what a spider keeps of it and for picking its elements.
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { z } from "zod";
import { ConfigError, NotFoundError, PageError, ScrapaiError } from "../../../core/errors.ts";
import { ARTICLE_CALLBACK } from "../../../core/extractor-names.ts";
import { callbackOf, type ItemValues } from "../../../core/item.ts";
import { NOTE_CODES } from "../../../reports/copy/notes.ts";
import { httpUrl } from "../../../spider/values.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { inThread } from "../../runtime/thread.ts";
import { type Context, useCase } from "../../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { draftInputs } from "../../spiders/drafts/draft.ts";
import type { KnownSpider } from "../../spiders/known-spider.ts";
import { withFileFetcher } from "./fetch-files.ts";
import { type FoundPage, fetchPageNow, pageOfSpider, spiderFor } from "./find-page.ts";
import { documentOfCopy, holdCopy } from "./held.ts";

const input = z.object({
  spider: z.string().describe("A stored spider's name. With a definition, it need not be saved."),
  project: projectInput,
  url: httpUrl.optional().describe("The page that the spider keeps for this address. If it keeps none, it is fetched."),
  item: z.int().min(1).optional().describe("Or the kept page that the item with this id came from."),
  ...draftInputs,
  fresh: z.boolean().default(false).describe("Fetch the page now, whether it is kept or not."),
  marks: z
    .boolean()
    .default(false)
    .describe("Mark what is kept of the page: by the stored `item`, or else by the definition or the stored spider."),
});

type Input = z.output<typeof input>;

const countsSchema = z.object({
  kept: z.int(),
  lost: z.int().describe("Left out, although it looks like the article's own text."),
  dropped: z.int(),
  navigation: z.int(),
});

const output = z
  .object({
    id: z.string(),
    url: z.string().describe("The page's address, after redirects."),
    fetched_at: z.string(),
    expires_at: z.string().describe("It goes sooner if newer copies need its room."),
    kept: z.boolean().describe("Whether it is of a kept page."),
    rendered: z.boolean(),
    styles: z.object({ total: z.int(), missing: z.int() }).describe("The style sheets that the page names."),
    marks: z.object({ exact: z.boolean(), counts: countsSchema.describe("The blocks of each fate.") }).nullable(),
    notes: z
      .array(z.object({ code: z.enum(NOTE_CODES), message: z.string() }))
      .describe("Where the copy or its marks fall short."),
  })
  .meta({ id: "PageCopy" });

type PageToCopy = FoundPage & { item?: ItemValues };

async function pageOfItem(known: KnownSpider, id: number, fresh: boolean, workspace: Workspace, context: Context) {
  const { store } = workspace;
  const found = await store.findItem(id);
  if (!found || found.spiderId !== known.stored?.id) {
    const problem = `spider "${known.spider.name}" has no item with id ${id}`;
    throw new NotFoundError({ problem, fix: "Take an id from its items." });
  }
  const { item } = found;
  if (item.source === "pdf") throw new PageError("not_html", "This item is a PDF, so there is no page to show.");
  const { url = item.url, rule = null, snapshotId } = (await store.copies.pageOfItem(id)) ?? {};
  const ofItem = { item, rule, callback: callbackOf(item) ?? ARTICLE_CALLBACK };
  if (fresh && httpUrl.safeParse(url).success)
    return { ...(await fetchPageNow(known, { url, fresh }, workspace, context)), ...ofItem };
  const snapshot = snapshotId ? await store.keptSnapshot(snapshotId) : undefined;
  if (snapshot) return { snapshot, isKept: true, ...ofItem };
  throw new ScrapaiError("not_kept", "This item's page was not kept, or has been pruned since.");
}

function pageToCopy(known: KnownSpider, asked: Input, workspace: Workspace, context: Context): Promise<PageToCopy> {
  const { url, item, fresh } = asked;
  if (url !== undefined && item === undefined) return pageOfSpider(known, { url, fresh }, workspace, context);
  if (url === undefined && item !== undefined) return pageOfItem(known, item, fresh, workspace, context);
  throw new ConfigError({ problem: "the page must be given once", fix: 'Give either "url" or "item".' });
}

/** @throws PageError if the page cannot be had or is no HTML, or ScrapaiError `not_kept` */
export const makeCopy = useCase({ input, output }, async (runtime, asked, context) => {
  const workspace = await workspaceOf({ runtime, project: asked.project });
  const known = await spiderFor(asked.spider, asked, workspace);
  const { spider } = known;
  const { snapshot, isKept, rule, callback, item } = await pageToCopy(known, asked, workspace, context);
  const hasDraft = (asked.definition ?? asked.text) !== undefined;
  const marking = asked.marks ? { rule, callback, stored: hasDraft ? undefined : item } : undefined;
  const { document, sheets, marks, notes } = await withFileFetcher(
    runtime,
    { spider, pageUrl: snapshot.url },
    context,
    (fetchFile) =>
      inThread(runtime, "copyPage", {
        input: { spider, snapshot, marking },
        services: { fetchFile },
        signal: context.signal,
      }),
  );
  const held = await holdCopy(workspace.store, {
    spiderId: known.stored?.id ?? null,
    snapshot,
    document: Buffer.from(document),
  });
  return {
    id: held.key,
    url: snapshot.url,
    fetched_at: snapshot.createdAt,
    expires_at: held.expiresAt,
    kept: isKept,
    rendered: snapshot.rendered !== null,
    styles: sheets,
    marks: marks ?? null,
    notes,
  };
});

/** @throws ScrapaiError `copy_expired` */
export const readCopy = useCase(
  { input: z.object({ copy: z.string().describe("The copy's id.") }), output: z.object({ html: z.string() }) },
  async (runtime, { copy }) => ({ html: (await promisify(gunzip)(await documentOfCopy(runtime, copy))).toString() }),
);
