// The `deny` patterns of a rule: they keep out the unwanted URLs that its `allow` patterns would take.
import { escapeRegex } from "../../crawl/advice.ts";
import type { JudgedGroup } from "../judge/kinds.ts";
import { isBookIndex, isLiteralSegment, patternOf } from "../urls/shape.ts";
import { afterHost } from "../urls/url-parts.ts";
import { ANY_START, distinctSorted, matcherFor } from "./patterns.ts";

const MAX_NAMED_URLS = 40;

export interface RuleSubjects {
  wantedUrls: readonly string[];
  unwantedGroups: readonly JudgedGroup[];
  /** Single pages within groups that are otherwise wanted. */
  unwantedUrls: readonly string[];
}

/** A file is known by its extension, and a feed by its last segment, wherever it lies. */
function filePattern(url: string, wantedUrls: readonly string[]): string {
  const ending = (/\.\w+$/.exec(url) ?? /\/[^/]+\/?$/.exec(url))?.[0];
  const isTelling = ending !== undefined && !wantedUrls.some((wanted) => wanted.endsWith(ending));
  return isTelling ? ANY_START + escapeRegex(ending) : escapeRegex(afterHost(url));
}

/** For this URL alone, with or without a final slash unless it has an extension. */
function exactPattern(url: string): string {
  const path = afterHost(url);
  return /\.\w+$/.test(path) ? escapeRegex(path) : `${escapeRegex(path.replace(/\/$/, ""))}/?`;
}

/** Whether the group's pattern says more than "any path of this depth", which could hide pages that were not seen. */
function hasTellingPattern(group: JudgedGroup): boolean {
  const { segments, paging, keys, hint } = group;
  const hasTellingPath =
    segments.length === 0 || segments.some(isLiteralSegment) || isBookIndex(group) || hint === "calendar";
  return hasTellingPath || paging !== "" || keys.length > 0;
}

/**
 * A whole group is denied by its pattern where that spares the wanted URLs. Otherwise its URLs are named one by one.
 */
export function exclusions(allow: string[], { wantedUrls, unwantedGroups, unwantedUrls }: RuleSubjects): string[] {
  const isAllowed = matcherFor(allow);
  const patterns: string[] = [];
  const singleUrls = unwantedUrls.filter(isAllowed);
  for (const group of unwantedGroups) {
    const allowed = group.urls.filter(isAllowed);
    if (allowed.length === 0) continue;
    const pattern = patternOf(group);
    if (group.kind === "file") patterns.push(...allowed.map((url) => filePattern(url, wantedUrls)));
    else if (hasTellingPattern(group) && !wantedUrls.some(matcherFor([pattern]))) patterns.push(pattern);
    else singleUrls.push(...allowed);
  }
  return distinctSorted([...patterns, ...singleUrls.slice(0, MAX_NAMED_URLS).map(exactPattern)]);
}
