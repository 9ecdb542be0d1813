// Whether the regions that one selector finds on several pages belong to the site's template.
import { findFirst } from "../../html/tree.ts";
import { CONTENTS_NAME, isCalled, LANGUAGES_NAME, NAVIGATION_NAME, namesOf, neighbourMark } from "./names.ts";
import { type Line, linesOf, MIN_REPEATS, placeOf, type Run, type Sighting, sizeOf, sumOf } from "./readings.ts";
import {
  followsRule,
  framesPage,
  headsOwnText,
  holdsText,
  isClosingLinks,
  isKicker,
  isLoneHeading,
  isSection,
  isTeasers,
  listsHeadings,
  NEARLY_ALL,
  shareOf,
  staysInPage,
} from "./signs.ts";

export type Furniture = "navigation" | "table of contents" | "repeated text" | "comments" | "not the page's text";

export interface Site {
  pages: number;
  /** Posts, stories or products, around which a site puts text that differs from page to page and is no content. */
  isEditorial: boolean;
}

const MOST_PAGES = 0.5;
const MAX_OWN_SHARE = 0.15;
const MIN_MENU_LINK_SHARE = 0.3;

/** What is known of all the regions together. */
class Group {
  readonly sightings: readonly Sighting[];
  readonly lines: readonly Line[];
  readonly pages: number;
  readonly isUsual: boolean;
  readonly #size: number;

  constructor(sightings: readonly Sighting[], site: Site) {
    this.sightings = sightings;
    this.lines = sightings.flatMap(linesOf);
    this.pages = new Set(sightings.map(({ reading }) => reading)).size;
    this.isUsual = this.pages >= Math.max(MIN_REPEATS, site.pages * MOST_PAGES);
    this.#size = sumOf(this.lines, ({ size }) => size) || 1;
  }

  share(measure: (line: Line) => number): number {
    return sumOf(this.lines, measure) / this.#size;
  }

  mostly(test: (sighting: Sighting) => boolean): boolean {
    return shareOf(this.sightings, test) >= NEARLY_ALL;
  }

  isNamed(words: RegExp): boolean {
    return this.mostly(({ region }) => isCalled(region.element, words));
  }

  get hasProse(): boolean {
    return this.lines.some(({ isProse }) => isProse);
  }

  get isLinks(): boolean {
    return this.share(({ linked }) => linked) > 0.5;
  }

  /** It says the same on most of the pages that have it. */
  get isFixed(): boolean {
    const enough = Math.max(MIN_REPEATS, this.pages / 2);
    const fixedSize = ({ runs, stamp }: Line) => sumOf(runs, (run) => (stamp || run.pages >= enough ? sizeOf(run) : 0));
    return this.mostly((sighting) => {
      const lines = linesOf(sighting);
      return sumOf(lines, fixedSize) >= sumOf(lines, ({ size }) => size) * NEARLY_ALL;
    });
  }

  get isAtEdge(): boolean {
    return this.sightings.every((sighting) => placeOf(sighting) !== "within");
  }

  get isAbove(): boolean {
    return this.mostly(
      (sighting) => placeOf(sighting) === "above" || (sighting.region.start === 0 && !isLoneHeading(sighting)),
    );
  }

  /** Such as a document's author and copyright, under its headline. */
  get isTitlePage(): boolean {
    return this.sightings.some(
      (sighting) =>
        placeOf(sighting) === "opening" &&
        (sighting.region.role === "trimming" || linesOf(sighting).some(({ stamp }) => stamp)),
    );
  }

  get hasFurnitureName(): boolean {
    return this.mostly(({ region }) => region.role !== undefined && region.role !== "content");
  }
}

function isContents(group: Group): boolean {
  if (group.share(({ linked }) => linked) < 2 / 3) return false;
  // A chapter's list of its pages is what that page is for, and without it a crawl could not tell the page for a listing.
  if (group.isNamed(CONTENTS_NAME)) return group.isUsual || group.sightings.every(staysInPage);
  const isList =
    group.lines.every(({ block }) => block.kind !== "row") && group.share(({ own }) => own) < MAX_OWN_SHARE;
  const isAttested = group.pages >= MIN_REPEATS || group.isNamed(/contents/i);
  return isList && isAttested && shareOf(group.sightings, listsHeadings) > 0.5;
}

/** It has links into the page beside links that every page has, and little else. */
function isMenuOfPage({ sightings, lines, pages }: Group): boolean {
  const runs = lines.flatMap((line) => line.runs);
  const isLocal = ({ href }: Run) => href?.startsWith("#") === true;
  const isUsual = (run: Run) => run.pages >= pages / 2;
  const isNamed = sightings.every(({ region }) => namesOf(region.element).length > 0);
  const isTable = lines.some(({ block }) => block.kind === "row");
  const share = (test: (run: Run) => boolean) => sumOf(runs.filter(test), sizeOf) / sumOf(runs, sizeOf);
  return (
    isNamed &&
    !isTable &&
    share(isLocal) > MAX_OWN_SHARE &&
    share(isUsual) > MAX_OWN_SHARE &&
    share((run) => isLocal(run) || isUsual(run)) > 2 / 3
  );
}

