// Finds the groups of URLs that only lead to pages which have another address.
import { urlKey, withoutFragment } from "../../core/urls.ts";
import { countOf } from "../../selectors/counting.ts";
import type { SampledUrls } from "../pages/profile.ts";
import type { UrlGroup } from "../urls/groups.ts";
import { ownKeys, withoutQuery } from "../urls/url-parts.ts";
import { isContent, type JudgedGroup, urlsOf } from "./kinds.ts";

const MIN_LINKED_ORIGINALS_SHARE = 0.95;
/** What a later page, or a folder's first page, adds to an address. */
const PAGE_ENDING = /\/(?:page[-/])?\d+\/?$|\/index\.\w+$|\?.*/;

const lastSegment = (url: string) => /([^/]*)\/?$/.exec(withoutQuery(url))?.[1] ?? "";

/** Links such as `/story?from=home` and `#/guide?id=setup`, to pages that are linked without the query too. */
export function isSecondAddress(group: UrlGroup, known: ReadonlySet<string>): boolean {
  if (ownKeys(group).length === 0 || group.hint !== undefined || group.form === "hub") return false;
  const plainUrls = [...new Set(group.urls.map(withoutQuery))];
  // With one short path, as in `/view?id=7`, it is the query that picks the page.
  const pathPicksPage = plainUrls.length > 1 || group.form === "long";
  return pathPicksPage && plainUrls.every((url) => known.has(url));
}

/** The canonical address that a sampled page names, if that is not its own. */
export function originalOf(url: string, samples: SampledUrls): string | undefined {
  const profile = samples.get(url)?.profile;
  if (!profile?.canonical) return undefined;
  const own = withoutFragment(profile.page.url ?? "");
  return urlKey(profile.canonical) === urlKey(own) ? undefined : profile.canonical;
}

/** The groups that were judged to be content, and the sample that they were judged by. */
interface ContentGroups {
  groups: JudgedGroup[];
  /** By `urlKey`. */
  groupOfUrl: ReadonlyMap<string, JudgedGroup>;
  samples: SampledUrls;
}

/** Such as `/products/` for `/collections/sale/products/kettle`. Undefined unless the original has the same name. */
function folderOfOriginals({ sampledKinds }: JudgedGroup, samples: SampledUrls): string | undefined {
  const [url = ""] = sampledKinds.keys();
  const name = lastSegment(url);
  const original = originalOf(url, samples);
  if (!original || name === "" || lastSegment(original) !== name || withoutQuery(original) !== original)
    return undefined;
  return original.slice(0, original.lastIndexOf(name));
}

/** Where some pages are linked by their second address alone, skipping those addresses would lose the pages. */
function areOriginalsLinked(group: JudgedGroup, { groups, groupOfUrl, samples }: ContentGroups): boolean {
  const folder = folderOfOriginals(group, samples);
  if (folder === undefined) return true;
  const copies = urlsOf(groups.filter((other) => folderOfOriginals(other, samples) === folder));
  const hasLinkedOriginal = (url: string) =>
    ["", "/"].some((slash) => groupOfUrl.has(urlKey(folder + lastSegment(url) + slash)));
  return countOf(copies, hasLinkedOriginal) >= copies.length * MIN_LINKED_ORIGINALS_SHARE;
}

function isCopyOfOtherContent(group: JudgedGroup, content: ContentGroups): boolean {
  const sampled = [...group.sampledKinds.keys()];
  const isStoredByOtherGroup = (url: string | undefined) => {
    const other = url === undefined ? undefined : content.groupOfUrl.get(urlKey(url));
    return other !== undefined && other !== group && isContent(other);
  };
  // Content under a listing's URL may be an article's later page, or the `index.html` of a folder that is stored.
  const extendsStoredUrl = (url: string) => {
    const first = url.replace(PAGE_ENDING, "");
    return first !== url && [first, `${first}/`].some(isStoredByOtherGroup);
  };
  if (group.hint === "listing") return sampled.every(extendsStoredUrl);
  const namesStoredOriginal = (url: string) => isStoredByOtherGroup(originalOf(url, content.samples));
  return sampled.every(namesStoredOriginal) && areOriginalsLinked(group, content);
}

/** Changes the kind to `copy` for each content group whose sampled pages all belong to another content group. */
export function markCopies(all: JudgedGroup[], samples: SampledUrls): void {
  const groups = all.filter(isContent);
  const groupOfUrl = new Map(groups.flatMap((group) => group.urls.map((url) => [urlKey(url), group] as const)));
  for (const group of groups) if (isCopyOfOtherContent(group, { groups, groupOfUrl, samples })) group.kind = "copy";
}
