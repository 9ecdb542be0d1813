// Spends a small number of requests where they tell most about a site.
//
// It reads the first page and the sitemaps. Then it goes round: group the known URLs, judge the groups, and fetch one
// more page. It ends when the requests are spent, or when no group has anything more to show.
import { PageError } from "../../core/errors.ts";
import type { Page } from "../../html/page.ts";
import { urlToCompare } from "../judge/idle-queries.ts";
import { judgeGroups } from "../judge/judge-groups.ts";
import { contentPagesOf, type JudgedGroup } from "../judge/kinds.ts";
import type { PageProfile, SampledUrls } from "../pages/profile.ts";
import { areDated, isEditorial } from "../pages/site-kind.ts";
import { groupUrls } from "../urls/groups.ts";
import { DateArchives } from "./date-archives.ts";
import type { Explorer } from "./explorer.ts";
import { nextToSample } from "./next-sample.ts";
import { PagedPosts, type PostPart } from "./paged-posts.ts";
import { findSitemaps, type SitemapListing } from "./sitemaps.ts";

export interface SiteSurvey {
  startUrls: string[];
  /** The URL that the crawl keeps under. */
  folder: string;
  groups: JudgedGroup[];
  samples: SampledUrls;
  sitemaps: SitemapListing[];
  /** The first few parts of each sampled post that has several. */
  pagedPosts: PostPart[][];
  /** The site's content pages are no posts, threads or products. */
  isManual: boolean;
}

/** Whether the site's content is dated posts, of which the new ones come first in its listings. */
export const isNews = ({ isManual, groups, samples }: SiteSurvey) =>
  !isManual && areDated(contentPagesOf(groups, samples));

export interface SurveyOptions {
  requests: number;
  /** The pages that the user has pointed to. They are sampled first. */
  exampleUrls: readonly string[];
  /** Those of the sampled pages that the user has pointed to, and that show an example. */
  examplePages(): PageProfile[];
}

/** Fewer content pages than this cannot show that a site has no dates or bylines. */
const MIN_MANUAL_PAGES = 3;
/** A page with fewer links than this opens no part of the site. */
const MIN_LINKS = 3;
/** After so many, the site is taken to have shut the crawler out. */
const MAX_REFUSALS_IN_A_ROW = 5;
const GONE_STATUSES = [404, 410];
/** What may follow a page's own path without being a page below it. */
const NOT_A_SUBPAGE = /^(?:page\/|feed|\?|$)/;

/** A URL like `/docs`, `/docs/` or `/docs/index.html` with pages below it means that part of the site. */
function folderOf(start: string, links: string[]): string {
  const { origin, pathname } = new URL(start);
  const lacksFinalSlash = /\/[^/.]+$/.test(pathname);
  const folder = origin + (lacksFinalSlash ? `${pathname}/` : pathname.replace(/\/(?:index|default)\.\w+$/i, "/"));
  const below = links.filter((link) => link.startsWith(folder) && !NOT_A_SUBPAGE.test(link.slice(folder.length)));
  return folder.endsWith("/") && below.length >= MIN_LINKS ? folder : `${origin}/`;
}

/** Whether the error suggests that the site refuses the crawler, and not that one page is missing or is none. */
function isRefusal({ code, reason }: PageError): boolean {
  const isGone = GONE_STATUSES.includes(reason.data?.status ?? 0);
  return !isGone && code !== "robots" && code !== "not_html";
}

class Surveyor {
  readonly #explorer: Explorer;
  readonly #options: SurveyOptions;
  readonly #archives: DateArchives;
  readonly #pagedPosts: PagedPosts;
  #isManual = false;
  /** How many content pages `#isManual` was decided on. */
  #contentPagesWeighed = 0;
  #refusalsInARow = 0;

  constructor(explorer: Explorer, options: SurveyOptions) {
    this.#explorer = explorer;
    this.#options = options;
    this.#archives = new DateArchives(explorer);
    this.#pagedPosts = new PagedPosts(explorer);
  }

