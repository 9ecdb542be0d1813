import { z } from "zod";
import { ScrapaiError } from "../../../core/errors.ts";
import { callbackOf, type Item } from "../../../core/item.ts";
import { hashText } from "../../../core/random.ts";
import { filesByStem } from "../../../eval/corpus.ts";
import { variedSample } from "../../../eval/sample.ts";
import { portableBytes } from "../../../html/decode.ts";
import { isRecord } from "../../../spider/values.ts";
import { snapshotHtml } from "../../../store/snapshot.ts";
import type { Store, StoredSpider } from "../../../store/store.ts";
import { bytes, projectInput, storedSpiderInput } from "../../runtime/inputs.ts";
import { stream } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { defaultCharsetOf } from "../../spiders/default-charset.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";
import { LABEL_COUNT } from "./defaults.ts";

const MAX_SLUG_CHARS = 50;
const ARTICLE_SELECTORS = ["title", "content", "author", "date"];

/** The same for a URL each time, so that a second draw adds to the first. */
function idOf(url: string): string {
  const path = new URL(url).pathname.toLowerCase().replace(/\.\w+$/, "");
  const slug = path.match(/[a-z0-9]+/g)?.join("-") ?? "home";
  return `${slug.slice(-MAX_SLUG_CHARS).replace(/^-/, "")}-${(hashText(url) >>> 0).toString(36)}`;
}

function ownFields(item: Item, { definition: { settings } }: StoredSpider): Record<string, unknown> {
  const { _callback, ...fields } = item.metadata;
  if (callbackOf(item) !== undefined) return fields;
  const selectors = isRecord(settings) && isRecord(settings.CUSTOM_SELECTORS) ? settings.CUSTOM_SELECTORS : {};
  const names = Object.keys(selectors).filter((name) => !ARTICLE_SELECTORS.includes(name));
  return Object.fromEntries(names.map((name) => [name, fields[name] ?? null]));
}

function labelText(url: string, item: Item | undefined, spider: StoredSpider): string {
  const ground_truth = {
    title: item?.title ?? null,
    author: item?.author ?? null,
    publish_date: item?.published_date ?? null,
    fields: item ? ownFields(item, spider) : {},
  };
  return `${JSON.stringify({ url, reviewed: false, ground_truth }, null, 2)}\n`;
}

async function keptPagesOf(spider: StoredSpider, store: Store) {
  const pages = [];
  for await (const page of store.keptPages(spider)) {
    const isStored = page.outcome === "stored";
    const verdict = (isStored ? page.source : page.reason) ?? page.outcome;
    pages.push({ ...page, id: idOf(page.url), itemId: isStored ? page.itemId : null, verdict });
  }
  if (pages.length > 0) return pages;
  throw new ScrapaiError("no_pages", `${spider.name} has no kept pages. Crawl it first, with KEEP_HTML on.`);
}

const input = z.object({
  spider: storedSpiderInput,
  project: projectInput,
  count: z.int().min(1).default(LABEL_COUNT).describe("How many pages to draw."),
  folder: z.string().optional().describe("A folder of labelled pages. Those that are in it are not drawn again."),
});

const output = z.object({
  id: z.string(),
  url: z.string(),
  verdict: z.string().describe("The source that won, or the reason that none did."),
  files: z.object({ json: z.string(), txt: z.string(), html: bytes }).describe("By their extension."),
});

/** Draws varied pages from those that a crawl has kept, each with what was extracted as a draft of its label. */
export const draftLabels = stream(
  { input, output },
  async function* (runtime, { spider: name, project, count, folder }) {
    const workspace = await workspaceOf({ runtime, project });
    const { store } = workspace;
    const spider = await findStoredSpider(name, workspace);
    const present = folder === undefined ? new Map() : filesByStem(runtime.path(folder), /\.(?:html|txt|json)$/i);
    const unlabelled = (await keptPagesOf(spider, store)).filter(({ id }) => !present.has(id));
    const defaultCharset = await defaultCharsetOf(spider, workspace);
    for (const { id, url, verdict, itemId, snapshotId } of variedSample(unlabelled, count)) {
      const item: Item | undefined =
        itemId === null ? undefined : (await store.readItems(spider, { id: itemId }).next()).value;
      const snapshot = await store.keptSnapshot(snapshotId);
      const files = {
        json: labelText(url, item, spider),
        txt: item?.content ? `${item.content}\n` : "",
        html: portableBytes(snapshot ? snapshotHtml(snapshot, defaultCharset) : ""),
      };
      yield { id, url, verdict, files };
    }
  },
);
