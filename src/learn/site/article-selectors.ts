// Chooses `CUSTOM_SELECTORS` and `REMOVE_SELECTORS` for a site's articles.
import type { Article } from "../../core/article.ts";
import { DEFAULT_ORDER } from "../../core/extractor-names.ts";
import { lostMuch } from "../../core/left-out.ts";
import { articleBlocks } from "../../extract/chain.ts";
import { blocksOfMatch } from "../../extract/custom.ts";
import { textLength } from "../../extract/extractor.ts";
import { findDate } from "../../extract/metadata/dates.ts";
import { essence } from "../../extract/words.ts";
import type { Page } from "../../html/page.ts";
import { findFirst } from "../../html/tree.ts";
import { without } from "../../html/without.ts";
import type { Settings } from "../../spider/settings.ts";
import type { Learned } from "../selectors/choose.ts";
import { selectorOf } from "../selectors/custom-fields.ts";
import { isSameDay } from "../selectors/likeness.ts";
import { Frame } from "../template/frame.ts";
import { linesOf, MIN_REPEATS, type Sighting } from "../template/readings.ts";
import type { Removal } from "../template/removals.ts";
import { haveBylines } from "./body.ts";
import { factsOf, type PageFacts } from "./page-facts.ts";
import { agreeingContent, learnField, MIN_PAGES_FOR_SELECTORS, type TemplateField } from "./template.ts";
import { isEditorial } from "./verdicts.ts";

export interface ArticleSelectors {
  /** None without one for the content, which `custom` cannot do without. */
  fields: Partial<Record<TemplateField, Learned>>;
  removals: Removal[];
}

const NONE: ArticleSelectors = { fields: {}, removals: [] };
const MAX_STRAY_SHARE = 0.2;
/** Two readings of a page agree if their lengths differ by no more than this share. */
const MAX_DIFFERENCE = 0.03;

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
function sparingBylines(removals: readonly Removal[], pages: readonly PageFacts[]): Removal[] {
  const articles = new Map(pages.map(({ page, article }) => [page, article]));
  const isSigned = (sighting: Sighting) => {
    const article = articles.get(sighting.reading.page);
    return Boolean(article && showsByline(sighting, article));
  };
  return removals.filter(
    ({ kind, sightings }) => kind === "comments" || sightings.filter(isSigned).length * 2 < sightings.length,
  );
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
  const articles = pages.flatMap(({ page, article }) =>
    article ? { ...article, content: (read(page) ?? []).map(({ text }) => text).join("\n") } : [],
  );
  const isClean = frame.strayShare(css, removals) <= MAX_STRAY_SHARE && !haveBylines(articles);
  const isNeeded =
    articles.filter(({ metadata }) => lostMuch(metadata.left_out)).length > pages.length * MAX_STRAY_SHARE;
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
  // A thread's names and dates recur like a template, and are part of its text.
  if (pages.some(({ isThread }) => isThread)) return agreeing ? withFields(agreeing.content, [], agreeing.pages) : NONE;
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

/** For a spider that has crawled: the parts of the template that its articles still have. */
export function learnLeftovers(given: readonly Page[], settings: Settings): { removals: Removal[]; isManual: boolean } {
  const pages = given
    .map((page) => factsOf(without(page, settings.REMOVE_SELECTORS), settings))
    .filter(({ article }) => article);
  const isManual = !isEditorial(pages);
  if (pages.length < MIN_PAGES_FOR_SELECTORS || pages.some(({ isThread }) => isThread))
    return { removals: [], isManual };
  const stored = new Map(pages.map(({ page, article }) => [page, essence(article?.content ?? "")]));
  const isStored = (sighting: Sighting) => {
    const text = essence(
      linesOf(sighting)
        .map(({ block }) => block.text)
        .join(""),
    );
    return text !== "" && stored.get(sighting.reading.page)?.includes(text) === true;
  };
  // A selector takes all that its element holds, so only the generic extractors have a view of what is content.
  const generic = { ...settings, EXTRACTOR_ORDER: [...DEFAULT_ORDER] };
  const sample = pages.map(({ page }) => ({ page, extracted: new Set(articleBlocks(page, generic)) }));
  const leftovers = new Frame(sample, !isManual).removals.filter(
    ({ sightings }) => sightings.filter(isStored).length >= MIN_REPEATS,
  );
  return { removals: isManual ? leftovers : sparingBylines(leftovers, pages), isManual };
}
