// `FIELDS` for a page that is extracted on its own, where the result is an article and not a stored item.
import type { Article } from "../../core/article.ts";
import type { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import type { Spider } from "../../spider/spider.ts";
import { finishArticle } from "../article.ts";
import { measureLeftOut, selectionOfText } from "../left-out.ts";
import { wallOf } from "../walls/wall.ts";
import { articleItem } from "./article-fields.ts";

/** It has the values that a crawl would store. A title or a content that is cleared is empty. */
export function withSpiderFields(found: Article | null, whole: Page, spider: Spider): Article | null {
  const { settings } = spider;
  if (Object.keys(settings.FIELDS).length === 0) return found;
  const page = without(whole, settings.REMOVE_SELECTORS);
  const isWall = !found && (wallOf(page, settings)?.code ?? "app_shell") !== "app_shell";
  const item = isWall ? undefined : articleItem(found, { page, url: page.url ?? "" }, spider);
  if (!item) return null;
  // Where `FIELDS` alone make the item, an empty article supplies the keys that every article has.
  const article =
    found ?? finishArticle(page, { blocks: [], isRecord: true }, { source: "custom", settings, withCleanHtml: false });
  if ("code" in article) return null;
  const content = item.content ?? "";
  const left_out =
    content === article.content ? article.metadata.left_out : measureLeftOut(page, selectionOfText(content));
  const metadata = Object.assign({ ...article.metadata }, item.metadata, { left_out });
  return {
    ...article,
    url: item.url || null,
    title: item.title ?? "",
    content,
    markdown: typeof metadata.markdown === "string" ? metadata.markdown : "",
    author: item.author,
    published_date: item.published_date,
    metadata,
  };
}
