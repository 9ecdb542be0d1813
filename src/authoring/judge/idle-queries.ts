// Finds the query keys that are idle: a page is the same without them, as it is without `?ref=home`.
import type { SampledUrls } from "../pages/profile.ts";
import { ownKeys, withoutQuery } from "../urls/url-parts.ts";
import type { JudgedGroup } from "./kinds.ts";

/** Whether the group leads to content, and it is the paths, not the queries, that seem to tell its pages apart. */
function mayHaveIdleQuery(group: JudgedGroup): boolean {
  const { kind, hint, urls } = group;
  const leadsToContent = (kind === "content" || kind === "copy") && hint === undefined;
  if (!leadsToContent || ownKeys(group).length === 0 || urls.some((url) => url.includes("#"))) return false;
  return new Set(urls.map(withoutQuery)).size * 2 >= urls.length;
}

/** Undefined until the page's canonical address has told, or the page has been sampled with and without its query. */
function isQueryIdle(url: string, samples: SampledUrls): boolean | undefined {
  const withQuery = samples.get(url);
  const plain = samples.get(withoutQuery(url));
  if (withQuery?.profile?.canonical === withoutQuery(url)) return true;
  if (!withQuery || !plain) return undefined;
  const first = withQuery.profile?.article;
  const second = plain.profile?.article;
  return Boolean(first && second && first.title === second.title && first.content === second.content);
}

/** For each of the group's URLs that has been compared, whether its query was idle. */
function comparisonsOf(group: JudgedGroup, samples: SampledUrls): boolean[] {
  return mayHaveIdleQuery(group) ? group.urls.flatMap((url) => isQueryIdle(url, samples) ?? []) : [];
}

/** The next URL to sample, if some group still needs a page compared with and without its query. */
export function urlToCompare(groups: readonly JudgedGroup[], samples: SampledUrls): string | undefined {
  const needsComparison = (group: JudgedGroup) =>
    mayHaveIdleQuery(group) && group.urls.length > 1 && comparisonsOf(group, samples).length === 0;
  const urls = groups.find(needsComparison)?.urls ?? [];
  const isHalfCompared = (url: string) => samples.has(url) || samples.has(withoutQuery(url));
  const url = urls.find(isHalfCompared) ?? urls[0];
  return url !== undefined && samples.has(url) ? withoutQuery(url) : url;
}

/** The keys that were seen to make no difference, and that no other group needs. */
export function idleKeys(groups: readonly JudgedGroup[], samples: SampledUrls): string[] {
  const hasIdleQuery = (group: JudgedGroup) => {
    const comparisons = comparisonsOf(group, samples);
    return comparisons.length > 0 && !comparisons.includes(false);
  };
  const needsItsQuery = (group: JudgedGroup) => {
    const picksContent = group.kind === "content" && !mayHaveIdleQuery(group);
    const picksListing = group.kind === "listing" && group.hint !== undefined && group.segments.length > 0;
    return picksContent || picksListing || comparisonsOf(group, samples).includes(false);
  };
  const needed = new Set(groups.filter(needsItsQuery).flatMap(({ keys }) => keys));
  return [...new Set(groups.filter(hasIdleQuery).flatMap(ownKeys))].filter((key) => !needed.has(key));
}
