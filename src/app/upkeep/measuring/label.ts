import { join } from "node:path";
import { ScrapaiError } from "../../../core/errors.ts";
import { callbackOf, type Item } from "../../../core/item.ts";
import { hashText } from "../../../core/random.ts";
import { filesByStem } from "../../../eval/corpus.ts";
import { variedSample } from "../../../eval/sample.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import { portableBytes } from "../../../html/decode.ts";
import { isRecord } from "../../../spider/values.ts";
import { snapshotHtml } from "../../../store/snapshot.ts";
import type { StoredSpider } from "../../../store/store.ts";
import { type InProject, inOwnWorkspace } from "../../runtime/workspace.ts";
import { defaultCharsetOf } from "../../spiders/default-charset.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";

export interface LabelReport {
  folder: string;
  /** The drafts that were written, with the `source` that won or the reason that none did. */
  drafts: { id: string; url: string; verdict: string }[];
}

const MAX_SLUG_CHARS = 50;

/** The same for a URL each time, so that a second draw adds to the first. */
function idOf(url: string): string {
  const slug =
    new URL(url).pathname
      .toLowerCase()
      .replace(/\.\w+$/, "")
      .match(/[a-z0-9]+/g)
      ?.join("-") ?? "home";
  return `${slug.slice(-MAX_SLUG_CHARS).replace(/^-/, "")}-${(hashText(url) >>> 0).toString(36)}`;
}

function ownFields(item: Item, { definition: { settings } }: StoredSpider): Record<string, unknown> {
  const { _callback, ...fields } = item.metadata;
  if (callbackOf(item) !== undefined) return fields;
  const selectors = isRecord(settings) && isRecord(settings.CUSTOM_SELECTORS) ? settings.CUSTOM_SELECTORS : {};
  const names = Object.keys(selectors).filter((name) => !["title", "content", "author", "date"].includes(name));
  return Object.fromEntries(names.map((name) => [name, fields[name] ?? null]));
}

/** Writes drafts from a crawl's kept pages. It never changes a file that is there. */
export function label(name: string, folder: string, options: InProject & { count: number }): Promise<LabelReport> {
  return inOwnWorkspace(options, async (workspace) => {
    const { store } = workspace;
    const spider = await findStoredSpider(name, workspace);
    const pages = [];
    for await (const page of store.keptPages(spider)) {
      const isStored = page.outcome === "stored";
      pages.push({
        ...page,
        id: idOf(page.url),
        itemId: isStored ? page.itemId : null,
        verdict: (isStored ? page.source : page.reason) ?? page.outcome,
      });
    }
    if (pages.length === 0)
      throw new ScrapaiError("no_pages", `${spider.name} has no kept pages. Crawl it first, with KEEP_HTML on.`);
    const present = filesByStem(folder, /\.(?:html|txt|json)$/i);
    const drawn = variedSample(
      pages.filter(({ id }) => !present.has(id)),
      options.count,
    );
    const defaultCharset = await defaultCharsetOf(spider, options);
    for (const { id, url, itemId, snapshotId } of drawn) {
      const item: Item | undefined =
        itemId === null ? undefined : (await store.readItems(spider, { id: itemId }).next()).value;
      const ground_truth = {
        title: item?.title ?? null,
        author: item?.author ?? null,
        publish_date: item?.published_date ?? null,
        fields: item ? ownFields(item, spider) : {},
      };
      await writeWholeFile(join(folder, `${id}.json`), [
        JSON.stringify({ url, reviewed: false, ground_truth }, null, 2),
        "\n",
      ]);
      await writeWholeFile(join(folder, `${id}.txt`), item?.content ? [item.content, "\n"] : []);
      const snapshot = await store.keptSnapshot(snapshotId);
      const html = snapshot ? snapshotHtml(snapshot, defaultCharset) : "";
      await writeWholeFile(join(folder, `${id}.html`), [portableBytes(html)]);
    }
    return { folder, drafts: drawn.map(({ id, url, verdict }) => ({ id, url, verdict })) };
  });
}
