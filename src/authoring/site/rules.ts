// Turns judged groups of URLs into a few rules, as general as the evidence allows.
import { escapeRegex } from "../../crawl/advice.ts";
import { areDated } from "./site-kind.ts";
import type { Survey } from "./survey.ts";
import { ANY, isIndex, ownKeys, PAGING_KEY, patternOf, queryPattern, type Shape, stemPattern } from "./url-shapes.ts";
import { contentFacts, type JudgedGroup } from "./verdicts.ts";

/** Patterns are for the part of a URL after its host. */
export interface RulePlan {
  allow: string[];
  deny: string[];
}

export interface LinkPlan {
  /** By callback. */
  content: Map<string, RulePlan>;
  follow: RulePlan;
  /** Some listings have URLs like the content's, so only their pages can tell. */
  skipsListings: boolean;
}

const MAX_NAMED_URLS = 40;
const MIN_FOLDERS_FOR_ALL = 3;
/** A few links with a query do not make a manual a site of scripts. */
const MIN_PLAIN_SHARE = 0.8;

export const afterHost = (url: string) => url.replace(/^\w+:\/\/[^/]*/, "");
const matcher = (patterns: string[]) => new RegExp(`^(?:${patterns.join("|") || "(?!)"})$`);
const isName = (step: string | undefined) => step !== undefined && !/[[\\]d|\[/.test(step);

/** `/world/…` and `/sport/…` become one pattern, which also takes the sections that were not sampled. */
function generalised(shapes: readonly Shape[], top: number): Shape[] {
  const all = [...new Map(shapes.map((shape) => [patternOf(shape), shape])).values()];
  for (const shape of all) {
    for (let index = top; index < shape.steps.length; index++) {
      const widen = (own: Shape) => ({ ...own, steps: own.steps.map((step, at) => (at === index ? ANY : step)) });
      const alike = all.filter(
        (other) => other.steps.length === shape.steps.length && patternOf(widen(other)) === patternOf(widen(shape)),
      );
      const areNames = alike.filter(({ steps }) => isName(steps[index])).length > 1;
      if (alike.length > 1 && (areNames || alike.some(({ steps }) => steps[index] === ANY)))
        return generalised([...all.filter((other) => !alike.includes(other)), widen(shape)], top);
    }
  }
  return all;
}

/** Files are known by their extension, and feeds by their last segment, wherever they lie. */
function filePattern(url: string, wanted: string[]): string {
  const ending = /(?:\.\w+|\/[^/]+\/?)$/.exec(url.replace(/^.*\/(?=[^/]*\.\w+$)/, ""))?.[0] ?? "";
  return ending === "" || wanted.some((page) => page.endsWith(ending))
    ? escapeRegex(afterHost(url))
    : `(?:/[^?]*)?${escapeRegex(ending)}`;
}

/** Patterns for the unwanted URLs that `allow` would take: a whole group's where that spares the wanted ones. */
function exclusions(allow: string[], unwanted: JudgedGroup[], named: string[], wanted: string[]): string[] {
  const takes = matcher(allow);
  const isTaken = (url: string) => takes.test(afterHost(url));
  const single = named.filter(isTaken);
  const whole = unwanted.flatMap((group) => {
    const own = matcher([patternOf(group)]);
    const isPrecise =
      isIndex(group) ||
      group.steps.some(isName) ||
      group.suffix !== "" ||
      group.keys.length > 0 ||
      group.role === "calendar" ||
      group.steps.length === 0;
    if (!group.urls.some(isTaken)) return [];
    if (group.kind === "file") return group.urls.filter(isTaken).map((url) => filePattern(url, wanted));
    if (isPrecise && !wanted.some((url) => own.test(afterHost(url)))) return patternOf(group);
    single.push(...group.urls.filter(isTaken));
    return [];
  });
  const exact = single
    .slice(0, MAX_NAMED_URLS)
    .map((url) => escapeRegex(afterHost(url)).replace(/\/$|(?<!\\\.\w+)$/, "/?"));
  return [...new Set([...whole, ...exact])].sort();
}

/** A manual's pages lie at any depth, in more folders than a sample can visit. */
function liesEverywhere(content: JudgedGroup[], survey: Survey): boolean {
  const plain = content.filter(({ keys }) => keys.length === 0);
  const isSpread =
    new Set(plain.map(({ steps }) => steps.length)).size > 1 ||
    new Set(plain.map(patternOf)).size >= MIN_FOLDERS_FOR_ALL;
  const areFiles = plain.every(({ extension, suffix }) => /html?$/.test(extension + suffix));
  const urlsOf = (groups: JudgedGroup[]) => groups.flatMap(({ urls }) => urls).length;
  if (urlsOf(plain) < urlsOf(content) * (survey.isManual ? MIN_PLAIN_SHARE : 1)) return false;
  return survey.isManual ? isSpread || areFiles : isSpread && !areDated(contentFacts(content, survey.samples));
}

function listingPatterns(listings: JudgedGroup[], top: number): string[] {
  const suffixes = [...new Set(listings.map(({ suffix }) => suffix).filter(Boolean))].sort();
  const pagingKeys = [...new Set(listings.flatMap(({ keys }) => keys.filter((key) => PAGING_KEY.test(key))))].sort();
  // Any listing may have more pages than the sample has seen, numbered as the others' are.
  const paging = `${suffixes.length > 0 ? `(?:${suffixes.join("|")})?` : ""}/?`;
  const stems = generalised(
    listings
      .map((group) => ({ ...group, suffix: "", keys: ownKeys(group) }))
      .filter(({ role, steps }) => role !== "listing" || !steps.slice(top).some(isName)),
    top,
  );
  const named = listings
    .filter(({ role, steps }) => role === "listing" && steps.slice(top).some(isName))
    .map((group) => ({ ...group, keys: ownKeys(group) }));
  const patterns = [...stems, ...named].flatMap((shape) => {
    const page =
      pagingKeys.length > 0
        ? `(?:${shape.keys.length > 0 ? "&" : "\\?"}(?:${pagingKeys.map(escapeRegex).join("|")})=\\d+)?`
        : "";
    return stemPattern(shape) + (shape.extension ? "" : paging) + queryPattern(shape.keys) + page;
  });
  // A page number may come before the other key.
  return [
    ...new Set([
      ...patterns,
      ...listings.filter(({ keys }) => keys.length > 1 && PAGING_KEY.test(keys[0] ?? "")).map(patternOf),
    ]),
  ].sort();
}

/** `callbackOf` names the callback for a group of content. */
export function planLinks(survey: Survey, callbackOf: (group: JudgedGroup) => string): LinkPlan {
  const { groups, samples } = survey;
  const path = new URL(survey.folder).pathname;
  const top = path.split("/").length - 2;
  const content = groups.filter(({ kind }) => kind === "content");
  const pages = contentFacts(content, samples);
  // To a crawl, short posts under linked names look like teasers.
  const losesThreads = pages.some(({ isThread, isMostlyLinks }) => isThread && isMostlyLinks);
  const callbacks = [...new Set(content.map(callbackOf))];
  const takesAll = callbacks.length === 1 && liesEverywhere(content, survey);
  // In a manual, one real page among a group's listings is reason to look at each of the others.
  const isMixed = ({ kind, role, kinds }: JudgedGroup) =>
    takesAll && kind === "listing" && role === undefined && [...kinds.values()].includes("content");
  const strays = [...content, ...groups.filter(isMixed)].flatMap(({ kinds }) =>
    [...kinds].filter(([, kind]) => kind === "listing" || kind === "login").map(([url]) => url),
  );
  const followed = groups.filter(
    (group) => group.kind === "listing" || (group.kind === undefined && ownKeys(group).length === 0),
  );
  const skipped = groups.filter((group) => group.kind !== "content" && !followed.includes(group));
  const endings = [...new Set(content.map(({ extension, suffix }) => /\\\.\w+$/.exec(extension + suffix)?.[0] ?? ""))];
  const everything = `${escapeRegex(path)}[^?]*${endings.includes("") ? "" : endings.length > 1 ? `(?:${endings.join("|")})` : endings[0]}`;

  const plans = callbacks.map((callback): [string, RulePlan] => {
    const own = content.filter((group) => callbackOf(group) === callback);
    const spelled = takesAll ? own.filter(({ keys }) => keys.length > 0) : own;
    const allow = [...(takesAll ? [everything] : []), ...generalised(spelled, top).map(patternOf).sort()];
    const isLikelyContent = ({ kind, role, form }: JudgedGroup) =>
      role === undefined && (kind === "gone" || (kind === undefined && (takesAll || form !== "hub")));
    // In a manual, a folder's first page may be a real one. The crawl can tell, if it could for those sampled.
    const isToldApart = ({ kind, role, kinds }: JudgedGroup) =>
      takesAll &&
      !losesThreads &&
      kind === "listing" &&
      role === undefined &&
      [...kinds.keys()].every((url) => samples.get(url)?.facts?.isMostlyLinks);
    // No pattern tells these from wanted pages, and the crawl joins them to their originals.
    const isJoined = (group: JudgedGroup) =>
      group.kind === "copy" && group.role === undefined && own.some((other) => patternOf(other) === patternOf(group));
    const unwanted = groups.filter(
      (group) =>
        !own.includes(group) && !isLikelyContent(group) && !isToldApart(group) && !isMixed(group) && !isJoined(group),
    );
    const named = strays.filter((url) => losesThreads || !samples.get(url)?.facts?.isMostlyLinks);
    return [
      callback,
      {
        allow,
        deny: exclusions(
          allow,
          unwanted,
          named,
          own.flatMap(({ urls }) => urls.filter((url) => !strays.includes(url))),
        ),
      },
    ];
  });
  const allowed = matcher(plans.flatMap(([, { allow }]) => allow));
  const sharesUrls = followed.some(
    ({ kind, role, urls }) =>
      kind === "listing" && role === undefined && urls.some((url) => allowed.test(afterHost(url))),
  );
  const follow = takesAll
    ? [
        `${escapeRegex(path)}[^?]*`,
        ...listingPatterns(
          followed.filter(({ keys }) => keys.length > 0),
          top,
        ),
      ]
    : listingPatterns([...followed, ...content.filter(({ kinds }) => strays.some((url) => kinds.has(url)))], top);
  return {
    content: new Map(plans),
    follow: {
      allow: follow,
      deny: exclusions(
        follow,
        skipped.filter(({ kind }) => kind !== "gone" && kind !== "standing"),
        [],
        [...followed, ...content].flatMap(({ urls }) => urls),
      ),
    },
    // A sample easily misses the few tables of contents among a manual's pages.
    skipsListings: !losesThreads && (!areDated(pages) || sharesUrls || strays.length > 0),
  };
}
