// The features that only a title's candidates have.
import type { Element } from "domhandler";
import { type Block, inlinesOf, linkShare } from "../../../html/block.ts";
import type { Page } from "../../../html/page.ts";
import { closest } from "../../../html/tree.ts";
import { essence } from "../../words.ts";
import { BAR, documentTitle, headlineOf, SEPARATOR } from "../headline.ts";
import { blockAt } from "../landmarks.ts";
import { declaresArticle } from "../markup/meta-tags.ts";
import { featureValues } from "../shared-features.ts";
import { isSiteName, pathOf } from "../site.ts";
import { hasManualName } from "./manual-name.ts";
import type { TitleSighting, TitleSource } from "./sightings.ts";
import { overlapOf, tokensOf } from "./tokens.ts";

/** A link to the site's home page, or to the index of a folder. */
const INDEX_LINK = /^(?:https?:\/\/[^/]+\/?|\.{0,2}\/|index\.\w+)$/;
const BANNER_NAME = /logo|brand|menu|site-?(?:title|name|header)|masthead/i;
const WORDY_SEGMENT = /[^/]*[a-z]{3}[^/]*/gi;
const FILE_EXTENSION = /\.\w+$/;

/** What is the same for all the titles that one page may have. */
interface TitledPage {
  page: Page;
  /** The `<title>`, with the site's name if it has it. */
  wholeTitle: string;
  /** The first and last part of a `<title>` that has several. */
  firstPart: string | undefined;
  lastPart: string | undefined;
  showsFirstPart: boolean;
  /** The words of the texts that each candidate is compared with. */
  references: Set<string>[];
}

const isBanner = ({ name, attribs }: Element) =>
  name === "nav" || (name !== "body" && BANNER_NAME.test(`${attribs.class} ${attribs.id}`));

const isMain = ({ name, attribs }: Element) => name === "main" || name === "article" || attribs.role === "main";

const linksToIndex = (block: Block) =>
  inlinesOf(block).some((inline) => inline.kind === "text" && INDEX_LINK.test(inline.marks.href ?? ""));

/** The last segment of the URL's path that has a word in it. */
function slugOf(page: Page): string {
  return pathOf(page).match(WORDY_SEGMENT)?.at(-1)?.replace(FILE_EXTENSION, "") ?? "";
}

export function titledPageOf(page: Page, sightings: TitleSighting[]): TitledPage {
  const wholeTitle = documentTitle(page);
  const parts = wholeTitle.split(SEPARATOR);
  const firstPart = parts.length > 1 ? parts[0] : undefined;
  const lastPart = parts.length > 1 ? parts.at(-1) : undefined;
  const shownKeys = sightings.filter(({ at }) => at !== undefined).map(({ key }) => key);
  const firstFrom = (source: TitleSource) => sightings.find((sighting) => sighting.source === source)?.value;
  const guessedHeading = headlineOf(page).heading?.text;
  const references = [guessedHeading, firstFrom("headline"), firstFrom("og"), firstFrom("document"), slugOf(page)];
  return {
    page,
    wholeTitle,
    firstPart,
    lastPart,
    showsFirstPart: firstPart !== undefined && shownKeys.includes(essence(firstPart)),
    references: references.map((text) => tokensOf(text ?? "")),
  };
}

export function titleFeatures(titled: TitledPage, { value, key, at }: TitleSighting): number[] {
  const { page, wholeTitle, references } = titled;
  const tokens = tokensOf(value);
  const block = blockAt(page, at);
  const parts = value.split(SEPARATOR);
  const overlaps = references.map((reference) => overlapOf(tokens, reference));
  return [
    ...featureValues({
      words: tokens.size,
      chars: value.length,
      parts: parts.length,
      isSiteName: isSiteName(page, value),
      hasSiteName: parts.some((part) => isSiteName(page, part)),
      hasBar: BAR.test(value),
      opensRatherThanEndsTitle: Number(wholeTitle.startsWith(value)) - Number(wholeTitle.endsWith(value)),
      isFirstGuess: key === essence(headlineOf(page).title),
      headingLevel: block?.kind === "heading" ? block.level : 0,
      linkShare: block ? linkShare(block) : -1,
      isInBanner: closest(block?.element, isBanner) !== undefined,
      linksToIndex: block !== undefined && linksToIndex(block),
      isLastPartOfTitle: value === titled.lastPart,
      isFirstPartOfTitle: value === titled.firstPart,
      shareOfTitle: value.length / (wholeTitle.length || 1),
      endsLikeSentence: /[.!]$/.test(value),
      pageDeclaresArticle: declaresArticle(page),
    }),
    ...overlaps.flatMap(({ ofOwn, ofOther }) => [ofOwn, ofOther]),
    ...featureValues({
      hasManualName: hasManualName(page, value),
      pageShowsFirstPartOfTitle: titled.showsFirstPart,
      hasTitleClass: /title|headline/i.test(block?.element.attribs.class ?? ""),
      isInMain: closest(block?.element, isMain) !== undefined,
    }),
  ];
}
