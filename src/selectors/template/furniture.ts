// Decides whether the regions that one selector finds on several pages are furniture: a part of the site's template.
import { holdsForMost, sumOf } from "../counting.ts";
import { MIN_REPEATS, sizeOf, type TextRun } from "./lines.ts";
import { CONTENTS_NAME, LANGUAGES_NAME, NAVIGATION_NAME } from "./names.ts";
import { linesOf, type RegionSighting, type SampleTraits } from "./readings.ts";
import { RegionGroup } from "./region-group.ts";
import {
  framesPage,
  hasLink,
  hasName,
  hasOwnHeading,
  headsOwnText,
  holdsText,
  isBarOfLinks,
  isKicker,
  isLoneHeading,
  isSection,
  isSetApart,
  isTeasers,
  linksToNeighbour,
  listsHeadings,
  NEARLY_ALL,
  staysInPage,
} from "./signs.ts";

export type FurnitureKind = "navigation" | "table of contents" | "repeated text" | "comments" | "not the page's text";

/** A share of a region's size that counts as little, and one that counts as the bulk of it. */
const SMALL_SHARE = 0.15;
const BULK_SHARE = 2 / 3;
const MIN_MENU_LINK_SHARE = 0.3;
const SEE_ALSO_NAME = /related.?(?:links|topics)|see.?also/i;

/** The first rule that applies gives the kind. Without a kind, or without a rule, the regions stay in the content. */
const FURNITURE_RULES: { when(group: RegionGroup): boolean; kind: FurnitureKind | undefined }[] = [
  { when: isTableOfContents, kind: "table of contents" },
  { when: isTooRareToTell, kind: undefined },
  { when: isSeeAlsoOfManual, kind: undefined },
  { when: isKickerOfManual, kind: undefined },
  { when: isNavigation, kind: "navigation" },
  { when: isRepeatedText, kind: "repeated text" },
  // What is left differs from page to page. Repetition says nothing of it, so the markup and the extractors decide.
  { when: isComments, kind: "comments" },
  { when: isVaryingMenu, kind: "navigation" },
  { when: intrudesOnPost, kind: "not the page's text" },
  { when: isRefusedBesideText, kind: "not the page's text" },
];

const hasLittleOwnText = (group: RegionGroup) => group.ownShare <= SMALL_SHARE;

function isTableOfContents(group: RegionGroup): boolean {
  if (group.linkShare < BULK_SHARE) return false;
  // A chapter's list of its pages is what that page is for, and without it a crawl could not tell the page for a listing.
  if (group.isNamed(CONTENTS_NAME)) return group.isUsual || group.sightings.every(staysInPage);
  const isList = !group.has("row") && group.ownShare < SMALL_SHARE;
  const isAttested = group.pages >= MIN_REPEATS || group.isNamed(/contents/i);
  return isList && isAttested && holdsForMost(group.sightings, listsHeadings);
}

function isTooRareToTell(group: RegionGroup): boolean {
  return group.pages < MIN_REPEATS;
}

function isSeeAlsoOfManual(group: RegionGroup): boolean {
  return !group.isEditorial && group.isNamed(SEE_ALSO_NAME) && group.nearlyAll(isSection);
}

function isKickerOfManual(group: RegionGroup): boolean {
  return !group.isEditorial && !group.isFixed && !group.hasFurnitureName && group.nearlyAll(isKicker);
}

function isNamedAsMenu(group: RegionGroup): boolean {
  const isMenu = group.isNamed(NAVIGATION_NAME) && group.linkShare > MIN_MENU_LINK_SHARE;
  const isListOfLanguages = group.isNamed(LANGUAGES_NAME) && group.isUsual && group.linkShare > 0;
  return isMenu || isListOfLanguages;
}

/** It has links into the page beside links that every page has, and little else. */
function isMenuOfPage(group: RegionGroup): boolean {
  const isLocal = ({ href }: TextRun) => href?.startsWith("#") === true;
  const isCommon = (run: TextRun) => run.pages >= group.pages / 2;
  const shareOfRuns = (test: (run: TextRun) => boolean) => group.share(({ runs }) => sumOf(runs.filter(test), sizeOf));
  const hasBoth = shareOfRuns(isLocal) > SMALL_SHARE && shareOfRuns(isCommon) > SMALL_SHARE;
  const hasLittleElse = shareOfRuns((run) => isLocal(run) || isCommon(run)) > BULK_SHARE;
  return group.sightings.every(hasName) && !group.has("row") && hasBoth && hasLittleElse;
}