  async survey(url: string): Promise<SiteSurvey> {
    const explorer = this.#explorer;
    const firstPage = await this.#sampleFirstPage(url);
    const { folder, startUrls } = await this.#sampleEntrances(url, firstPage);
    const sitemaps = await findSitemaps(firstPage, folder, explorer);
    explorer.addKnown(sitemaps.flatMap(({ pages }) => pages));
    const groups = await this.#sampleGroups(new URL(folder).pathname);
    const pagedPosts = this.#pagedPosts.posts;
    return { startUrls, folder, groups, samples: explorer.samples, sitemaps, pagedPosts, isManual: this.#isManual };
  }

  /** @throws PageError if the page cannot be had, or is a wall with no way past it */
  async #sampleFirstPage(url: string): Promise<Page> {
    const { page, wall } = await this.#explorer.sample(url);
    const isWalled = wall !== undefined && wall.code !== "app_shell";
    if (isWalled && this.#explorer.linksOf(page).length < MIN_LINKS) throw new PageError(wall.code, wall.message);
    return page;
  }

  /** Finds the crawl's folder, and samples the user's pages and the other pages that the crawl will start from. */
  async #sampleEntrances(url: string, firstPage: Page): Promise<Pick<SiteSurvey, "folder" | "startUrls">> {
    const explorer = this.#explorer;
    const start = explorer.ownUrl(firstPage.url ?? "") ?? url;
    // A frameset has no links of its own, so the crawl starts from each frame.
    const frames = firstPage
      .named("frame")
      .flatMap(({ attribs }) => explorer.ownUrl(firstPage.resolve(attribs.src) ?? start) ?? []);
    const folder = frames.length > 0 ? new URL(".", start).href : folderOf(start, explorer.linksOf(firstPage));
    const startsAtFolder = start.replace(/(?:\/index\.\w+|\/)?$/, "/") === folder;
    const folderPage = startsAtFolder ? [] : [folder];
    const pointedTo = this.#options.exampleUrls.flatMap((page) => explorer.ownUrl(page) ?? []);
    for (const entrance of [...pointedTo, ...frames, ...folderPage])
      if (!explorer.samples.has(entrance)) await this.#trySample(entrance);
    const workingFolderPage = folderPage.filter((page) => explorer.samples.get(page)?.profile);
    return { folder, startUrls: [...new Set([...workingFolderPage, start, ...frames])] };
  }

  async #sampleGroups(folderPath: string): Promise<JudgedGroup[]> {
    for (;;) {
      const groups = this.#judgeKnownUrls(folderPath);
      const contentPages = contentPagesOf(groups, this.#explorer.samples);
      const { reader, known } = this.#explorer;
      await reader.noteFindings({ addresses: known.size, contentPages: contentPages.length });
      const hasNews = this.#reconsiderManual(contentPages) || (await this.#lookFurther(groups, contentPages.length));
      if (!hasNews) return groups;
    }
  }

  #judgeKnownUrls(folderPath: string): JudgedGroup[] {
    const { samples, known } = this.#explorer;
    const isInFolder = (url: string) => `${new URL(url).pathname}/`.startsWith(folderPath);
    const urls = [...known].filter((url) => isInFolder(url) && !this.#pagedPosts.isLaterPage(url));
    return judgeGroups(groupUrls(urls, folderPath, this.#isManual), {
      samples,
      known,
      examplePages: this.#options.examplePages(),
      isManual: this.#isManual,
      isKnownToEnd: (archive) => this.#archives.isKnownToEnd(archive),
    });
  }

  /** True if the answer has changed. Only more pages can change it, so it cannot swing to and fro on the same ones. */
  #reconsiderManual(contentPages: PageProfile[]): boolean {
    if (contentPages.length <= this.#contentPagesWeighed) return false;
    const wasManual = this.#isManual;
    this.#contentPagesWeighed = contentPages.length;
    this.#isManual = contentPages.length >= MIN_MANUAL_PAGES && !isEditorial(contentPages);
    return this.#isManual !== wasManual;
  }

  /** Takes the first of these steps that there is need for. False if there is none, and the survey is over. */
  async #lookFurther(groups: JudgedGroup[], contentPages: number): Promise<boolean> {
    const requestsLeft = await this.#requestsLeft();
    if (this.#pagedPosts.noteContent(groups)) return true;
    if (requestsLeft <= 0) return false;
    if (await this.#pagedPosts.tryNextPost(groups, requestsLeft)) return true;
    const archive = this.#archives.untriedAmong(groups);
    if (archive) {
      await this.#archives.tryFarYear(archive);
      return true;
    }
    const url = urlToCompare(groups, this.#explorer.samples) ?? nextToSample(groups, contentPages, requestsLeft);
    if (url !== undefined) await this.#trySample(url);
    return url !== undefined;
  }

  async #requestsLeft(): Promise<number> {
    if (this.#refusalsInARow >= MAX_REFUSALS_IN_A_ROW) return 0;
    return this.#options.requests - (await this.#explorer.reader.requestCount());
  }

  async #trySample(url: string): Promise<void> {
    try {
      await this.#explorer.sample(url);
      this.#refusalsInARow = 0;
    } catch (error) {
      if (!(error instanceof PageError)) throw error;
      if (isRefusal(error)) this.#refusalsInARow++;
    }
  }
}

/** @throws PageError if the first page cannot be had */
export function surveySite(url: string, explorer: Explorer, options: SurveyOptions): Promise<SiteSurvey> {
  return new Surveyor(explorer, options).survey(url);
}
