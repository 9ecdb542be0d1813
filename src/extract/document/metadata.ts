import type { Article } from "../../core/article.ts";
import type { Page } from "../../html/page.ts";
import { documentTitle, headlineOf } from "../metadata/headline.ts";
import { languageOf } from "../metadata/language.ts";
import { hasRelation, metaTagsOf, metaValues } from "../metadata/markup/meta-tags.ts";
import type { DocumentMetadata } from "./document.ts";

/** Enough to tell the language by. */
const SAMPLED_BLOCKS = 200;

function faviconOf(page: Page): string | null {
  const icons = page.named("link").filter((link) => hasRelation(link, "icon"));
  return icons.map(({ attribs }) => page.resolve(attribs.href)).find(Boolean) ?? null;
}

function sampleOf(page: Page): string {
  const texts = page.blocks.slice(0, SAMPLED_BLOCKS).map(({ text }) => text);
  return texts.join("\n");
}

/** Only an article has an author and a date. On a listing they would be those of its first teaser. */
export function metadataOf(page: Page, article: Article | null): DocumentMetadata {
  return {
    title: article?.title || headlineOf(page).title || null,
    page_title: documentTitle(page) || null,
    description: article?.metadata.description ?? metaValues(page, "description", "og:description")[0] ?? null,
    language: article?.metadata.language ?? languageOf(page, sampleOf(page)),
    author: article?.author ?? null,
    published_date: article?.published_date ?? null,
    favicon: faviconOf(page),
    pdf_pages: null,
    meta_tags: Object.fromEntries(metaTagsOf(page)),
  };
}
