// Decides what each group of URLs is. `kinds.ts` has the possible answers. The way through:
//
// 1. Each sampled page of the group gets a kind, by the rules in `page-kind.ts`.
// 2. The group gets a kind from its URLs' hint and those pages' votes, by `groupKind` below.
// 3. The content groups are compared. One that repeats another is a `copy` (`copies.ts`), and a few undated pages
//    beside a news site's articles are `standing`.
//
// Nothing here fetches. The survey judges all groups afresh after each page that it adds to the sample.
import { countOf, tally } from "../../selectors/counting.ts";
import type { PageProfile } from "../pages/profile.ts";
import { areDated } from "../pages/site-kind.ts";
import { largestFirst, type UrlGroup } from "../urls/groups.ts";
import type { UrlHint } from "../urls/hints.ts";
import { ownKeys } from "../urls/url-parts.ts";
import { isSecondAddress, markCopies } from "./copies.ts";
import { contentPagesOf, isContent, type JudgedGroup, type PageKind, type SiteEvidence } from "./kinds.ts";
import { judgePage } from "./page-kind.ts";

/** These hints settle a group's kind, so its URLs are never sampled. */
const KIND_BY_HINT: Partial<Record<UrlHint, PageKind>> = {
  file: "file",
  account: "login",
  copy: "copy",
  filter: "filter",
};

/**
 * A group is content if more than this share of its votes say so. It is low, since a lost article is the worse fault.
 */
const MIN_CONTENT_SHARE = 1 / 3;
/** The share that it takes if the URLs suggest something else, by a hint or by being hubs. */
const MIN_CONTENT_SHARE_AGAINST_URL = 2 / 3;
/** One dead link says nothing of the others in its group. */
const MIN_PAGES_GONE = 3;
/** From this many URLs on, a group of undated pages is content in its own right. */
const MIN_UNDATED_GROUP = 6;

function isVotedContent(group: UrlGroup, votes: PageKind[]): boolean {
  const urlSuggestsOther = group.hint !== undefined || group.form === "hub";
  const needed = urlSuggestsOther ? MIN_CONTENT_SHARE_AGAINST_URL : MIN_CONTENT_SHARE;
  return votes.length > 0 && countOf(votes, (vote) => vote === "content") / votes.length > needed;
}

/** In a tie, the one that comes first. */
function commonest(votes: PageKind[]): PageKind | undefined {
  const counts = tally(votes);
  const most = Math.max(...counts.values());
  return votes.find((vote) => counts.get(vote) === most);
}

/** A listing under a query that names no section is one of a filter's endless combinations. */
function hasFilterQuery(group: UrlGroup): boolean {
  const keys = ownKeys(group);
  // In `/?c=3` and `/forum.php?f=3`, the query is all that can name the section.
  const namesSection = group.hint === "listing" || group.extension !== "" || group.segments.length === 0;
  return keys.length > 1 || (keys.length === 1 && !namesSection);
}

function isGone({ urls }: UrlGroup, pageKinds: (PageKind | undefined)[]): boolean {
  return pageKinds.length >= Math.min(MIN_PAGES_GONE, urls.length) && pageKinds.every((kind) => kind === "gone");
}

/** The first rule that applies gives the group's kind. Undefined while the sample has shown nothing of it. */
function groupKind(group: UrlGroup, pageKinds: (PageKind | undefined)[], site: SiteEvidence): PageKind | undefined {
  const kindByHint = group.hint && KIND_BY_HINT[group.hint];
  if (kindByHint) return kindByHint;
  if (isSecondAddress(group, site.known)) return "copy";

  const votes = pageKinds.filter((kind) => kind !== undefined && kind !== "gone");
  if (isVotedContent(group, votes)) return "content";
  if (group.hint === "calendar") return site.isKnownToEnd(group) ? "listing" : "calendar";
  if (group.hint === "standing") return "standing";

  const otherVote = commonest(votes.filter((vote) => vote !== "content"));
  if (otherVote === "listing" && hasFilterQuery(group)) return "filter";
  if (otherVote) return otherVote;
  return isGone(group, pageKinds) ? "gone" : undefined;
}

function judgeGroup(group: UrlGroup, site: SiteEvidence): JudgedGroup {
  const sampled = group.urls.filter((url) => site.samples.has(url));
  const sampledKinds = new Map(sampled.map((url) => [url, judgePage(url, group, site)]));
  return { ...group, sampledKinds, kind: groupKind(group, [...sampledKinds.values()], site) };
}

/** On a site of dated articles, a small group of undated pages is about the site itself. */
function markStandingPages(groups: JudgedGroup[], { samples, examplePages }: SiteEvidence): void {
  const [articles, ...others] = largestFirst(groups.filter(isContent));
  if (!articles || !areDated(contentPagesOf([articles], samples))) return;
  for (const group of others.filter(({ urls }) => urls.length < MIN_UNDATED_GROUP)) {
    const liesAboveArticles = group.segments.length === 1 && articles.segments.length > 1;
    const isStanding = (profile: PageProfile) => {
      const { article, record, pageRecord } = profile;
      if (record || pageRecord || examplePages.includes(profile)) return false;
      // Some systems give every page a date, so one at the top with no author counts as undated too.
      return !article?.published_date || (liesAboveArticles && !article.author);
    };
    if (contentPagesOf([group], samples).every(isStanding)) group.kind = "standing";
  }
}

export function judgeGroups(groups: readonly UrlGroup[], site: SiteEvidence): JudgedGroup[] {
  const judged = groups.map((group) => judgeGroup(group, site));
  markCopies(judged, site.samples);
  if (!site.isManual) markStandingPages(judged, site);
  return judged;
}
