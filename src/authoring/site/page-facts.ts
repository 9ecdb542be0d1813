// What one sampled page says about itself.
import type { Article } from "../../core/article.ts";
import type { Reason } from "../../core/outcomes.ts";
import { urlKey } from "../../core/urls.ts";
import { articleBlocks, runChain } from "../../extract/chain.ts";
import { isListing } from "../../extract/listing.ts";
import { findDate } from "../../extract/metadata/dates.ts";
import { hasType, linkedNodes } from "../../extract/metadata/json-ld.ts";
import { metaValues } from "../../extract/metadata/meta-tags.ts";
import { layoutOf } from "../../extract/trafilatura/regions.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import { UNSPACED_SCRIPT } from "../../extract/words.ts";
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { classesOf, closest, contains, findFirst } from "../../html/tree.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { type RecordType, recordTypeOf } from "../../selectors/records.ts";
import { isGenerated } from "../../selectors/steps.ts";
import { pageAddress } from "../../spider/identity.ts";
import type { Settings } from "../../spider/settings.ts";

export interface PageFacts {
  page: Page;
  article: Article | null;
  /** The article's blocks. */
  extracted: ReadonlySet<Block>;
  wall: Reason | undefined;
  asksForPassword: boolean;
  /** As `SKIP_LISTINGS` would judge it in a crawl. */
  isMostlyLinks: boolean;
  /** Headlines that link to other pages and have some of the extracted text under them, and that text's share. */
  teasers: number;
  teaserShare: number;
  /** Dated posts, each under the linked name of its writer. */
  isThread: boolean;
  /** The address that it names as its own. */
  canonical: string | undefined;
  declares: "article" | "listing" | undefined;
  record: RecordType | undefined;
  /** The names of its elements, which pages of one template share. */
  template: Set<string>;
}

/** A site's name in a heading links to a page above this one, and a headline often to the page itself. */
function leadsAway(block: Block, page: Page, settings: Settings): boolean {
  const own = urlKey(page.url ?? "").replace(/(?:\/index\.\w+|\/)$/, "");
  const targets = inlinesOf(block).flatMap(
    (inline) =>
      (inline.kind === "text" && inline.marks.href && page.resolve(pageAddress(inline.marks.href, settings))) || [],
  );
  return (
    linkShare(block) > 0.7 &&
    targets.some(
      (target) =>
        target !== page.url &&
        new URL(target).host === new URL(page.url ?? "").host &&
        !`${own}/`.startsWith(target.replace(/(?:\/index\.\w+|\/)?$/, "/")),
    )
  );
}

const PROFILE_PATH = /(?:^|[/?&])(?:members?|memberlist|users?|u|profiles?|people|authors?)(?:[/=.]|$)/i;
const PERSON_CLASS = /user|author|poster|member|profile/i;
const BLOCKS_AROUND_NAME = 5;
const MAX_DATE_LINE_CHARS = 80;
/** Japanese and Chinese need about a third of the characters. */
const SIGNS_PER_LETTER = 0.3;

/** In a forum, a writer's linked name heads each post as a headline does a teaser. A list of staff has no dates. */
function headsPost(block: Block, index: number, { blocks }: Page): boolean {
  const namesPerson =
    PERSON_CLASS.test(block.element.attribs.class ?? "") ||
    inlinesOf(block).some((inline) => inline.kind === "text" && PROFILE_PATH.test(inline.marks.href ?? ""));
  const showsDate = ({ text, element }: Block) =>
    text.length <= MAX_DATE_LINE_CHARS &&
    (findDate(text) !== undefined || findFirst(element.parent ?? element, ({ name }) => name === "time") !== undefined);
  return namesPerson && blocks.slice(index, index + BLOCKS_AROUND_NAME).some(showsDate);
}

/** Whether the two share an element that has no other heading, as a teaser's headline and its text do. */
function areOneCard(heading: Block, text: Block, { blocks }: Page): boolean {
  const card = closest(heading.element, (outer) => contains(outer, text.element));
  return (
    card !== undefined &&
    !blocks.some((other) => other.kind === "heading" && other !== heading && contains(card, other.element))
  );
}

