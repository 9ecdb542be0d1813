// Chooses `CUSTOM_SELECTORS` and `REMOVE_SELECTORS` for a site's articles.
import type { Article } from "../../core/article.ts";
import { lostMuch } from "../../core/left-out.ts";
import { blocksOfMatch } from "../../extract/custom.ts";
import { textLength } from "../../extract/extractor.ts";
import { findDate } from "../../extract/metadata/dates.ts";
import { proseChars } from "../../extract/trafilatura/regions.ts";
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { findFirst } from "../../html/tree.ts";
import { without } from "../../html/without.ts";
import type { Learned } from "../../selectors/choose.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { isSameDay } from "../../selectors/likeness.ts";
import { Frame } from "../../selectors/template/frame.ts";
import { linesOf, type Sighting } from "../../selectors/template/readings.ts";
import type { Removal } from "../../selectors/template/removals.ts";
import { haveBylines } from "./body.ts";
import type { PageFacts } from "./page-facts.ts";
import { isEditorial, isShop } from "./site-kind.ts";
import { agreeingContent, learnField, MIN_PAGES_FOR_SELECTORS, type TemplateField } from "./template.ts";

export interface ArticleSelectors {
  /** None without one for the content, which `custom` cannot do without. */
  fields: Partial<Record<TemplateField, Learned>>;
  removals: Removal[];
}

const NONE: ArticleSelectors = { fields: {}, removals: [] };
const MAX_STRAY_SHARE = 0.2;
/** Once the generic extractors cut this many sampled pages, a stray line on each page is the lesser fault. */
const MIN_CUT_PAGES = 2;
/** Two readings of a page agree if their lengths differ by no more than this share. */
const MAX_DIFFERENCE = 0.03;
/** A page is worse if this share of its text is lost, or is scraps that were added. */
const MAX_CHANGE = 0.15;

export const selectorsOf = (removals: readonly Removal[]) => removals.map(({ css }) => selectorOf(css));

function contentReader(content: string, removals: readonly Removal[]) {
  const removed = selectorsOf(removals);
  return (page: Page) => {
    const [match] = selectorOf(content).select(without(page, removed).document, 1);
    return match === undefined ? undefined : blocksOfMatch(match);
  };
}

/** Learns again from half of the pages, and counts the others on which that gives the same text. */
function checked(css: string, removals: readonly Removal[], pages: readonly PageFacts[], frame: Frame): Learned {
  const learning = pages.filter((_, index) => index % 2 === 1);
  const checking = pages.filter((_, index) => index % 2 === 0);
  const trial = new Frame(learning, frame.site.isEditorial);
  const tried = trial.container() ?? css;
  const readByTrial = contentReader(tried, trial.removalsWithin(tried));
  const read = contentReader(css, removals);
  const agreeing = checking.filter(({ page }) => {
    const wanted = textLength(read(page) ?? []);
    return wanted > 0 && Math.abs(textLength(readByTrial(page) ?? []) - wanted) <= wanted * MAX_DIFFERENCE;
  });
  return { css, learned_from: learning.length, checked_on: checking.length, agreed: agreeing.length };
}

/** Whether the article's author or date was read from the page's text, and this region shows it. */
function showsByline(sighting: Sighting, { author, published_date, metadata: { provenance } }: Article): boolean {
  const texts = linesOf(sighting).map(({ block }) => block.text);
  const { element } = sighting.region;
  const time = element.name === "time" ? element : findFirst(element, ({ name }) => name === "time");
  const isInHead = (origin: string | null) => origin === "meta" || origin === "json-ld";
  const showsAuthor = author !== null && texts.some((text) => text.includes(author.replace(/,.*/, "")));
  const showsDate =
    published_date !== null &&
    (time !== undefined || texts.some((text) => isSameDay(findDate(text) ?? "", published_date)));
  return (showsAuthor && !isInHead(provenance.author)) || (showsDate && !isInHead(provenance.published_date));
}

/** Elements are removed before the author and the date are read, so one that is their only source must stay. */
export function sparingBylines(removals: readonly Removal[], pages: readonly PageFacts[]): Removal[] {
  const articles = new Map(pages.map(({ page, article }) => [page, article]));
  const isSigned = (sighting: Sighting) => {
    const article = articles.get(sighting.reading.page);
    return Boolean(article && showsByline(sighting, article));
  };
  return removals.filter(
    ({ kind, sightings }) => kind === "comments" || sightings.filter(isSigned).length * 2 < sightings.length,
  );
}

