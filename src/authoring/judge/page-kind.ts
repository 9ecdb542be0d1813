// Judges one sampled page, by what it shows and by what its URL suggests.
import type { PageProfile } from "../pages/profile.ts";
import { shareTemplate } from "../pages/same-template.ts";
import { SEVERAL_TEASERS } from "../pages/teasers.ts";
import type { UrlGroup } from "../urls/groups.ts";
import { isBookIndex } from "../urls/shape.ts";
import { ownKeys } from "../urls/url-parts.ts";
import type { PageKind, SiteEvidence } from "./kinds.ts";

const LONG_TEXT_CHARS = 600;
/** A manual's pages are often short. */
const LONG_TEXT_CHARS_IN_MANUAL = 300;
const MIN_TEASER_SHARE = 0.5;
/** Matches the regex that a shape has for `/page1.html`. */
const NUMBERED_FILE = /\\d\+\\\.html?$/;

interface PageCase {
  profile: PageProfile;
  /** The group of the page's URL. */
  group: UrlGroup;
  site: SiteEvidence;
}

/** The first rule that applies gives the page's kind. A page with no kind has no vote on its group's. */
const PAGE_RULES: { when(page: PageCase): boolean; kind: PageKind | undefined }[] = [
  { when: isIndexOfBook, kind: "listing" },
  { when: showsExample, kind: "content" },
  { when: describesOneRecord, kind: "content" },

  { when: isArticleBehindLogin, kind: undefined },
  { when: asksToLogIn, kind: "login" },
  { when: saysNotFound, kind: "gone" },
  { when: isHiddenByWall, kind: undefined },

  { when: isForumThread, kind: "content" },
  { when: declaresListing, kind: "listing" },
  { when: showsOneRecord, kind: "content" },
  { when: isMostlyTeasers, kind: "listing" },

  { when: outweighsListingUrl, kind: "content" },
  { when: hasListingUrl, kind: "listing" },
  { when: hasStandingUrl, kind: "standing" },

  { when: isListOfLinks, kind: "listing" },
  { when: hasArticle, kind: "content" },
  { when: resemblesExample, kind: "content" },
  { when: isHub, kind: "listing" },
];

const textChars = ({ article }: PageProfile) => article?.content.length ?? 0;

function isIndexOfBook({ group }: PageCase): boolean {
  return isBookIndex(group);
}

function showsExample({ profile, site }: PageCase): boolean {
  return site.examplePages.includes(profile);
}

/** A product, a job or an event. A category's page often describes its first product, and is a listing all the same. */
function describesOneRecord(page: PageCase): boolean {
  const { record, teasers } = page.profile;
  const seemsCategory = isHub(page) || (hasListingUrl(page) && teasers > 0);
  return record !== undefined && !seemsCategory;
}

/** A record that the page does not declare may be a misreading, so the URL must not suggest anything else. */
function showsOneRecord(page: PageCase): boolean {
  return page.profile.pageRecord !== null && page.group.hint === undefined && !isHub(page) && !isHomePage(page);
}

/** One article for members only must not make its whole group a login. */
function isArticleBehindLogin({ profile, group }: PageCase): boolean {
  return profile.wall?.code === "login_wall" && group.form === "long";
}

/** A password field alone is not enough, since some sites have one on every page. */
function asksToLogIn({ profile, group }: PageCase): boolean {
  const isLoginForm = profile.asksForPassword && textChars(profile) < LONG_TEXT_CHARS && group.form === "short";
  return isLoginForm || profile.wall?.code === "login_wall";
}

function saysNotFound(page: PageCase): boolean {
  return isHiddenByWall(page) && page.profile.wall?.code === "soft_404";
}

/**
 * A paywall, a consent form or a bot check stands in place of the page. Two pages do not count as hidden: one that
 * waits for its scripts, since the sample has already tried it in a browser; and one that is mostly links, since a crawl
 * can follow those in spite of the wall.
 */
function isHiddenByWall({ profile: { wall, isMostlyLinks } }: PageCase): boolean {
  return wall !== undefined && wall.code !== "app_shell" && !isMostlyLinks;
}

/** A forum's home page shows the latest posts, and is no thread. */
function isForumThread(page: PageCase): boolean {
  const { isThread, pageRecord, article } = page.profile;
  return (isThread || pageRecord?.type === "thread") && article !== null && !isHomePage(page);
}

function isHomePage({ group }: PageCase): boolean {
  return group.segments.length === 0 && ownKeys(group).length === 0;
}

function declaresListing({ profile }: PageCase): boolean {
  return profile.declares === "listing";
}

/** One teaser is enough where the URL already suggests a listing. */
function isMostlyTeasers(page: PageCase): boolean {
  const { profile, site } = page;
  const seemsListing = hasListingUrl(page) || isHub(page);
  const hasCode = [...profile.extracted].some(({ kind }) => kind === "code");
  // A manual's headings often link to what they describe, and so look like teasers.
  const isPageOfManual = site.isManual && !profile.isMostlyLinks && (hasCode || !seemsListing);
  const needed = seemsListing ? 1 : SEVERAL_TEASERS;
  return !isPageOfManual && profile.teaserShare > MIN_TEASER_SHARE && profile.teasers >= needed;
}

/** A long text under a listing's URL, such as a manual's first page, or a book in files named `page1.html` and on. */
function outweighsListingUrl(page: PageCase): boolean {
  const { profile, group, site } = page;
  const mayBeContent = !isHub(page) || site.isManual || NUMBERED_FILE.test(group.paging);
  const isLong = textChars(profile) >= (site.isManual ? LONG_TEXT_CHARS_IN_MANUAL : LONG_TEXT_CHARS);
  return hasListingUrl(page) && mayBeContent && isLong && profile.teasers === 0 && !profile.isMostlyLinks;
}

function hasListingUrl({ group }: PageCase): boolean {
  return group.hint === "listing" || group.hint === "calendar";
}

function hasStandingUrl({ group }: PageCase): boolean {
  return group.hint === "standing";
}

/** A post that is a round-up of links is content, if it declares that it is an article. */
function isListOfLinks(page: PageCase): boolean {
  const isRoundUp = page.profile.declares === "article" && hasArticle(page) && !isHub(page);
  return page.profile.isMostlyLinks && !isRoundUp;
}

function hasArticle({ profile }: PageCase): boolean {
  return profile.article !== null;
}

/** A product's page may have too little text for an article, but it has the template of the user's example. */
function resemblesExample(page: PageCase): boolean {
  return !isHub(page) && page.site.examplePages.some((example) => shareTemplate(example, page.profile));
}

function isHub({ group }: PageCase): boolean {
  return group.form === "hub";
}

/** The kind of a URL that has been sampled. */
export function judgePage(url: string, group: UrlGroup, site: SiteEvidence): PageKind | undefined {
  const profile = site.samples.get(url)?.profile;
  if (!profile) return "gone";
  return PAGE_RULES.find(({ when }) => when({ profile, group, site }))?.kind;
}