function isNavigation(group: Group): boolean {
  const hasNeighbourLink = ({ region }: Sighting) =>
    findFirst(region.element, (inner) => neighbourMark(inner) !== undefined) !== undefined;
  const isOwnHeading = ({ block, own, linked }: Line) => block.kind === "heading" && own > 0 && linked === 0;
  const hasOwnHeading = !group.mostly((sighting) => !linesOf(sighting).some(isOwnHeading));
  if (hasOwnHeading || group.sightings.some(isLoneHeading))
    return group.isAbove && group.share(({ own }) => own) <= MAX_OWN_SHARE;
  if (group.mostly(hasNeighbourLink)) return true;
  const linked = group.share((line) => line.linked);
  if (group.isNamed(NAVIGATION_NAME) && linked > MIN_MENU_LINK_SHARE) return true;
  if (group.isNamed(LANGUAGES_NAME) && group.isUsual && linked > 0) return true;
  if (group.share(({ own }) => own) > MAX_OWN_SHARE) return false;
  if (group.isAbove || (group.isAtEdge && group.isUsual && group.hasFurnitureName && !group.isTitlePage)) return true;
  if (group.isUsual && group.isLinks && isMenuOfPage(group)) return true;
  const isBelow = group.sightings.every((sighting) => (placeOf(sighting) ?? "below") === "below");
  return group.isUsual && group.isLinks && isBelow && group.mostly(isClosingLinks);
}

/** Headings, labels and notes recur within the text too, and mean something there. Links such as "Top" do not. */
function isRepeatedText(group: Group, site: Site): boolean {
  const isButton = group.mostly(({ region }) => region.element.name === "button");
  if (isButton) return group.share(({ own }) => own) <= MAX_OWN_SHARE;
  if (!group.isFixed || group.lines.some(({ block }) => block.kind === "code")) return false;
  const isControl = group.share(({ block, size, linked }) => (block.text === "" ? size : linked)) >= NEARLY_ALL;
  const leadsSomewhere = group.mostly(
    ({ region: { element } }) => findFirst(element, ({ attribs }) => attribs.href !== undefined) !== undefined,
  );
  if (group.isUsual && isControl && leadsSomewhere) return true;
  const isStamp = group.mostly((sighting) => linesOf(sighting).every(({ stamp }) => stamp));
  if (!group.isAtEdge || group.isTitlePage) return false;
  if (!group.isUsual) return isStamp;
  const isSetApart = (sighting: Sighting) =>
    followsRule(sighting) ||
    linesOf(sighting).some(({ stamp }) => stamp) ||
    (namesOf(sighting.region.element).length > 0 && !isSection(sighting));
  if (!site.isEditorial && !group.isLinks && !group.mostly(framesPage)) return false;
  return group.hasFurnitureName || group.mostly(isSetApart);
}

/** For what differs from page to page, repetition says nothing, so the generic extractors and the markup decide. */
function foreignKind(group: Group, site: Site): Furniture | undefined {
  if (!group.isAtEdge) {
    const intrudes = site.isEditorial && group.hasFurnitureName && (group.isLinks || group.isFixed);
    return intrudes ? "not the page's text" : undefined;
  }
  const isComments = ({ region }: Sighting) => region.pruned === "comments";
  if (group.pages >= MIN_REPEATS && group.mostly(isComments)) return "comments";
  if (group.isLinks && group.isNamed(NAVIGATION_NAME)) return "navigation";
  const isRefused = group.share(({ size, isExtracted }) => (isExtracted ? size : 0)) < MAX_OWN_SHARE;
  if (!group.isUsual || !isRefused) return undefined;
  const isAside = group.mostly(({ region }) => region.role === "aside");
  if (group.isAbove || isAside || group.mostly(isTeasers)) return "not the page's text";
  const hasCode = group.lines.some(({ block }) => block.kind === "code" || block.kind === "row");
  const isApart = group.hasFurnitureName || (!group.hasProse && !hasCode);
  return site.isEditorial && isApart ? "not the page's text" : undefined;
}

/** Nothing if the regions are content, or if too few pages have them to tell. */
export function furnitureOf(sightings: readonly Sighting[], site: Site): Furniture | undefined {
  if (sightings.some(holdsText) || sightings.some(headsOwnText)) return undefined;
  const group = new Group(sightings, site);
  if (isContents(group)) return "table of contents";
  const isSeeAlso =
    !site.isEditorial && group.isNamed(/related.?(?:links|topics)|see.?also/i) && group.mostly(isSection);
  const isOverline = !site.isEditorial && !group.isFixed && !group.hasFurnitureName && group.mostly(isKicker);
  if (group.pages < MIN_REPEATS || isSeeAlso || isOverline) return undefined;
  if (!group.hasProse && isNavigation(group)) return "navigation";
  return isRepeatedText(group, site) ? "repeated text" : foreignKind(group, site);
}