function teasersIn(
  page: Page,
  extracted: ReadonlySet<Block>,
  settings: Settings,
): Pick<PageFacts, "teasers" | "teaserShare" | "isThread"> {
  const { ofBlock } = layoutOf(page);
  const under = new Map<Block | undefined, number>();
  let teaser: (Block & { kind: "heading" }) | undefined;
  let posts = 0;
  // A headline that passes for furniture still counts if the text of its card is extracted.
  const headsExtracted = (heading: Block, index: number) =>
    page.blocks
      .slice(index + 1, index + BLOCKS_AROUND_NAME)
      .some((next) => extracted.has(next) && areOneCard(heading, next, page));
  for (const [index, block] of page.blocks.entries()) {
    const isLinked = block.kind === "heading" && leadsAway(block, page, settings);
    if (isLinked && headsPost(block, index, page)) posts += Number(!ofBlock[index]?.pruned);
    else if (isLinked && (extracted.has(block) || !ofBlock[index]?.pruned || headsExtracted(block, index)))
      teaser = block;
    // A post that is shown whole has subheadings of its own.
    else if (block.kind === "heading" && block.level < (teaser?.level ?? 0)) teaser = undefined;
    if (extracted.has(block)) under.set(teaser, (under.get(teaser) ?? 0) + block.text.length);
  }
  const chars = [...under.values()].reduce((sum, count) => sum + count, 0);
  const teasers = under.size - Number(under.has(undefined));
  return {
    teasers,
    isThread: posts > 1 && teasers < 2,
    teaserShare: chars === 0 ? 0 : 1 - (under.get(undefined) ?? 0) / chars,
  };
}

function declaredKind(page: Page): PageFacts["declares"] {
  const has = (type: RegExp) => linkedNodes(page).filter((node) => hasType(node, type)).length;
  if (has(/^(?:CollectionPage|ProfilePage|SearchResultsPage)$/) > 0) return "listing";
  return has(/Article$|BlogPosting$/) === 1 || metaValues(page, "article:published_time").length > 0
    ? "article"
    : undefined;
}

export const canonicalAsWritten = (page: Page) =>
  selectorOf('link[rel="canonical"]::attr(href)').select(page.document, 1)[0] as string | undefined;

export function factsOf(page: Page, given: Settings): PageFacts {
  const isUnspaced = page.blocks.filter(({ text }) => UNSPACED_SCRIPT.test(text)).length * 2 > page.blocks.length;
  const settings = isUnspaced ? { ...given, MIN_CONTENT_CHARS: given.MIN_CONTENT_CHARS * SIGNS_PER_LETTER } : given;
  const { article } = runChain({ fetched: page }, settings);
  const extracted = new Set(articleBlocks(page, settings));
  const names = page.elements.flatMap((element) =>
    classesOf(element)
      .filter((name) => !/\d/.test(name) && !isGenerated(name))
      .map((name) => `${element.name}.${name}`),
  );
  return {
    page,
    article,
    extracted,
    canonical: article?.metadata.canonical_url ?? page.resolve(canonicalAsWritten(page)),
    wall: wallOf(page, settings),
    asksForPassword: page.named("input").some(({ attribs }) => attribs.type === "password"),
    isMostlyLinks: isListing(page),
    ...teasersIn(page, extracted, settings),
    declares: declaredKind(page),
    record: recordTypeOf(page),
    template: new Set([
      ...names,
      ...page.elements.map(({ name }) => name).filter((name) => /^(?:main|article|aside|nav|form|time|h1)$/.test(name)),
    ]),
  };
}

const SHARE_OF_BOTH = 0.6;
const SHARE_OF_SMALLER = 0.8;

/** Also by the smaller of the two, since a long page has many elements of its own. */
export function shareTemplate({ template: first }: PageFacts, { template: second }: PageFacts): boolean {
  const shared = [...first].filter((name) => second.has(name)).length;
  return (
    shared >= Math.min(first.size, second.size) * SHARE_OF_SMALLER ||
    shared >= (first.size + second.size - shared) * SHARE_OF_BOTH
  );
}

/** Largest first. */
export function byTemplate(pages: readonly PageFacts[]): PageFacts[][] {
  const templates: PageFacts[][] = [];
  for (const page of pages) {
    const same = templates.find(
      (members) => members.filter((member) => shareTemplate(member, page)).length * 2 >= members.length,
    );
    if (!same?.push(page)) templates.push([page]);
  }
  return templates.sort((a, b) => b.length - a.length);
}
