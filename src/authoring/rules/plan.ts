// Turns the judged groups of URLs into rules: one for each callback, and one for the pages that are only followed.
// A rule allows as much as the evidence suggests, and then denies what that would take by mistake.
import { escapeRegex } from "../../crawl/advice.ts";
import { contentPagesOf, isContent, type JudgedGroup, sampledAs, urlsOf } from "../judge/kinds.ts";
import { areDated } from "../pages/site-kind.ts";
import type { SiteSurvey } from "../sample/survey.ts";
import { finalExtension, patternOf } from "../urls/shape.ts";
import { depthOfFolder, ownKeys } from "../urls/url-parts.ts";
import { exclusions } from "./exclusions.ts";
import { generalised } from "./generalise.ts";
import { listingPatterns } from "./listings.ts";
import { ANY_PATH, matcherFor, oneOf } from "./patterns.ts";

/** Each pattern matches all that follows a URL's host. `spelling.ts` writes them as a spider file has them. */
export interface RulePlan {
  allow: string[];
  deny: string[];
}

export interface LinkPlan {
  /** By callback. */
  content: Map<string, RulePlan>;
  follow: RulePlan;
  /** Some listings may have URLs like the content's, so the crawl must tell them by their pages: `SKIP_LISTINGS`. */
  skipsListings: boolean;
}

/** Content in this many patterns is taken to lie all over the crawl's folder. */
const MIN_PATTERNS_FOR_WHOLE_FOLDER = 3;
/** A few links with a query do not make a manual a site of scripts. */
const MIN_PLAIN_SHARE_IN_MANUAL = 0.8;

/** What all of the rules depend on. */
interface SiteOutline extends SiteSurvey {
  folderPath: string;
  folderDepth: number;
  content: JudgedGroup[];
  /** The listings, and the groups that nothing is known of, which may lead to content. */
  followed: JudgedGroup[];
  /** One rule stores all pages in the folder, but for those that it denies. */
  storesWholeFolder: boolean;
  /** `SKIP_LISTINGS` would lose none of the sampled threads or other records. To a crawl, short posts can look like teasers. */
  canSkipListings: boolean;
  /** The sampled listings and logins within groups that are stored. */
  strays: string[];
}

const hasQuery = ({ keys }: JudgedGroup) => keys.length > 0;
const isUnhintedListing = ({ kind, hint }: JudgedGroup) => kind === "listing" && hint === undefined;
const isMostlyLinks = (url: string, { samples }: SiteSurvey) => samples.get(url)?.profile?.isMostlyLinks === true;

/** A manual's pages lie at any depth, in more folders than a sample can visit. */
function liesAllOverFolder(content: JudgedGroup[], { isManual, samples }: SiteSurvey): boolean {
  const plain = content.filter((group) => !hasQuery(group));
  const neededPlainShare = isManual ? MIN_PLAIN_SHARE_IN_MANUAL : 1;
  if (urlsOf(plain).length < urlsOf(content).length * neededPlainShare) return false;
  const depths = new Set(plain.map(({ segments }) => segments.length));
  const isSpread = depths.size > 1 || new Set(plain.map(patternOf)).size >= MIN_PATTERNS_FOR_WHOLE_FOLDER;
  if (!isManual) return isSpread && !areDated(contentPagesOf(content, samples));
  const areStaticFiles = plain.every(({ extension, paging }) => /html?$/.test(extension + paging));
  return isSpread || areStaticFiles;
}

/** In a manual, one real page among a group's listings is reason to let the crawl look at each of the others. */
function isListingWithContent(group: JudgedGroup): boolean {
  return isUnhintedListing(group) && sampledAs(group, "content").length > 0;
}

function outlineOf(survey: SiteSurvey, callbackCount: number): SiteOutline {
  const { groups, samples } = survey;
  const folderPath = new URL(survey.folder).pathname;
  const content = groups.filter(isContent);
  const storesWholeFolder = callbackCount === 1 && liesAllOverFolder(content, survey);
  const stored = storesWholeFolder ? [...content, ...groups.filter(isListingWithContent)] : content;
  const isUnknownPath = (group: JudgedGroup) => group.kind === undefined && ownKeys(group).length === 0;
  return {
    ...survey,
    folderPath,
    folderDepth: depthOfFolder(folderPath),
    content,
    followed: groups.filter((group) => group.kind === "listing" || isUnknownPath(group)),
    storesWholeFolder,
    canSkipListings: !contentPagesOf(content, samples).some(
      (page) => (page.isThread || page.pageRecord) && page.isMostlyLinks,
    ),
    strays: stored.flatMap((group) => sampledAs(group, "listing", "login")),
  };
}

