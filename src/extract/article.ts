import { type Article, whyInvalid } from "../core/article.ts";
import type { Source } from "../core/extractor-names.ts";
import type { Reason } from "../core/outcomes.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import type { Draft } from "./extractor.ts";
import { authorOf } from "./metadata/author.ts";
import { commonMetadata } from "./metadata/common.ts";
import { publishedDateOf } from "./metadata/date.ts";
import { headlineOf } from "./metadata/title.ts";
import { essence } from "./words.ts";
import { writeCleanHtml } from "./write/clean-html.ts";
import { writeText } from "./write/text.ts";

/** A kicker, a date or a byline may stand before the headline. */
const HEADLINE_WITHIN_BLOCKS = 5;

function withoutHeadline(blocks: readonly Block[], page: Page, title: string): readonly Block[] {
  const headlines = [title, headlineOf(page).heading?.text ?? title].map(essence);
  const opening = blocks.filter(({ text }) => text !== "").slice(0, HEADLINE_WITHIN_BLOCKS);
  const headline = opening.find(
    (block) => (block.kind === "heading" || block === opening[0]) && headlines.includes(essence(block.text)),
  );
  return headline ? blocks.filter((block) => block !== headline) : blocks;
}

/** Completes a draft from the page's metadata, or says why it is not a valid article. */
export function finishArticle(page: Page, draft: Draft, source: Source, withCleanHtml: boolean): Article | Reason {
  const title = draft.title ?? headlineOf(page).title;
  const blocks = withoutHeadline(draft.blocks, page, title);
  const content = draft.content ?? writeText(blocks);
  const invalid = whyInvalid({ title, content });
  if (invalid) return invalid;
  const common = commonMetadata(page, blocks, content);
  return {
    url: page.url,
    title,
    content,
    markdown: common.markdown,
    author: draft.author ?? authorOf(page),
    published_date: draft.date ?? publishedDateOf(page),
    source,
    extracted_at: new Date().toISOString(),
    metadata: Object.assign(common, draft.metadata?.({ title, content })),
    ...(withCleanHtml && { clean_html: writeCleanHtml(blocks, (reference) => page.resolve(reference)) }),
  };
}
