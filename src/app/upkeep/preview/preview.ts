// Tries a definition on a few of a spider's kept pages. It makes no request, and saves nothing.
import { z } from "zod";
import { NotFoundError, ScrapaiError } from "../../../core/errors.ts";
import type { ItemValues } from "../../../core/item.ts";
import { PREVIEW_FATES, type PreviewedPage, previewOf, variedSample } from "../../../drift/reextract/preview.ts";
import type { PageToRead, Rereading, RowReading } from "../../../drift/reextract/read-again.ts";
import { pageKey } from "../../../spider/identity.ts";
import type { Spider } from "../../../spider/spider.ts";
import { httpUrl } from "../../../spider/values.ts";
import type { KeptSnapshot } from "../../../store/snapshot.ts";
import type { KeptForRewrite, Store, StoredSpider } from "../../../store/store.ts";
import { projectInput, storedSpiderInput } from "../../runtime/inputs.ts";
import { itemValuesSchema } from "../../runtime/item-schemas.ts";
import { reasonCodeSchema } from "../../runtime/page-schemas.ts";
import { inThread } from "../../runtime/thread.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { buildDraft, draftInputs } from "../../spiders/drafts/draft.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";
import { findKnownSpider } from "../../spiders/known-spider.ts";
import { placedProblemSchema } from "../../spiders/schemas.ts";

const DEFAULT_PAGES = 5;
const MAX_PAGES = 20;
const MAX_ITEMS_OF_PAGE = 100;
/** The sample is drawn from so many of the newest kept pages, and as many of the oldest, where listings are. */
const CANDIDATES = 500;

const input = z.object({
  spider: storedSpiderInput,
  project: projectInput,
  ...draftInputs,
  limit: z.int().min(1).max(MAX_PAGES).default(DEFAULT_PAGES).describe("How many pages to choose, from every rule."),
  urls: z.array(httpUrl).min(1).max(MAX_PAGES).optional().describe("These kept pages, in the place of that choice."),
});

const fateSchema = z.enum(PREVIEW_FATES);
const valuesSchema = itemValuesSchema.meta({ id: "ItemValues" });

const pageSchema = z
  .object({
    url: z.string(),
    fetched_at: z.string(),
    reason: reasonCodeSchema.nullable().describe("Why the page, or some of its rows, would give no item."),
    message: z.string().nullable(),
    counts: z.record(fateSchema, z.int()).describe("All of the page's items. Each row is one."),
    items: z
      .array(
        z.object({
          change: fateSchema.describe("needs_fetch: it cannot be told without a browser or a request."),
          changed_fields: z.array(z.string()),
          stored: valuesSchema.nullable(),
          preview: valuesSchema.nullable(),
        }),
      )
      .describe(`At most ${MAX_ITEMS_OF_PAGE}, those that differ first.`),
  })
  .meta({ id: "PreviewedPage" });

const output = z.object({ pages: z.array(pageSchema), warnings: z.array(placedProblemSchema) });

/** A stored item has more keys, such as its id. */
const valuesOf = (item: ItemValues | undefined) => (item ? itemValuesSchema.parse(item) : null);

function pageOutput({ snapshots }: PageToRead, { items, reason }: PreviewedPage): z.output<typeof pageSchema> {
  const { url, createdAt } = snapshots[0] as KeptSnapshot;
  const byFate = PREVIEW_FATES.map((fate) => ({ fate, items: items.filter((item) => item.fate === fate) }));
  const shown = byFate.flatMap(({ items }) => items).slice(0, MAX_ITEMS_OF_PAGE);
  const counts = Object.fromEntries(byFate.map(({ fate, items }) => [fate, items.length]));
  return {
    url,
    fetched_at: createdAt,
    reason: reason?.code ?? null,
    message: reason?.message ?? null,
    counts: counts as Record<z.output<typeof fateSchema>, number>,
    items: shown.map(({ fate, changedFields, before, after }) => ({
      change: fate,
      changed_fields: changedFields,
      stored: valuesOf(before),
      preview: valuesOf(after),
    })),
  };
}

/** In the order of `urlIds`. A page that a reextraction would pass over, such as a removed item's, is not among them. */
export async function keptPages(store: Store, stored: StoredSpider, urlIds: number[]): Promise<KeptForRewrite[]> {
  const rewriter = await store.openRewriter(stored, { readOnly: true });
  const pages: KeptForRewrite[] = [];
  try {
    for await (const batch of rewriter.batches(urlIds)) pages.push(...batch);
  } finally {
    await rewriter.close();
  }
  return pages.sort((a, b) => urlIds.indexOf(a.urlId) - urlIds.indexOf(b.urlId));
}

/** @throws NotFoundError */
async function namedPages(store: Store, stored: StoredSpider, { settings }: Spider, urls: string[]) {
  const records = await Promise.all(urls.map((url) => store.findUrl(stored, pageKey(url, settings))));
  const urlIds = records.flatMap((record) => record?.id ?? []);
  const pages = await keptPages(store, stored, urlIds);
  const unkept = urls.find((_url, index) => !pages.some(({ urlId }) => urlId === records[index]?.id));
  if (unkept === undefined) return pages;
  const fix = "Only pages that a callback has read are kept.";
  throw new NotFoundError({ key: "urls", problem: `${stored.name} has no kept page for ${unkept}`, fix });
}

/** @throws ScrapaiError `no_pages` */
async function sampledPages(store: Store, stored: StoredSpider, limit: number): Promise<KeptForRewrite[]> {
  const candidates = variedSample(await store.overview.keptUrls(stored, CANDIDATES), 2 * CANDIDATES);
  const pages: KeptForRewrite[] = [];
  while (pages.length < limit && candidates.length > 0)
    pages.push(...(await keptPages(store, stored, candidates.splice(0, limit - pages.length))));
  if (pages.length > 0) return pages;
  throw new ScrapaiError("no_pages", `${stored.name} has no kept pages. Crawl it first, with KEEP_HTML on.`);
}

/** Without a definition it tries the stored one. It judges each page as `reextractItems` would. */
export const previewSpider = useCase({ input, output }, async (runtime, asked, { signal }) => {
  const workspace = await workspaceOf({ runtime, project: asked.project });
  const { store } = workspace;
  const stored = await findStoredSpider(asked.spider, workspace);
  const hasDraft = (asked.definition ?? asked.text) !== undefined;
  const { spider } = hasDraft
    ? buildDraft(stored.name, asked, workspace)
    : await findKnownSpider(stored.name, workspace);
  const kept = await (asked.urls
    ? namedPages(store, stored, spider, asked.urls)
    : sampledPages(store, stored, asked.limit));
  const rows = store.keptRows(stored);
  const pagesOfRows = new Map((await rows.pages(kept.map(({ urlId }) => urlId))).map((page) => [page.urlId, page]));
  const pages = kept.map((page) => ({ ...page, rowCallback: pagesOfRows.get(page.urlId)?.callback }));
  const results = await inThread(runtime, "readPagesAgain", { input: { spider, pages }, signal });
  const previewed = [];
  for (const [index, page] of pages.entries()) {
    const result = results[index] as Rereading | RowReading;
    previewed.push(pageOutput(page, await previewOf(page, result, pagesOfRows.get(page.urlId), rows)));
  }
  return { pages: previewed, warnings: spider.warnings };
});
