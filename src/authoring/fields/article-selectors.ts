// Chooses `CUSTOM_SELECTORS` and `REMOVE_SELECTORS` for a site's articles. There are two ways to find the content:
//
// - by agreement: the element that holds just what the generic extractors take (`field-selectors.ts`);
// - by template: the element around all that differs from page to page, less the template's parts (`SiteTemplate`).
//
// A manual goes by template. Posts have more around them that differs from page to page, so they try agreement first.
import { lostMuch } from "../../core/left-out.ts";
import { blocksOfMatch } from "../../extract/custom.ts";
import { textLength } from "../../extract/extractor.ts";
import { proseChars } from "../../extract/trafilatura/regions.ts";
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import type { LearnedSelector } from "../../selectors/choose.ts";
import { countOf, splitInHalves } from "../../selectors/counting.ts";
import { firstMatch, selectorOf } from "../../selectors/custom-fields.ts";
import type { TemplateRemoval } from "../../selectors/template/removals.ts";
import { SiteTemplate } from "../../selectors/template/site-template.ts";
import type { PageProfile } from "../pages/profile.ts";
import { hasThreads, isEditorial, isShop } from "../pages/site-kind.ts";
import { haveBylines } from "./body.ts";
import { sparingBylines } from "./bylines.ts";
import { agreeingContent, learnField, MIN_PAGES_FOR_SELECTORS, type SelectorField } from "./field-selectors.ts";

export interface ArticleSelectors {
  /** Empty if none was found for the content, which the `custom` extractor cannot do without. */
  fields: Partial<Record<SelectorField, LearnedSelector>>;
  removals: TemplateRemoval[];
}

/** The content's element, and what to take out of it. */
interface ContentChoice {
  css: string;
  removals: TemplateRemoval[];
}

const NO_SELECTORS: ArticleSelectors = { fields: {}, removals: [] };
/** The share of the pages on which the template's element may have stray lines, or may give a worse text. */
const MAX_FAULTY_SHARE = 0.2;
/** Once the generic extractors cut this many sampled pages, a stray line on each page is the lesser fault. */
const MIN_CUT_PAGES = 2;
/** Two texts of a page agree if their lengths differ by no more than this share. */
const MAX_LENGTH_DIFFERENCE = 0.03;
/** A page's text is worse if this share of it is lost, or is scraps that were added. */
const MAX_CHANGE = 0.15;

const withoutRemovals = (page: Page, removals: readonly TemplateRemoval[]) =>
  without(
    page,
    removals.map(({ css }) => selectorOf(css)),
  );

/** What the choice makes of a page. Undefined if its selector matches nothing. */
function contentOf(page: Page, { css, removals }: ContentChoice): readonly Block[] | undefined {
  const match = firstMatch(css, withoutRemovals(page, removals));
  return match === undefined ? undefined : blocksOfMatch(match);
}

/** Learns the template again from half of the pages, and counts the others on which that gives the same text. */
function crossChecked(choice: ContentChoice, pages: readonly PageProfile[], { isEditorial }: SiteTemplate) {
  const { learning, checking } = splitInHalves(pages);
  const trial = new SiteTemplate(learning, isEditorial);
  const trialCss = trial.container() ?? choice.css;
  const trialChoice = { css: trialCss, removals: trial.removalsWithin(trialCss) };
  const agreed = countOf(checking, ({ page }) => {
    const chars = textLength(contentOf(page, choice) ?? []);
    const trialChars = textLength(contentOf(page, trialChoice) ?? []);
    return chars > 0 && Math.abs(trialChars - chars) <= chars * MAX_LENGTH_DIFFERENCE;
  });
  return { css: choice.css, learned_from: learning.length, checked_on: checking.length, agreed };
}

function blocksMissingFrom(others: readonly Block[], blocks: readonly Block[]): Block[] {
  const texts = new Set(others.map(({ text }) => text));
  return blocks.filter(({ text }) => !texts.has(text));
}

