// Spends a small number of requests where they tell most about a site.
import { PageError } from "../../core/errors.ts";
import { hashText } from "../../core/random.ts";
import { queryTrial } from "./copies.ts";
import type { Explorer } from "./explorer.ts";
import type { PageFacts } from "./page-facts.ts";
import { PagedPosts } from "./paged-posts.ts";
import { isEditorial } from "./site-kind.ts";
import { findSitemaps, type Listed } from "./sitemaps.ts";
import { groupUrls, patternOf, type UrlGroup } from "./url-shapes.ts";
import { contentFacts, type JudgedGroup, judgeGroups, type Sample } from "./verdicts.ts";

export interface Survey {
  startUrls: string[];
  /** The URL that the crawl keeps under. */
  folder: string;
  groups: JudgedGroup[];
  samples: ReadonlyMap<string, Sample>;
  listed: Listed[];
  pagedPosts: PagedPosts;
  /** Its content pages are no posts, threads or products. */
  isManual: boolean;
}

export interface SurveyOptions {
  requests: number;
  /** The sampled pages that the user has pointed to as showing an example. */
  examples(): PageFacts[];
  /** Fetched first. */
  pages: readonly string[];
}

/** Selectors are learned from half of these, and checked on the others. */
const NEEDED_CONTENT_PAGES = 14;
const ENOUGH_CONTENT_PAGES = 30;
const MIN_MANUAL_PAGES = 3;
const MIN_LINKS_IN_FOLDER = 3;
const FAR_YEAR = "2087";
const MAX_REFUSALS_IN_A_ROW = 5;

/** A URL like `/docs/` or `/docs/index.html` with pages below it means that part of the site. */
function folderOf(start: string, links: string[]): string {
  const { origin, pathname } = new URL(start);
  const path = /\/[^/.]+$/.test(pathname) ? `${pathname}/` : pathname.replace(/\/(?:index|default)\.\w+$/i, "/");
  const below = links.filter(
    (link) => link.startsWith(origin + path) && !/^(?:page\/|feed|\?|$)/.test(link.slice(origin.length + path.length)),
  );
  return path.endsWith("/") && below.length >= MIN_LINKS_IN_FOLDER ? origin + path : `${origin}/`;
}

const unsampled = ({ urls, kinds }: JudgedGroup) => urls.filter((url) => !kinds.has(url));

function samplesWanted({ kind, role, urls }: JudgedGroup, contentPages: number, isMixed: boolean): number {
  if (role === "calendar") return 1;
  if (kind === "content") return contentPages < ENOUGH_CONTENT_PAGES || isMixed ? urls.length : 3;
  // The first few pages of a manual may all be tables of contents.
  if (role === undefined && contentPages === 0) return urls.length;
  return isMixed || role === undefined ? 6 : 3;
}

function worthOf(group: JudgedGroup, contentPages: number): number {
  const { kind, role, urls, kinds } = group;
  if (unsampled(group).length === 0 || ["file", "login", "copy", "filter", "gone", "standing"].includes(kind ?? ""))
    return 0;
  const isMixed = new Set(kinds.values()).size > 1;
  return kinds.size >= samplesWanted(group, contentPages, isMixed)
    ? 0
    : (Math.log2(2 + urls.length) * (kind === "content" || isMixed ? 1.5 : role ? 0.6 : 1)) / (1 + kinds.size) ** 1.3;
}

function nextUrl(groups: JudgedGroup[], contentPages: number, requestsLeft: number): string | undefined {
  const content = groups.filter((group) => group.kind === "content" && worthOf(group, contentPages) > 0);
  const pool = content.length > 0 && requestsLeft <= NEEDED_CONTENT_PAGES - contentPages ? content : groups;
  const [best] = pool
    .filter((group) => worthOf(group, contentPages) > 0)
    .sort((a, b) => worthOf(b, contentPages) - worthOf(a, contentPages));
  // By a hash of the path, so that the choice is spread over the site and is the same each time.
  const draw = (url: string) =>
    hashText(
      url
        .replace(/^\w+:\/\/[^/]*/, "")
        .split("")
        .reverse()
        .join(""),
    );
  return best && unsampled(best).sort((a, b) => draw(a) - draw(b))[0];
}

