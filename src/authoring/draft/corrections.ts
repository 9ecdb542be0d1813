// The parts of a new spider that are written only where the defaults would get the sampled pages wrong.
import { escapeRegex } from "../../crawl/advice.ts";
import { runChain } from "../../extract/chain.ts";
import type { RecordType } from "../../selectors/records.ts";
import type { Settings } from "../../spider/settings.ts";
import { haveBylines } from "../site/body.ts";
import { originalOf } from "../site/copies.ts";
import { unexpectedDateOrder } from "../site/date-order.ts";
import { canonicalAsWritten, type PageFacts } from "../site/page-facts.ts";
import type { Survey } from "../site/survey.ts";
import type { Draft } from "./draft.ts";

const MIN_SHORT_PAGES = 2;

export function draftDateOrder(draft: Draft, css: string | undefined, pages: readonly PageFacts[]): void {
  const order =
    css &&
    unexpectedDateOrder(
      css,
      pages.map(({ page }) => page),
    );
  if (!order) return;
  const basis = `${order.proofs} sampled dates can only be read with the ${order.first} first`;
  draft.set(
    ["settings", "FIELDS", "published_date"],
    { css, to_text: true, processors: [{ type: "parse_datetime", languages: [order.language] }] },
    `${basis}.`,
  );
  draft.weigh(`dates with the ${order.first} first`, order.proofs, order.proofs, basis);
}

/** `pages` include those that were too short to be judged. `settings` have the selectors and the boilerplate. */
export function draftShortest(draft: Draft, pages: readonly PageFacts[], settings: Settings): void {
  const lenient = { ...settings, MIN_CONTENT_CHARS: 1, CUSTOM_PARAGRAPHS: true };
  const read = pages.flatMap(({ page, article: judged }) => {
    const { article } = runChain({ fetched: page }, lenient);
    // Any page has some short text. A post has it in the site's template, or has a date.
    return article && (judged || article.source === "custom" || article.published_date) ? article : [];
  });
  const short = read.map(({ content }) => content.length).filter((chars) => chars < settings.MIN_CONTENT_CHARS);
  if (short.length >= MIN_SHORT_PAGES)
    draft.set(
      ["settings", "MIN_CONTENT_CHARS"],
      Math.ceil(Math.min(...short) / 2),
      `${short.length} sampled pages have under ${settings.MIN_CONTENT_CHARS} characters, and the shortest ${Math.min(...short)}.`,
    );
  if (read.length > 0 && haveBylines(read) && !pages.some(({ isThread }) => isThread))
    draft.warnings.push(
      "The content includes a byline or a date, since no element holds the text alone. REMOVE_SELECTORS can take it out, but the author and date must then come from the page's metadata.",
    );
}

/** A crawl joins the copies of a page by their `canonical_url`, which only articles have by themselves. */
export function draftCanonical(
  draft: Draft,
  callback: string,
  type: RecordType,
  pages: readonly PageFacts[],
  { samples }: Survey,
): void {
  const copy = pages.find(({ page }) => originalOf(page.url ?? "", samples) !== undefined);
  const written = copy && canonicalAsWritten(copy.page);
  if (!written) return;
  const folder = /^\/[^/]+\//.exec(written)?.[0];
  const toAbsolute = folder && [
    { type: "regex", pattern: `(${escapeRegex(folder)}.*)` },
    { type: "replace", old: folder, new: new URL(folder, copy.page.url ?? "").href },
  ];
  const describesRecord = `//script[@type="application/ld+json"][contains(., "${type}")] or //*[contains(@itemtype, "${type}")]`;
  draft.set(
    ["callbacks", callback, "extract", "canonical_url"],
    { xpath: `//link[@rel="canonical"][${describesRecord}]/@href`, ...(toAbsolute && { processors: toAbsolute }) },
    `Joins the addresses of one page. It matches only beside a ${type}, so that it never makes an item alone.`,
  );
}