function standsWhereMenusDo(group: RegionGroup): boolean {
  if (group.isAbove) return true;
  if (!group.isUsual) return false;
  if (group.isAtEdge && group.hasFurnitureName && !group.isTitlePage) return true;
  const closesPage = group.isBelow && group.nearlyAll(isBarOfLinks);
  return group.isMostlyLinks && (closesPage || isMenuOfPage(group));
}

function isNavigation(group: RegionGroup): boolean {
  if (group.hasProse) return false;
  // What has a heading may be a section of the text, unless it stands over the headline.
  const hasHeading = group.sightings.some(isLoneHeading) || !group.nearlyAll((one) => !hasOwnHeading(one));
  if (hasHeading) return group.isAbove && hasLittleOwnText(group);
  if (group.nearlyAll(linksToNeighbour) || isNamedAsMenu(group)) return true;
  return hasLittleOwnText(group) && standsWhereMenusDo(group);
}

/** Such as "Top" after each section. It is all links and images. */
function isControl(group: RegionGroup): boolean {
  const clickableShare = group.share(({ block, size, linked }) => (block.text === "" ? size : linked));
  return group.isUsual && clickableShare >= NEARLY_ALL && group.nearlyAll(hasLink);
}

/** Such as a footer. The group is known to say the same on each page. */
function isNoticeAtEdge(group: RegionGroup): boolean {
  if (!group.isAtEdge || group.isTitlePage) return false;
  if (!group.isUsual) return group.nearlyAll((sighting) => linesOf(sighting).every(({ stamp }) => stamp));
  const isNoteOfManual = !group.isEditorial && !group.isMostlyLinks && !group.nearlyAll(framesPage);
  return !isNoteOfManual && (group.hasFurnitureName || group.nearlyAll(isSetApart));
}

/** Headings, labels and notes recur within the text too, and mean something there. Buttons and controls do not. */
function isRepeatedText(group: RegionGroup): boolean {
  if (group.nearlyAll(({ region }) => region.element.name === "button")) return hasLittleOwnText(group);
  return group.isFixed && !group.has("code") && (isControl(group) || isNoticeAtEdge(group));
}

function isComments(group: RegionGroup): boolean {
  return group.isAtEdge && group.nearlyAll(({ region }) => region.pruned === "comments");
}

function isVaryingMenu(group: RegionGroup): boolean {
  return group.isAtEdge && group.isMostlyLinks && group.isNamed(NAVIGATION_NAME);
}

/** Such as a box of related links between a post's paragraphs. */
function intrudesOnPost(group: RegionGroup): boolean {
  return !group.isAtEdge && group.isEditorial && group.hasFurnitureName && (group.isMostlyLinks || group.isFixed);
}

/** Such as teasers and tags, which the generic extractors leave out. */
function isRefusedBesideText(group: RegionGroup): boolean {
  const isRefused = group.share(({ size, isExtracted }) => (isExtracted ? size : 0)) < SMALL_SHARE;
  if (!group.isAtEdge || !group.isUsual || !isRefused) return false;
  if (group.isAbove || group.nearlyAll(({ region }) => region.role === "aside") || group.nearlyAll(isTeasers))
    return true;
  const hasSubstance = group.hasProse || group.has("code") || group.has("row");
  return group.isEditorial && (group.hasFurnitureName || !hasSubstance);
}

/** Undefined if the regions are content, or if too few pages have them to tell. */
export function furnitureOf(sightings: readonly RegionSighting[], sample: SampleTraits): FurnitureKind | undefined {
  if (sightings.some(holdsText) || sightings.some(headsOwnText)) return undefined;
  const group = new RegionGroup(sightings, sample);
  return FURNITURE_RULES.find(({ when }) => when(group))?.kind;
}
