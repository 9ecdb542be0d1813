// Decides what each group of URLs is, from the pages of it that were sampled.
import { isSecondAddress, markCopies } from "./copies.ts";
import { type PageFacts, shareTemplate } from "./page-facts.ts";
import { areDated } from "./site-kind.ts";
import { isIndex, ownKeys, type UrlGroup } from "./url-shapes.ts";

export type Kind = "content" | "listing" | "login" | "copy" | "standing" | "file" | "filter" | "calendar" | "gone";

export interface Sample {
  /** Absent if the page could not be had. */
  facts: PageFacts | undefined;
  /** The page before its scripts ran, if they had to. */
  shell?: PageFacts["page"] | undefined;
}

export interface JudgedGroup extends UrlGroup {
  /** Absent while nothing is known. */
  kind: Kind | undefined;
  /** Of its sampled URLs. A paywalled or empty page says nothing of its neighbours, and has none. */
  kinds: Map<string, Kind | undefined>;
}

export interface SiteEvidence {
  samples: ReadonlyMap<string, Sample>;
  known: ReadonlySet<string>;
  /** Pages that show a value that the user gave as an example. */
  examples: readonly PageFacts[];
  /** By the content pages found so far. */
  isManual: boolean;
  /** Whether a date archive leads on without end. Nothing until that has been tried. */
  isEndless(group: UrlGroup): boolean | undefined;
}

const LONG_ARTICLE_CHARS = 600;
const MIN_TEASER_SHARE = 0.5;
/** Among dated articles, fewer undated pages than this are the site's standing pages. */
const MIN_UNDATED_GROUP = 6;
const UNFETCHED: Partial<Record<string, Kind>> = { file: "file", account: "login", copy: "copy", filter: "filter" };

const urlSuggestsListing = ({ role }: UrlGroup) => role === "listing" || role === "calendar";
const charsOf = ({ article }: PageFacts) => article?.content.length ?? 0;

/** One teaser is enough where the URL suggests a listing. A manual's headings often link to what they describe. */
function isMostlyTeasers(facts: PageFacts, group: UrlGroup, isManual: boolean): boolean {
  const isSuspect = urlSuggestsListing(group) || group.form === "hub";
  const hasCode = [...facts.extracted].some(({ kind }) => kind === "code");
  if (isManual && !facts.isMostlyLinks && (hasCode || !isSuspect)) return false;
  return facts.teaserShare > MIN_TEASER_SHARE && facts.teasers >= (isSuspect ? 1 : 2);
}

/** Such as a manual's first page, or a book in files named `page1.html` and on. */
function outweighsItsUrl(facts: PageFacts, group: UrlGroup, isManual: boolean): boolean {
  const isNumberedFile = /\\d\+\\\.html?$/.test(group.suffix);
  const mayBeContent = group.form !== "hub" || isManual || isNumberedFile;
  const enough = isManual ? LONG_ARTICLE_CHARS / 2 : LONG_ARTICLE_CHARS;
  return mayBeContent && charsOf(facts) >= enough && facts.teasers === 0 && !facts.isMostlyLinks;
}

function pageKind(
  facts: PageFacts | undefined,
  group: UrlGroup,
  { examples, isManual }: SiteEvidence,
): Kind | undefined {
  if (!facts) return "gone";
  if (isIndex(group)) return "listing";
  const { role, form } = group;
  const { article, wall, teasers, declares, isMostlyLinks } = facts;
  const isRecord = facts.record && (!urlSuggestsListing(group) || teasers === 0) && form !== "hub";
  if (examples.includes(facts) || isRecord) return "content";
  const isLoginForm = facts.asksForPassword && charsOf(facts) < LONG_ARTICLE_CHARS && form === "short";
  if (wall?.code === "login_wall" || isLoginForm) return form === "long" ? undefined : "login";
  if (wall && wall.code !== "app_shell" && !isMostlyLinks) return wall.code === "soft_404" ? "gone" : undefined;
  if (facts.isThread && article && group.steps.length + ownKeys(group).length > 0) return "content";
  if (declares === "listing" || isMostlyTeasers(facts, group, isManual)) return "listing";
  if (urlSuggestsListing(group)) return outweighsItsUrl(facts, group, isManual) ? "content" : "listing";
  if (role === "standing") return "standing";
  if (isMostlyLinks && !(declares === "article" && article && form !== "hub")) return "listing";
  if (article || examples.some((example) => shareTemplate(example, facts) && form !== "hub")) return "content";
  return form === "hub" ? "listing" : undefined;
}

function majority(group: UrlGroup, kinds: JudgedGroup["kinds"], evidence: SiteEvidence): Kind | undefined {
  const votes = [...kinds.values()].filter((kind) => kind !== undefined && kind !== "gone");
  const content = votes.filter((kind) => kind === "content").length;
  if (content > 0 && content * (group.role === undefined && group.form !== "hub" ? 3 : 1.5) > votes.length)
    return "content";
  // A date archive is worth following if it ends, and a day's page never is.
  if (group.role === "calendar") return evidence.isEndless(group) === false ? "listing" : "calendar";
  if (group.role === "standing") return "standing";
  const kind =
    votes.find((vote) => vote !== "content") ??
    (kinds.size > 0 &&
    [...kinds.values()].every((vote) => vote === "gone") &&
    kinds.size >= Math.min(3, group.urls.length)
      ? "gone"
      : undefined);
  // A listing under a query that names no section is one of a filter's endless combinations.
  const isFiltered =
    ownKeys(group).length > 1 ||
    (ownKeys(group).length === 1 && group.role !== "listing" && group.extension === "" && group.steps.length > 0);
  return kind === "listing" && isFiltered ? "filter" : kind;
}

export function contentFacts(groups: readonly JudgedGroup[], samples: SiteEvidence["samples"]): PageFacts[] {
  const urls = groups.flatMap(({ kind, kinds }) =>
    kind === "content" ? [...kinds].filter(([, own]) => own === "content").map(([url]) => url) : [],
  );
  return [...new Set(urls.flatMap((url) => samples.get(url)?.facts ?? []))];
}

/** On a news site, the few pages without a date are about the site itself. */
function markStandingPages(groups: JudgedGroup[], { samples, examples }: SiteEvidence): void {
  const [main, ...others] = groups
    .filter(({ kind }) => kind === "content")
    .sort((a, b) => b.urls.length - a.urls.length);
  if (!main || !areDated(contentFacts([main], samples))) return;
  for (const group of others.filter(({ urls }) => urls.length < MIN_UNDATED_GROUP)) {
    const pages = contentFacts([group], samples);
    const isUndated = ({ article, record }: PageFacts) =>
      !record && (!article?.published_date || (group.steps.length === 1 && main.steps.length > 1 && !article.author));
    if (pages.every(isUndated) && !pages.some((facts) => examples.includes(facts))) group.kind = "standing";
  }
}

export function judgeGroups(groups: readonly UrlGroup[], evidence: SiteEvidence): JudgedGroup[] {
  const { samples, known } = evidence;
  const judged = groups.map((group): JudgedGroup => {
    const kinds = new Map(
      group.urls
        .filter((url) => samples.has(url))
        .map((url) => [url, pageKind(samples.get(url)?.facts, group, evidence)]),
    );
    return {
      ...group,
      kinds,
      kind: UNFETCHED[group.role ?? ""] ?? (isSecondAddress(group, known) ? "copy" : majority(group, kinds, evidence)),
    };
  });
  markCopies(judged, evidence);
  if (!evidence.isManual) markStandingPages(judged, evidence);
  return judged;
}
