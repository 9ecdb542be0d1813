// What one sampled page shows of itself, whatever its URL and the site's other pages say.
import type { Article } from "../../core/article.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { PageRecord, RecordType } from "../../core/records.ts";
import { articleBlocks, runChain } from "../../extract/chain.ts";
import { isListing } from "../../extract/listing.ts";
import { hasType, linkedNodes } from "../../extract/metadata/markup/json-ld.ts";
import { metaValues } from "../../extract/metadata/markup/meta-tags.ts";
import { readingOfRecord } from "../../extract/records/reading.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import { UNSPACED_SCRIPT } from "../../extract/words.ts";
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { classesOf } from "../../html/tree.ts";
import { countOf, holdsForMost } from "../../selectors/counting.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { declaredTypeOf } from "../../selectors/records.ts";
import { isGenerated } from "../../selectors/steps.ts";
import type { Settings } from "../../spider/settings.ts";
import { countTeasers, type TeaserCount } from "./teasers.ts";

export interface PageProfile extends TeaserCount {
  page: Page;
  /** What the generic extractors make of the page. */
  article: Article | null;
  /** The article's blocks. */
  extracted: ReadonlySet<Block>;
  /** What stands in place of the content, such as a paywall or a bot check. */
  wall: Reason | undefined;
  asksForPassword: boolean;
  /** `SKIP_LISTINGS` would skip the page in a crawl. */
  isMostlyLinks: boolean;
  /** The address that the page names as its own. */
  canonical: string | undefined;
  /** What the page's metadata says that it is. */
  declares: "article" | "listing" | undefined;
  /** The one product, job or event that the page declares with schema.org. */
  record: RecordType | undefined;
  /** What `extract` gives as its record, which needs no markup. */
  pageRecord: PageRecord | null;
  /** Names such as `div.story` and `nav`, which the pages of one template share. */
  elementNames: ReadonlySet<string>;
}

/** What came of fetching one URL for the sample. */
export interface SampledUrl {
  /** Undefined if the page could not be had. */
  profile: PageProfile | undefined;
  /** The page before its scripts ran, if they had to. */
  shell?: Page | undefined;
}

/** By URL. A page that was reached by a redirect is there under both of its addresses. */
export type SampledUrls = ReadonlyMap<string, SampledUrl>;

/** Japanese and Chinese say the same in about this share of the characters. */
const UNSPACED_LENGTH_SHARE = 0.3;
const TELLING_TAG = /^(?:main|article|aside|nav|form|time|h1)$/;

function declaredKind(page: Page): PageProfile["declares"] {
  const nodesOfType = (type: RegExp) => countOf(linkedNodes(page), (node) => hasType(node, type));
  if (nodesOfType(/^(?:CollectionPage|ProfilePage|SearchResultsPage)$/) > 0) return "listing";
  const describesOneArticle = nodesOfType(/Article$|BlogPosting$/) === 1;
  return describesOneArticle || metaValues(page, "article:published_time").length > 0 ? "article" : undefined;
}

function elementNamesOf({ elements }: Page): Set<string> {
  const isLastingClass = (name: string) => !/\d/.test(name) && !isGenerated(name);
  const withClasses = elements.flatMap((element) =>
    classesOf(element)
      .filter(isLastingClass)
      .map((name) => `${element.name}.${name}`),
  );
  const tellingTags = elements.map(({ name }) => name).filter((name) => TELLING_TAG.test(name));
  return new Set([...withClasses, ...tellingTags]);
}

function settingsForScriptOf(page: Page, settings: Settings): Settings {
  const isUnspaced = holdsForMost(page.blocks, ({ text }) => UNSPACED_SCRIPT.test(text));
  return isUnspaced ? { ...settings, MIN_CONTENT_CHARS: settings.MIN_CONTENT_CHARS * UNSPACED_LENGTH_SHARE } : settings;
}

export const canonicalAsWritten = (page: Page) =>
  selectorOf('link[rel="canonical"]::attr(href)').select(page.document, 1)[0] as string | undefined;

export function profileOf(page: Page, spiderSettings: Settings): PageProfile {
  const settings = settingsForScriptOf(page, spiderSettings);
  const { article } = runChain({ fetched: page }, settings);
  const extracted = new Set(articleBlocks(page, settings));
  return {
    page,
    article,
    extracted,
    canonical: article?.metadata.canonical_url ?? page.resolve(canonicalAsWritten(page)),
    wall: wallOf(page, settings),
    asksForPassword: page.named("input").some(({ attribs }) => attribs.type === "password"),
    isMostlyLinks: isListing(page),
    ...countTeasers(page, extracted, settings),
    declares: declaredKind(page),
    record: declaredTypeOf(page),
    pageRecord: readingOfRecord(page, settings).record,
    elementNames: elementNamesOf(page),
  };
}