/** For any page in the folder that ends as the content does, such as in `.html`. */
function wholeFolderPattern({ folderPath, content }: SiteOutline): string {
  const extensions = [...new Set(content.map(finalExtension))];
  return escapeRegex(folderPath) + ANY_PATH + (extensions.includes("") ? "" : oneOf(extensions));
}

/** Nothing is known against the group. A link that was dead in the sample may work tomorrow. */
function mayBeContent({ kind, hint, form }: JudgedGroup, { storesWholeFolder }: SiteOutline): boolean {
  if (hint !== undefined) return false;
  return kind === "gone" || (kind === undefined && (storesWholeFolder || form !== "hub"));
}

/**
 * In a manual, a folder's first page may be a real one. The crawl can tell, if it could for those that were sampled.
 */
function isLeftToCrawl(group: JudgedGroup, site: SiteOutline): boolean {
  if (!site.storesWholeFolder || !isUnhintedListing(group)) return false;
  const areToldByLinks =
    site.canSkipListings && [...group.sampledKinds.keys()].every((url) => isMostlyLinks(url, site));
  return areToldByLinks || isListingWithContent(group);
}

/** No pattern tells these copies from the wanted pages, and the crawl joins them to their originals. */
function isLookalikeCopy(group: JudgedGroup, wanted: JudgedGroup[]): boolean {
  const hasWantedPattern = wanted.some((other) => patternOf(other) === patternOf(group));
  return group.kind === "copy" && group.hint === undefined && hasWantedPattern;
}

function contentRule(wanted: JudgedGroup[], site: SiteOutline): RulePlan {
  const patternsOf = (groups: JudgedGroup[]) => generalised(groups, site.folderDepth).map(patternOf).sort();
  const allow = site.storesWholeFolder
    ? [wholeFolderPattern(site), ...patternsOf(wanted.filter(hasQuery))]
    : patternsOf(wanted);
  const isTolerated = (group: JudgedGroup) =>
    mayBeContent(group, site) || isLeftToCrawl(group, site) || isLookalikeCopy(group, wanted);
  const isSkippedByCrawl = (url: string) => site.canSkipListings && isMostlyLinks(url, site);
  const deny = exclusions(allow, {
    wantedUrls: urlsOf(wanted).filter((url) => !site.strays.includes(url)),
    unwantedGroups: site.groups.filter((group) => !wanted.includes(group) && !isTolerated(group)),
    unwantedUrls: site.strays.filter((url) => !isSkippedByCrawl(url)),
  });
  return { allow, deny };
}

function followedPatterns(site: SiteOutline): string[] {
  const { followed, content, strays, folderPath, folderDepth } = site;
  if (site.storesWholeFolder)
    return [escapeRegex(folderPath) + ANY_PATH, ...listingPatterns(followed.filter(hasQuery), folderDepth)];
  const withStrays = content.filter(({ sampledKinds }) => strays.some((url) => sampledKinds.has(url)));
  return listingPatterns([...followed, ...withStrays], folderDepth);
}

function followRule(site: SiteOutline): RulePlan {
  const allow = followedPatterns(site);
  const wanted = [...site.followed, ...site.content];
  // These cost a request each, and lead into no trap, so they are not worth a pattern.
  const isHarmless = ({ kind }: JudgedGroup) => kind === "gone" || kind === "standing";
  const unwantedGroups = site.groups.filter((group) => !wanted.includes(group) && !isHarmless(group));
  return { allow, deny: exclusions(allow, { wantedUrls: urlsOf(wanted), unwantedGroups, unwantedUrls: [] }) };
}

function mayStoreListings(contentRules: RulePlan[], site: SiteOutline): boolean {
  const isAllowed = matcherFor(contentRules.flatMap(({ allow }) => allow));
  const allowsKnownListing = urlsOf(site.groups.filter(isUnhintedListing)).some(isAllowed);
  // A sample easily misses the few tables of contents among a manual's pages.
  const isUndated = !areDated(contentPagesOf(site.content, site.samples));
  return allowsKnownListing || isUndated || site.strays.length > 0;
}

export function planLinks(survey: SiteSurvey, contentByCallback: ReadonlyMap<string, JudgedGroup[]>): LinkPlan {
  const site = outlineOf(survey, contentByCallback.size);
  const content = new Map([...contentByCallback].map(([callback, groups]) => [callback, contentRule(groups, site)]));
  return {
    content,
    follow: followRule(site),
    skipsListings: site.canSkipListings && mayStoreListings([...content.values()], site),
  };
}
