import { type Article, type Provenance, whyInvalid } from "../core/article.ts";
import type { Source } from "../core/extractor-names.ts";
import type { Reason } from "../core/outcomes.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { collapse } from "../html/tree.ts";
import type { Settings } from "../spider/settings.ts";
import { withContentKinds } from "./content-kinds.ts";
import type { Draft } from "./extractor.ts";
import { loadModel } from "./learned/model.ts";
import { measureLeftOut, type Selection } from "./left-out.ts";
import { authorOf } from "./metadata/author.ts";
import { commonMetadata, resolverOf } from "./metadata/common.ts";
import { publishedDateOf } from "./metadata/date.ts";
import { headlineOf } from "./metadata/headline.ts";
import type { FieldChoice } from "./metadata/ranking.ts";
import { titleOf } from "./metadata/title.ts";
import { withoutBoilerplate } from "./site-boilerplate.ts";
import { whyPasswordForm } from "./walls/password.ts";
import { essence } from "./words.ts";
import { writeCleanHtml } from "./write/clean-html.ts";
import { writeText } from "./write/text.ts";

/** A kicker, a date or a byline may stand before the headline. */
const HEADLINE_WITHIN_BLOCKS = 5;

function withoutHeadline(blocks: readonly Block[], page: Page, title: string): readonly Block[] {
  const headlines = [title, headlineOf(page).heading?.text ?? title].map(essence);
  const opening = blocks.filter(({ text }) => text !== "").slice(0, HEADLINE_WITHIN_BLOCKS);
  const isHeadline = (block: Block) =>
    (block.kind === "heading" || block === opening[0]) && headlines.includes(essence(block.text));
  const repeats = opening.filter(isHeadline);
  return repeats.length > 0 ? blocks.filter((block) => !repeats.includes(block)) : blocks;
}

export function bodyBlocks(page: Page, draft: Draft, title: string, settings: Settings): readonly Block[] {
  return withoutHeadline(
    draft.content === undefined ? withContentKinds(page, draft.blocks, settings) : draft.blocks,
    page,
    title,
  );
}

/** The draft of an article, beside its page. */
export function selectionOf(page: Page, draft: Draft, title: string, settings: Settings): Selection {
  return {
    kept: withoutBoilerplate(bodyBlocks(page, draft, title, settings), settings.SITE_BOILERPLATE),
    chosen: draft.blocks,
  };
}

interface FinishOptions {
  source: Source;
  settings: Settings;
  withCleanHtml: boolean;
}

/** `whole` are the draft's blocks, and `kept` those that are not the site's boilerplate. */
function contentOf(draft: Draft, whole: readonly Block[], kept: readonly Block[]): string {
  if (draft.content === undefined) return writeText(kept);
  return kept === whole ? draft.content : collapse(writeText(kept));
}

function whyRefused(page: Page, draft: Draft, text: { title: string; content: string }, settings: Settings) {
  const invalid = draft.isRecord ? undefined : whyInvalid(text, settings);
  return invalid ?? (settings.REJECT_WALLS ? whyPasswordForm(page, text.content) : undefined);
}

function provenanceOf(
  title: FieldChoice | undefined,
  author: FieldChoice | undefined,
  date: FieldChoice | undefined,
): Provenance {
  return { title: title?.origin ?? null, author: author?.origin ?? null, published_date: date?.origin ?? null };
}

/** Completes a draft from the page's metadata, or says why it is not a valid article. */
export function finishArticle(page: Page, draft: Draft, options: FinishOptions): Article | Reason {
  const { source, settings, withCleanHtml } = options;
  const { rankers } = loadModel(settings.LEARNED_MODEL);
  const drafted = (value: string | undefined): FieldChoice | undefined =>
    value === undefined ? undefined : { value, origin: draft.origin ?? "selector" };
  const titleChoice = drafted(draft.title) ?? titleOf(page, rankers.title, settings.MIN_TITLE_CHARS);
  const title = titleChoice?.value ?? "";
  const whole = bodyBlocks(page, draft, title, settings);
  const blocks = withoutBoilerplate(whole, settings.SITE_BOILERPLATE);
  const content = contentOf(draft, whole, blocks);
  const refusal = whyRefused(page, draft, { title, content }, settings);
  if (refusal) return refusal;
  const author = drafted(draft.author) ?? authorOf(page, rankers.author);
  const date = drafted(draft.date) ?? publishedDateOf(page, rankers.date);
  const common = commonMetadata(page, blocks, content, provenanceOf(titleChoice, author, date), settings);
  return {
    url: page.url,
    title,
    content,
    markdown: common.markdown,
    author: author?.value ?? null,
    published_date: date?.value ?? null,
    source,
    extracted_at: new Date().toISOString(),
    metadata: Object.assign(
      common,
      { left_out: measureLeftOut(page, { kept: blocks, chosen: draft.blocks }) },
      draft.metadata?.({ title, content }),
    ),
    ...(withCleanHtml && { clean_html: writeCleanHtml(blocks, resolverOf(page)) }),
  };
}
