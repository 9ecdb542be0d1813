// Finds the groups of URLs that only lead to pages which have another address.
import { urlKey, withoutFragment } from "../../core/urls.ts";
import { ownKeys, type UrlGroup } from "./url-shapes.ts";
import type { JudgedGroup, SiteEvidence } from "./verdicts.ts";

type Samples = SiteEvidence["samples"];

const MIN_KNOWN_ORIGINALS = 0.95;

export const bare = (url: string) => url.replace(/\?[^#]*$/, "");
const nameOf = (url: string) => /([^/]*)\/?$/.exec(bare(url))?.[1] ?? "";

/** Links such as `/story?from=home` and `#/guide?id=setup`, to pages that are linked without the query too. */
export function isSecondAddress(group: UrlGroup, known: ReadonlySet<string>): boolean {
  const stems = new Set(group.urls.map(bare));
  return (
    ownKeys(group).length > 0 &&
    group.role === undefined &&
    group.form !== "hub" &&
    (stems.size > 1 || group.form === "long") &&
    [...stems].every((stem) => known.has(stem))
  );
}

/** Whether its paths, rather than its queries, seem to tell its pages apart. */
const mayHaveIdleQuery = (group: JudgedGroup) =>
  (group.kind === "content" || group.kind === "copy") &&
  group.role === undefined &&
  ownKeys(group).length > 0 &&
  !group.urls.some((url) => url.includes("#")) &&
  new Set(group.urls.map(bare)).size * 2 >= group.urls.length;

/** Nothing until the page, or its address without the query, has told. */
function isQueryIdle(url: string, samples: Samples): boolean | undefined {
  const [own, plain] = [url, bare(url)].map((address) => samples.get(address));
  if (own?.facts?.canonical === bare(url)) return true;
  if (!own || !plain) return undefined;
  const [first, second] = [own.facts?.article, plain.facts?.article];
  return Boolean(first && second && first.title === second.title && first.content === second.content);
}

const trialsOf = ({ urls }: JudgedGroup, samples: Samples) => urls.flatMap((url) => isQueryIdle(url, samples) ?? []);

/** The next page to fetch in order to compare a page with and without its query. */
export function queryTrial(groups: readonly JudgedGroup[], samples: Samples): string | undefined {
  const group = groups.find(
    (own) => mayHaveIdleQuery(own) && own.urls.length > 1 && trialsOf(own, samples).length === 0,
  );
  const url = group?.urls.find((own) => samples.has(own) || samples.has(bare(own))) ?? group?.urls[0];
  return url && (samples.has(url) ? bare(url) : url);
}

/** The query keys that were seen to make no difference, and that no other pages need. */
export function idleKeys(groups: readonly JudgedGroup[], samples: Samples): string[] {
  const trials = (group: JudgedGroup) => (mayHaveIdleQuery(group) ? trialsOf(group, samples) : []);
  const idle = groups.filter((group) => trials(group).length > 0 && trials(group).every(Boolean));
  const needed = groups.filter(
    (group) =>
      trials(group).includes(false) ||
      (group.kind === "content" && !mayHaveIdleQuery(group)) ||
      (group.kind === "listing" && group.role !== undefined && group.steps.length > 0),
  );
  return [...new Set(idle.flatMap(ownKeys))].filter((key) => !needed.some(({ keys }) => keys.includes(key)));
}

/** The sampled page's canonical address, if that is another. */
export function originalOf(url: string, samples: Samples): string | undefined {
  const facts = samples.get(url)?.facts;
  const own = withoutFragment(facts?.page.url ?? "");
  return facts?.canonical && urlKey(facts.canonical) !== urlKey(own) ? facts.canonical : undefined;
}

export function markCopies(groups: JudgedGroup[], { samples }: SiteEvidence): void {
  const content = groups.filter(({ kind }) => kind === "content");
  const addresses = new Map(content.flatMap((group) => group.urls.map((url) => [urlKey(url), group] as const)));
  /** Such as `/products/` for `/collections/sale/products/kettle`, if the original has the same last segment. */
  const homeOf = ({ kinds }: JudgedGroup) => {
    const [url = ""] = kinds.keys();
    const original = originalOf(url, samples);
    return original && nameOf(url) !== "" && nameOf(original) === nameOf(url) && bare(original) === original
      ? original.slice(0, original.lastIndexOf(nameOf(url)))
      : undefined;
  };
  // Where some pages are linked by their second address alone, skipping that would lose them.
  const hasKnownOriginals = (group: JudgedGroup) => {
    const home = homeOf(group);
    if (home === undefined) return true;
    const urls = content.filter((other) => homeOf(other) === home).flatMap((other) => other.urls);
    const known = urls.filter((url) => ["", "/"].some((end) => addresses.has(urlKey(home + nameOf(url) + end))));
    return known.length >= urls.length * MIN_KNOWN_ORIGINALS;
  };
  for (const group of content) {
    const isCopy = (url: string) => {
      const stem = url.replace(/\/(?:page[-/])?\d+\/?$|\/index\.\w+$|\?.*/, "");
      if (group.role === "listing" && stem === url) return false;
      // The later pages of one article, and a folder's `index.html`, would each be stored as another.
      const elsewhere = group.role === "listing" ? [stem, `${stem}/`] : [originalOf(url, samples) ?? []].flat();
      return elsewhere.some(
        (address) =>
          (addresses.get(urlKey(address)) ?? group) !== group && addresses.get(urlKey(address))?.kind === "content",
      );
    };
    if ([...group.kinds.keys()].every(isCopy) && (group.role === "listing" || hasKnownOriginals(group)))
      group.kind = "copy";
  }
}
