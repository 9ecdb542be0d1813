// The terms in which pages and groups of URLs are judged.
import type { PageProfile, SampledUrls } from "../pages/profile.ts";
import type { UrlGroup } from "../urls/groups.ts";

/** What a page, or a whole group of URLs, is. The spider stores `content`, follows a `listing`, and skips the rest. */
export type PageKind =
  | "content"
  /** It is there for its links: a section, a tag, an index. */
  | "listing"
  /** A login, a search or a cart. */
  | "login"
  /** A second address of a content page. */
  | "copy"
  /** It is about the site itself, as "About us" is. */
  | "standing"
  /** A feed, or a file that is no page. */
  | "file"
  /** A listing in another order, or narrowed by a query. */
  | "filter"
  /** A date archive that may have no end. */
  | "calendar"
  /** It could not be had, or it says that there is no such page. */
  | "gone";

export interface JudgedGroup extends UrlGroup {
  /** Undefined while nothing is known. */
  kind: PageKind | undefined;
  /** The kind of each sampled URL. Undefined for a paywalled or empty page, which says nothing of its neighbours. */
  sampledKinds: ReadonlyMap<string, PageKind | undefined>;
}

/** All that has been learned of the site so far. */
export interface SiteEvidence {
  samples: SampledUrls;
  /** Every URL that a link, a sitemap or a feed has shown. */
  known: ReadonlySet<string>;
  /** The pages that the user has pointed to, and that show one of the example values. */
  examplePages: readonly PageProfile[];
  /** The content pages found so far are a manual's. */
  isManual: boolean;
  /** Whether a date archive was tried in a far year, and led no further. */
  isKnownToEnd(archive: UrlGroup): boolean;
}

export const isContent = ({ kind }: JudgedGroup) => kind === "content";

export const urlsOf = (groups: readonly UrlGroup[]) => groups.flatMap(({ urls }) => urls);

/** The group's sampled URLs whose pages were of one of these kinds. */
export const sampledAs = ({ sampledKinds }: JudgedGroup, ...wanted: (PageKind | undefined)[]) =>
  [...sampledKinds].filter(([, kind]) => wanted.includes(kind)).map(([url]) => url);

/** The sampled pages that are content, in groups that are content. Each is there once. */
export function contentPagesOf(groups: readonly JudgedGroup[], samples: SampledUrls): PageProfile[] {
  const urls = groups.filter(isContent).flatMap((group) => sampledAs(group, "content"));
  return [...new Set(urls.flatMap((url) => samples.get(url)?.profile ?? []))];
}
