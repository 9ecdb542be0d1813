// What one sampled page says about itself.
import type { Article } from "../../core/article.ts";
import type { Reason } from "../../core/outcomes.ts";
import { urlKey } from "../../core/urls.ts";
import { articleBlocks, runChain } from "../../extract/chain.ts";
import { isListing } from "../../extract/listing.ts";
import { hasType, linkedNodes } from "../../extract/metadata/json-ld.ts";
import { metaValues } from "../../extract/metadata/meta-tags.ts";
import { layoutOf } from "../../extract/trafilatura/regions.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { classesOf } from "../../html/tree.ts";
import { pageAddress } from "../../spider/identity.ts";
import type { Settings } from "../../spider/settings.ts";
import { isGenerated } from "../selectors/steps.ts";
import { type RecordType, recordTypeOf } from "./records.ts";

export interface PageFacts {
  page: Page;
  article: Article | null;
  wall: Reason | undefined;
  asksForPassword: boolean;
  /** As `SKIP_LISTINGS` would judge it in a crawl. */
  isMostlyLinks: boolean;
  /** Headlines that link to other pages and have some of the extracted text under them, and that text's share. */
  teasers: number;
  teaserShare: number;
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

function teasersIn(page: Page, settings: Settings): Pick<PageFacts, "teasers" | "teaserShare"> {
  const extracted = new Set(articleBlocks(page, settings));
  const { ofBlock } = layoutOf(page);
  const under = new Map<Block | undefined, number>();
  let teaser: (Block & { kind: "heading" }) | undefined;
  for (const [index, block] of page.blocks.entries()) {
    if (
      block.kind === "heading" &&
      leadsAway(block, page, settings) &&
      (extracted.has(block) || !ofBlock[index]?.pruned)
    )
      teaser = block;
    // A post that is shown whole has subheadings of its own.
    else if (block.kind === "heading" && block.level < (teaser?.level ?? 0)) teaser = undefined;
    if (extracted.has(block)) under.set(teaser, (under.get(teaser) ?? 0) + block.text.length);
  }
  const chars = [...under.values()].reduce((sum, count) => sum + count, 0);
  return {
    teasers: under.size - Number(under.has(undefined)),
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

export function factsOf(page: Page, settings: Settings): PageFacts {
  const names = page.elements.flatMap((element) =>
    classesOf(element)
      .filter((name) => !/\d/.test(name) && !isGenerated(name))
      .map((name) => `${element.name}.${name}`),
  );
  return {
    page,
    article: runChain({ fetched: page }, settings).article,
    wall: wallOf(page, settings),
    asksForPassword: page.named("input").some(({ attribs }) => attribs.type === "password"),
    isMostlyLinks: isListing(page),
    ...teasersIn(page, settings),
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