/** Whether the choice loses what the generic extractors take, or adds much that is no prose, code or table. */
function isWorseThanGeneric({ page, extracted }: PageProfile, choice: ContentChoice): boolean {
  const generic = [...extracted];
  const own = contentOf(page, choice) ?? generic;
  const isScrap = (block: Block) => block.kind === "paragraph" && proseChars(block) === 0;
  const lost = blocksMissingFrom(own, generic);
  const addedScraps = blocksMissingFrom(generic, own).filter(isScrap);
  return textLength(lost) > textLength(generic) * MAX_CHANGE || textLength(addedScraps) > textLength(own) * MAX_CHANGE;
}

/** The template's own container, unless it adds a byline or other strays to articles that were whole without it. */
function contentByTemplate(template: SiteTemplate, pages: readonly PageProfile[]): ContentChoice | undefined {
  const css = template.container();
  if (css === undefined) return undefined;
  const choice = { css, removals: sparingBylines(template.removalsWithin(css), pages) };
  const worsePages = countOf(pages, (profile) => isWorseThanGeneric(profile, choice));
  if (worsePages > pages.length * MAX_FAULTY_SHARE) return undefined;
  const textOf = (page: Page) => (contentOf(page, choice) ?? []).map(({ text }) => text).join("\n");
  const articles = pages.flatMap(({ page, article }) => (article ? { ...article, content: textOf(page) } : []));
  const isClean = template.strayShare(css, choice.removals) <= MAX_FAULTY_SHARE && !haveBylines(articles);
  const isNeeded = countOf(articles, ({ metadata }) => lostMuch(metadata.left_out)) >= MIN_CUT_PAGES;
  return isClean || isNeeded ? choice : undefined;
}

/**
 * Adds the selectors for the title, the author and the date. They are learned from the pages as a crawl will clean
 * them.
 */
function withOtherFields(content: LearnedSelector, removals: TemplateRemoval[], pages: readonly PageProfile[]) {
  const cleaned = pages.map((profile) => ({ ...profile, page: withoutRemovals(profile.page, removals) }));
  const title = learnField("title", cleaned);
  const author = learnField("author", cleaned);
  const date = learnField("date", cleaned);
  // `custom` gives up on a page where the title's selector fails, which would waste the content's.
  const withContent = cleaned.filter(({ page }) => firstMatch(content.css, page));
  const isTitleSafe = title && withContent.every(({ page }) => firstMatch(title.css, page));
  const fields = { ...(isTitleSafe && { title }), content, ...(author && { author }), ...(date && { date }) };
  return { fields, removals };
}

function editorialSelectors(pages: readonly PageProfile[]): ArticleSelectors {
  const agreeing = agreeingContent(pages);
  // A thread's names and dates, and a product's facts, recur like a template and are part of the text.
  if (hasThreads(pages) || isShop(pages))
    return agreeing ? withOtherFields(agreeing.content, [], agreeing.pages) : NO_SELECTORS;
  const template = new SiteTemplate(pages, true);
  const agreementFails = !agreeing || template.isCutBy(agreeing.content.css);
  const byTemplate = agreementFails ? contentByTemplate(template, pages) : undefined;
  if (byTemplate) return withOtherFields(crossChecked(byTemplate, pages, template), byTemplate.removals, pages);
  if (!agreeing) return NO_SELECTORS;
  const removals = sparingBylines(template.removalsWithin(agreeing.content.css), pages);
  return withOtherFields(agreeing.content, removals, agreeing.pages);
}

/** Only the content gets a selector. A manual has no bylines, and its headlines have more forms than a sample shows. */
function manualSelectors(pages: readonly PageProfile[]): ArticleSelectors {
  const template = new SiteTemplate(pages, false);
  const css = template.container();
  if (css === undefined) return NO_SELECTORS;
  const removals = template.removalsWithin(css);
  return { fields: { content: crossChecked({ css, removals }, pages, template) }, removals };
}

export function learnArticleSelectors(pages: readonly PageProfile[]): ArticleSelectors {
  if (pages.length < MIN_PAGES_FOR_SELECTORS) return NO_SELECTORS;
  return isEditorial(pages) ? editorialSelectors(pages) : manualSelectors(pages);
}
