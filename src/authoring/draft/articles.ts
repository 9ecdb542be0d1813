// The parts of a new spider that decide how it reads an article.
import { DEFAULT_ORDER } from "../../core/extractor-names.ts";
import type { ItemValues } from "../../core/item.ts";
import { describeLoss, type LostPages, lossFix, NO_LOST_PAGES, withLostPage } from "../../core/left-out.ts";
import { buildSpider } from "../../spider/spider.ts";
import { type ArticleSelectors, learnArticleSelectors } from "../site/article-selectors.ts";
import { isWordPress, learnNextPage, type Pager, WORDPRESS_PAGER } from "../site/next-page.ts";
import type { PageFacts } from "../site/page-facts.ts";
import type { PagedPosts } from "../site/paged-posts.ts";
import { learnField, learnSiteBoilerplate } from "../site/template.ts";
import { draftDateOrder, draftShortest } from "./corrections.ts";
import type { Draft } from "./draft.ts";

const REMOVED = ["settings", "REMOVE_SELECTORS"];
const GENERIC_CHOICE = "generic extractors, no selectors";
const CONTENT_CHOICES = ["content: ", GENERIC_CHOICE];
/** One sampled page that loses much stands for many, so the spider needs a look however well the others went. */
const MAX_CONFIDENCE_WITH_LOSS = 0.6;

function draftSelectors(draft: Draft, { fields, removals }: ArticleSelectors): void {
  draft.set(["settings", "CUSTOM_SELECTORS"], {}, "Each was checked on pages that it was not learned from.");
  for (const [field, { css, agreed, checked_on }] of Object.entries(fields)) {
    draft.set(["settings", "CUSTOM_SELECTORS", field], css);
    draft.weigh(
      `${field}: ${css}`,
      agreed,
      checked_on,
      `right on ${agreed} of ${checked_on} pages that it was not learned from`,
    );
  }
  draft.set(["settings", "CUSTOM_PARAGRAPHS"], true);
  if (removals.length === 0) return;
  draft.set(REMOVED, [], "The site's template, where it lies within the content's element.");
  for (const { css, kind, pages } of removals) draft.append(REMOVED, css, `On ${pages} of the sampled pages: ${kind}`);
}

/** Gives the selectors, the content's first. `unjudged` lie among the articles, and have too little text to tell. */
export function draftArticles(draft: Draft, pages: PageFacts[], unjudged: PageFacts[]): string[] {
  const articles = pages.filter(({ article }) => article);
  const selectors = learnArticleSelectors(articles);
  const { fields, removals } = selectors;
  if (fields.content) draftSelectors(draft, selectors);
  else
    draft.weigh(
      GENERIC_CHOICE,
      articles.length,
      pages.length,
      `they read ${articles.length} of ${pages.length} sampled pages; no stable selector gives just their text`,
    );
  const { settings } = buildSpider({
    settings: {
      CUSTOM_SELECTORS: Object.fromEntries(Object.entries(fields).map(([field, { css }]) => [field, css])),
      REMOVE_SELECTORS: removals.map(({ css }) => css),
      EXTRACTOR_ORDER: ["custom", ...DEFAULT_ORDER],
      MIN_TITLE_CHARS: 1,
    },
  });
  const boilerplate = learnSiteBoilerplate(articles, settings);
  if (boilerplate.length > 0)
    draft.set(
      ["settings", "SITE_BOILERPLATE"],
      boilerplate,
      "Text that the site repeats in the same place, which is left out of its articles.",
    );
  draft.set(
    ["settings", "MIN_TITLE_CHARS"],
    1,
    "The rules choose the pages, so a short title is no reason to reject one.",
  );
  draftShortest(draft, [...pages, ...unjudged], { ...settings, SITE_BOILERPLATE: boilerplate });
  draftDateOrder(draft, (fields.content ? fields.date : learnField("date", articles))?.css, articles);
  return [fields.content, fields.title].flatMap((learned) => learned?.css ?? []);
}

function draftPager(draft: Draft, { next, rows }: Pager, comment: string): void {
  for (const css of rows) draft.append(REMOVED, css, "The links between a post's pages");
  draft.set(["settings", "NEXT_PAGE_SELECTOR"], next, comment);
}

export function draftNextPage(draft: Draft, { posts }: PagedPosts, pages: readonly PageFacts[]): void {
  const [example] = posts;
  if (!example) {
    // A sample easily misses the few such posts, and WordPress marks their links alike in all themes.
    if (pages.some(({ page }) => isWordPress(page)))
      draftPager(draft, WORDPRESS_PAGER, "Joins the pages of a post that WordPress has split. The sample had none.");
    return;
  }
  const url = example[0]?.page.url;
  const pager = learnNextPage(posts, pages);
  if (!pager) {
    draft.doubt(CONTENT_CHOICES, MAX_CONFIDENCE_WITH_LOSS, "only the first page of a post is stored");
    draft.warnings.push(`${url} goes on over several pages. Name its link to the next one in NEXT_PAGE_SELECTOR.`);
    return;
  }
  draftPager(draft, pager, `Joins the pages of a post, like ${url}`);
  const checked = posts.flat().length + pages.length - posts.length;
  draft.weigh(
    `next page: ${pager.next}`,
    checked,
    checked,
    `right on ${checked} pages, of which ${posts.flat().length} are parts of posts`,
  );
}

/** `items` are what the finished spider makes of the sampled pages. */
export function weighLosses(draft: Draft, items: readonly ItemValues[]): LostPages {
  const lost = items.reduce(withLostPage, NO_LOST_PAGES);
  if (lost.count === 0) return lost;
  const counted = `${lost.count} of ${items.length} sampled pages lose much of their text`;
  const wholeShare = (items.length - lost.count + 1) / (items.length + 2);
  draft.doubt(CONTENT_CHOICES, Math.min(wholeShare, MAX_CONFIDENCE_WITH_LOSS), counted);
  for (const { url, source, left_out } of lost.worst)
    draft.warnings.push(`${url} loses ${describeLoss(left_out.body)}. ${lossFix(source)}`);
  return lost;
}