/** Asks for the same archive in a far year. One that links on from there has no end. */
async function isEndless({ urls: [url = ""] }: UrlGroup, explorer: Explorer): Promise<boolean> {
  const far = url.replace(/(?<=[/=].*[/=])(?:19|20)\d\d/, FAR_YEAR);
  if (far === url) return true;
  try {
    return explorer
      .linksOf((await explorer.read(far)).facts.page)
      .some((link) => /[/=]208[678]/.test(link.slice(new URL(link).origin.length)));
  } catch (error) {
    if (error instanceof PageError) return false;
    throw error;
  }
}

const isDayOrNamed = ({ urls: [url = ""] }: UrlGroup) =>
  /\d{4}[-/]\d\d?[-/]\d\d?|calend|kalend/i.test(url.slice(new URL(url).origin.length));

/** @throws PageError if the first page cannot be had */
export async function surveySite(
  url: string,
  explorer: Explorer,
  { requests, examples, pages }: SurveyOptions,
): Promise<Survey> {
  const { samples, known, prober } = explorer;
  const first = await explorer.sample(url);
  if (first.wall && first.wall.code !== "app_shell" && explorer.linksOf(first.page).length < MIN_LINKS_IN_FOLDER)
    throw new PageError(first.wall.code, first.wall.message);
  const start = explorer.own(first.page.url ?? "") ?? url;
  // A crawl follows no frames, so it starts from each.
  const frames = first.page
    .named("frame")
    .flatMap(({ attribs }) => explorer.own(first.page.resolve(attribs.src) ?? start) ?? []);
  const folder = frames.length > 0 ? new URL(".", start).href : folderOf(start, explorer.linksOf(first.page));
  const { pathname } = new URL(folder);
  let refusals = 0;
  async function trySample(address: string): Promise<void> {
    try {
      await explorer.sample(address);
      refusals = 0;
    } catch (error) {
      if (!(error instanceof PageError)) throw error;
      if (![404, 410].includes(error.reason.data?.status ?? 0) && error.code !== "robots" && error.code !== "not_html")
        refusals++;
    }
  }
  const isTop = start.replace(/(?:\/index\.\w+|\/)?$/, "/") === folder;
  for (const address of [...pages.flatMap((page) => explorer.own(page) ?? []), ...frames, ...(isTop ? [] : [folder])])
    if (!samples.has(address)) await trySample(address);
  const listed = await findSitemaps(first.page, folder, explorer);
  explorer.note(listed.flatMap((list) => list.pages));

  const endless = new Map<string, boolean>();
  const pagedPosts = new PagedPosts(explorer);
  let isManual = false;
  let contentPages = 0;
  for (;;) {
    const inFolder = [...known].filter(
      (address) => `${new URL(address).pathname}/`.startsWith(pathname) && !pagedPosts.isLaterPage(address),
    );
    const groups = judgeGroups(groupUrls(inFolder, pathname, isManual), {
      isManual,
      samples,
      known,
      examples: examples(),
      isEndless: (group) => endless.get(patternOf(group)),
    });
    const content = contentFacts(groups, samples);
    // Only more pages can change this verdict, so it cannot swing to and fro on the same ones.
    if (content.length > contentPages) {
      const wasManual: boolean = isManual;
      contentPages = content.length;
      isManual = contentPages >= MIN_MANUAL_PAGES && !isEditorial(content);
      if (isManual !== wasManual) continue;
    }
    const left = refusals < MAX_REFUSALS_IN_A_ROW ? requests - (await prober.requestCount()) : 0;
    if (await pagedPosts.examine(groups, left)) continue;
    const archive = groups.find(
      (group) =>
        group.kind === "calendar" && group.kinds.size > 0 && !isDayOrNamed(group) && !endless.has(patternOf(group)),
    );
    const next = queryTrial(groups, samples) ?? nextUrl(groups, content.length, left);
    if (left > 0 && archive) endless.set(patternOf(archive), await isEndless(archive, explorer));
    else if (left > 0 && next) await trySample(next);
    else
      return {
        startUrls: [...new Set([...(isTop || !samples.get(folder)?.facts ? [] : [folder]), start, ...frames])],
        folder,
        groups,
        samples,
        listed,
        pagedPosts,
        isManual,
      };
  }
}
