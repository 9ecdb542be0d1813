// Mends a callback's `next`. The stored pages say which page followed which.
import type { Element } from "domhandler";
import { type Path, valueAt } from "../../../core/difference.ts";
import { withoutFragment } from "../../../core/urls.ts";
import { nextPageOf, type PagingInput } from "../../../extract/fields/next-page.ts";
import { matchText } from "../../../html/match.ts";
import { rankedCandidates } from "../../../selectors/choose.ts";
import { selectorOf } from "../../../selectors/custom-fields.ts";
import { isQuotable } from "../../../selectors/rows/lasting-steps.ts";
import { isLasting } from "../../../selectors/steps.ts";
import type { Next } from "../../../spider/next.ts";
import { atPath, pathsIn } from "../json-paths.ts";
import { checkedOn, type Mending, repaired, type SpiderEdit } from "../mending.ts";

/** One of today's pages. */
export interface PagedPage {
  input: PagingInput;
  /** The stored page that was found on it, if that one still has rows of its own. */
  following: string | undefined;
}

interface OtherNext {
  next: Next;
  edits: SpiderEdit[];
}

const NEXT_WORDS = /next|older|more|forward|after|cursor/i;
const MAX_CANDIDATES = 300;

function linksTo(url: string | undefined, { page }: PagingInput): Element[] {
  const leadsThere = ({ attribs: { href } }: Element) => href && withoutFragment(page.resolve(href) ?? "") === url;
  return [...page.named("a"), ...page.named("link")].filter(leadsThere);
}

/** A link that reads "2" leads from the first page to the second, and from no other page to its next. */
function selectorsFor(pages: readonly PagedPage[]): string[] {
  const examples = pages.map(({ input, following }) => ({
    root: input.page.document,
    anchors: () => linksTo(following, input),
  }));
  const labels = examples.flatMap(({ anchors }) => anchors().map(matchText));
  const byLabel = labels
    .filter((label) => isQuotable(label) && !/\d/.test(label))
    .map((label) => `a:contains("${label}")`);
  const ranked = rankedCandidates(examples, { words: NEXT_WORDS, accepts: isLasting }).slice(0, MAX_CANDIDATES);
  const saysNext = (css: string) => NEXT_WORDS.test(css);
  // A pager that marks its present page works for any number of pages.
  const followsPresent = (css: string) => /(?:current|active|selected)\S* \+ /i.test(css);
  const ofItems = [".current + a", ".active + a", ".current + li > a", ".active + li > a", "[aria-current] + a"];
  return [...ranked.filter(saysNext), ...byLabel, ...ranked.filter(followsPresent), ...ofItems];
}

function* otherWays(next: Next, path: Path, written: unknown, pages: readonly PagedPage[]): Generator<OtherNext> {
  if (next.by !== "link" && next.by !== "cursor") return;
  const { directive } = next;
  if (directive.json?.from === "scope") {
    for (const source of pathsIn(pages.map(({ input }) => input.json ?? null)).filter((one) => NEXT_WORDS.test(one)))
      yield {
        next: { ...next, directive: atPath(directive, source) },
        edits: [{ path: [...path, "json_path"], after: source }],
      };
  }
  if (!directive.selector || next.by === "cursor") return;
  const xpath = valueAt(written, ["xpath"]) === undefined ? [] : [{ path: [...path, "xpath"], after: undefined }];
  for (const css of selectorsFor(pages)) {
    const edits = [{ path: [...path, "css"], after: css }, ...xpath];
    yield { next: { ...next, directive: { ...directive, selector: selectorOf(css) } }, edits };
  }
}

/** `path` is that of `next`. `pages` are in the listing's order. */
export function mendNext(next: Next, path: Path, definition: unknown, pages: readonly PagedPage[]): Mending {
  const urlBy = (way: Next, { input }: PagedPage) => {
    const url = nextPageOf(way, input).request?.url;
    return url && withoutFragment(url);
  };
  const leading = pages.filter(({ following }) => following !== undefined);
  const knownUrls = new Set(pages.map(({ input }) => input.request.url));
  // A cursor may differ from day to day, so only a missing link or one to the wrong known page is a fault.
  const isLost = (page: PagedPage) => {
    const url = urlBy(next, page);
    return url === undefined || (url !== page.following && knownUrls.has(url));
  };
  const lost = leading.filter(isLost);
  if (lost.length === 0) return { path, state: "working", misleads: false, fault: "", edits: [] };
  const fault = `does not find the next page on ${lost.length} of ${leading.length} pages that have one`;
  const broken: Mending = { path, state: "unverified", misleads: false, fault, edits: [] };
  const leadsBack = (url: string | undefined, { input }: PagedPage) =>
    url !== undefined && url !== input.request.url && knownUrls.has(url);
  for (const other of otherWays(next, path, valueAt(definition, path), pages)) {
    const isRightOn = (page: PagedPage) =>
      page.following ? urlBy(other.next, page) === page.following : !leadsBack(urlBy(other.next, page), page);
    if (pages.every(isRightOn))
      return repaired(broken, other.edits, checkedOn(pages.length), [lost[0]?.following ?? null]);
  }
  return { ...broken, fault: `${fault}, and nothing on them is sure to lead to just that page` };
}