/** Whether the reader keeps nearly all that the generic extractors take, and adds little but prose, code and tables. */
function improvesOnGeneric(read: ReturnType<typeof contentReader>, pages: readonly PageFacts[]): boolean {
  const isScrap = (block: Block) => block.kind === "paragraph" && proseChars(block) === 0;
  const lacking = (blocks: readonly Block[], others: readonly Block[]) => {
    const texts = new Set(others.map(({ text }) => text));
    return blocks.filter(({ text }) => !texts.has(text));
  };
  const worsened = pages.filter(({ page, extracted }) => {
    const generic = [...extracted];
    const own = read(page) ?? generic;
    const losesText = textLength(lacking(generic, own)) > textLength(generic) * MAX_CHANGE;
    return losesText || textLength(lacking(own, generic).filter(isScrap)) > textLength(own) * MAX_CHANGE;
  });
  return worsened.length <= pages.length * MAX_STRAY_SHARE;
}

/** The template's own container, unless it adds a byline or other strays to articles that were whole without it. */
function framedArticles(
  frame: Frame,
  pages: readonly PageFacts[],
): { content: Learned; removals: Removal[] } | undefined {
  const css = frame.container();
  if (css === undefined) return undefined;
  const removals = sparingBylines(frame.removalsWithin(css), pages);
  const read = contentReader(css, removals);
  if (!improvesOnGeneric(read, pages)) return undefined;
  const articles = pages.flatMap(({ page, article }) =>
    article ? { ...article, content: (read(page) ?? []).map(({ text }) => text).join("\n") } : [],
  );
  const isClean = frame.strayShare(css, removals) <= MAX_STRAY_SHARE && !haveBylines(articles);
  const isNeeded = articles.filter(({ metadata }) => lostMuch(metadata.left_out)).length >= MIN_CUT_PAGES;
  return isClean || isNeeded ? { content: checked(css, removals, pages, frame), removals } : undefined;
}

function withFields(content: Learned, removals: Removal[], pages: readonly PageFacts[]): ArticleSelectors {
  const removed = selectorsOf(removals);
  const cleaned = pages.map((facts) => ({ ...facts, page: without(facts.page, removed) }));
  const matches = (css: string, { page }: PageFacts) => selectorOf(css).select(page.document, 1).length > 0;
  const title = learnField("title", cleaned);
  // `custom` gives up on a page where the title's selector fails, which would waste the content's.
  const isSafe = title && cleaned.every((facts) => matches(title.css, facts) || !matches(content.css, facts));
  const fields = {
    title: isSafe && title,
    content,
    author: learnField("author", cleaned),
    date: learnField("date", cleaned),
  };
  return { fields: Object.fromEntries(Object.entries(fields).filter(([, learned]) => learned)), removals };
}

function editorialSelectors(pages: readonly PageFacts[]): ArticleSelectors {
  const agreeing = agreeingContent(pages);
  // A thread's names and dates, and a product's facts, recur like a template and are part of the text.
  if (pages.some(({ isThread }) => isThread) || isShop(pages))
    return agreeing ? withFields(agreeing.content, [], agreeing.pages) : NONE;
  const frame = new Frame(pages, true);
  const framed = !agreeing || frame.isCutBy(agreeing.content.css) ? framedArticles(frame, pages) : undefined;
  if (framed) return withFields(framed.content, framed.removals, pages);
  if (!agreeing) return NONE;
  const removals = sparingBylines(frame.removalsWithin(agreeing.content.css), pages);
  return withFields(agreeing.content, removals, agreeing.pages);
}

function manualSelectors(pages: readonly PageFacts[]): ArticleSelectors {
  const frame = new Frame(pages, false);
  const css = frame.container();
  if (css === undefined) return NONE;
  const removals = frame.removalsWithin(css);
  // A manual has no bylines, and its headlines have more forms than a sample shows.
  return { fields: { content: checked(css, removals, pages, frame) }, removals };
}

export function learnArticleSelectors(pages: readonly PageFacts[]): ArticleSelectors {
  if (pages.length < MIN_PAGES_FOR_SELECTORS) return NONE;
  return isEditorial(pages) ? editorialSelectors(pages) : manualSelectors(pages);
}
