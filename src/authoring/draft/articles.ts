// The parts of a new spider that decide how it reads an article.
import { DEFAULT_ORDER } from "../../core/extractor-names.ts";
import { articleBlocks, runChain } from "../../extract/chain.ts";
import { confirmedBoilerplate } from "../../selectors/template/boilerplate.ts";
import type { Settings } from "../../spider/settings.ts";
import { buildSpider } from "../../spider/spider.ts";
import { type ArticleSelectors, learnArticleSelectors } from "../fields/article-selectors.ts";
import { haveBylines } from "../fields/body.ts";
import { unexpectedDateOrder } from "../fields/date-order.ts";
import { learnField } from "../fields/field-selectors.ts";
import type { PageProfile } from "../pages/profile.ts";
import { hasThreads, isEditorial } from "../pages/site-kind.ts";
import type { SpiderDraft } from "./draft.ts";

/** One short page may be an accident. This many show that the site has short posts. */
const MIN_SHORT_PAGES = 2;

function draftSelectors(draft: SpiderDraft, { fields, removals }: ArticleSelectors): void {
  draft.setting("CUSTOM_SELECTORS", {}, "Each was checked on pages that it was not learned from.");
  for (const [field, { css, agreed, checked_on: checked }] of Object.entries(fields)) {
    draft.set(["settings", "CUSTOM_SELECTORS", field], css);
    const basis = `right on ${agreed} of ${checked} pages that it was not learned from`;
    draft.addFieldChoice(field, css, { agreed, checked }, basis);
  }
  draft.setting("CUSTOM_PARAGRAPHS", true);
  if (removals.length === 0) return;
  draft.setting("REMOVE_SELECTORS", [], "The site's template, where it lies within the content's element.");
  for (const { css, kind, pages } of removals)
    draft.append(["settings", "REMOVE_SELECTORS"], css, `On ${pages} of the sampled pages: ${kind}`);
}

function chooseGenericExtractors(draft: SpiderDraft, agreed: number, checked: number): void {
  const basis = `they read ${agreed} of ${checked} sampled pages; no stable selector gives just their text`;
  draft.contentChoices.push(draft.addChoice("generic extractors, no selectors", { agreed, checked }, basis));
}

/** The settings with which the spider will read its articles, as far as they are known. */
function settingsWith({ fields, removals }: ArticleSelectors): Settings {
  const settings = {
    CUSTOM_SELECTORS: Object.fromEntries(Object.entries(fields).map(([field, { css }]) => [field, css])),
    REMOVE_SELECTORS: removals.map(({ css }) => css),
    EXTRACTOR_ORDER: ["custom", ...DEFAULT_ORDER],
    MIN_TITLE_CHARS: 1,
  };
  return buildSpider({ settings }).settings;
}

/** It is learned from what the selectors take in, since that is what must be cleaned. */
function draftBoilerplate(draft: SpiderDraft, articles: PageProfile[], settings: Settings) {
  const texts = articles.map(({ page }) => articleBlocks(page, settings) ?? []);
  const boilerplate = confirmedBoilerplate(texts, { isManual: !isEditorial(articles) });
  const comment = "Text that the site repeats in the same place, which is left out of its articles.";
  if (boilerplate.length > 0) draft.setting("SITE_BOILERPLATE", boilerplate, comment);
  return boilerplate;
}

/** The posts that the settings would make of the pages, if there were no lower limit on their length. */
function postsOfAnyLength(pages: readonly PageProfile[], settings: Settings) {
  const lenient = { ...settings, MIN_CONTENT_CHARS: 1, CUSTOM_PARAGRAPHS: true };
  return pages.flatMap((profile) => {
    const { article } = runChain({ fetched: profile.page }, lenient);
    // Any page has some short text. A post has it in the site's template, or has a date.
    const isPost = article && (profile.article || article.source === "custom" || article.published_date);
    return isPost ? article : [];
  });
}

function draftShortest(draft: SpiderDraft, lengths: number[], { MIN_CONTENT_CHARS }: Settings): void {
  const short = lengths.filter((chars) => chars < MIN_CONTENT_CHARS);
  if (short.length < MIN_SHORT_PAGES) return;
  const shortest = Math.min(...short);
  const comment = `${short.length} sampled pages have under ${MIN_CONTENT_CHARS} characters, and the shortest ${shortest}.`;
  draft.setting("MIN_CONTENT_CHARS", Math.ceil(shortest / 2), comment);
}

function draftDateOrder(draft: SpiderDraft, css: string, articles: readonly PageProfile[]): void {
  const pages = articles.map(({ page }) => page);
  const order = unexpectedDateOrder(css, pages);
  if (!order) return;
  const { first, language, proofs } = order;
  const basis = `${proofs} sampled dates can only be read with the ${first} first`;
  const directive = { css, to_text: true, processors: [{ type: "parse_datetime", languages: [language] }] };
  draft.set(["settings", "FIELDS", "published_date"], directive, `${basis}.`);
  draft.addChoice(`dates with the ${first} first`, { agreed: proofs, checked: proofs }, basis);
}

/** `unjudged` are sampled pages among the articles that had too little text to tell what they are. */
export function draftArticles(draft: SpiderDraft, pages: PageProfile[], unjudged: PageProfile[]): ArticleSelectors {
  const articles = pages.filter(({ article }) => article);
  const selectors = learnArticleSelectors(articles);
  const { content, date } = selectors.fields;
  if (content) draftSelectors(draft, selectors);
  else chooseGenericExtractors(draft, articles.length, pages.length);

  const settings = settingsWith(selectors);
  const boilerplate = draftBoilerplate(draft, articles, settings);
  draft.setting("MIN_TITLE_CHARS", 1, "The rules choose the pages, so a short title is no reason to reject one.");

  const allPages = [...pages, ...unjudged];
  const posts = postsOfAnyLength(allPages, { ...settings, SITE_BOILERPLATE: boilerplate });
  const lengths = posts.map((post) => post.content.length);
  draftShortest(draft, lengths, settings);
  if (posts.length > 0 && haveBylines(posts) && !hasThreads(allPages))
    draft.warnings.push(
      "The content includes a byline or a date, since no element holds the text alone. REMOVE_SELECTORS can take it out, but the author and date must then come from the page's metadata.",
    );

  // The date has a selector already only if the content has one.
  const dateCss = (content ? date : learnField("date", articles))?.css;
  if (dateCss) draftDateOrder(draft, dateCss, articles);
  return selectors;
}
