// The signs that one region of one page gives of being template or content. `furniture.ts` weighs them.
import { withoutFragment } from "../../core/urls.ts";
import { closest, findFirst } from "../../html/tree.ts";
import { hashRouteOf } from "../../spider/identity.ts";
import { countOf, holdsForMost } from "../counting.ts";
import { previousElement } from "../relatives.ts";
import type { PageLine, TextRun } from "./lines.ts";
import { namesOf, neighbourMark } from "./names.ts";
import { linesOf, placeOf, type RegionSighting } from "./readings.ts";

export const NEARLY_ALL = 0.85;
/** Previous, up, next and home. */
const MAX_NEIGHBOUR_LINKS = 4;
const MIN_CONTENTS_LINKS = 3;

const linksOf = (sighting: RegionSighting) =>
  linesOf(sighting).flatMap(({ runs }) => runs.filter(({ href }) => href !== undefined));

/** Whether taking the region out would cost its page the headline, or some of its text. */
export function holdsText(sighting: RegionSighting): boolean {
  const { headline } = sighting.reading;
  const { start, end } = sighting.region;
  const holdsHeadline = headline !== undefined && start <= headline && headline < end;
  return holdsHeadline || (placeOf(sighting) === "within" && linesOf(sighting).some(({ isProse }) => isProse));
}

export const isLoneHeading = ({ reading, region }: RegionSighting) =>
  region.end === region.start + 1 && reading.lines[region.start]?.block.kind === "heading";

/** It is a heading over the page's own words, as "NAME" is on a man page. A site's name over the headline is not. */
export function headsOwnText(sighting: RegionSighting): boolean {
  const { reading, region } = sighting;
  const nextLine = region.end;
  return isLoneHeading(sighting) && nextLine !== reading.headline && (reading.lines[nextLine]?.own ?? 0) > 0;
}

/** It has a heading of the page's own, which is no link. */
export const hasOwnHeading = (sighting: RegionSighting) =>
  linesOf(sighting).some(({ block, own, linked }) => block.kind === "heading" && own > 0 && linked === 0);

/** It is one line right over the headline, such as a class's package, in what the page calls its main part. */
export function isKicker(sighting: RegionSighting): boolean {
  const { reading, region } = sighting;
  const main = closest(region.element, ({ name, attribs }) => name === "main" || attribs.role === "main");
  return main !== undefined && region.start + 1 === reading.headline && linksOf(sighting).length <= 1;
}

/** It holds a heading or a label, or follows one, as "See also" and its links do. The headline does not count. */
export function isSection({ reading, region }: RegionSighting): boolean {
  const isLabel = ({ block }: PageLine) => block.kind === "heading" || /:$|^see also/i.test(block.text);
  const lineBefore = region.start - 1;
  const start = lineBefore === reading.headline ? region.start : Math.max(0, lineBefore);
  return reading.lines.slice(start, region.end).some(isLabel);
}

function leadsIntoPage({ href = "" }: TextRun, { reading: { page } }: RegionSighting): boolean {
  if (hashRouteOf(href) !== "") return false;
  return href.startsWith("#") || (href.includes("#") && withoutFragment(page.resolve(href) ?? "") === page.url);
}

/** Most of its links lead to places on its own page. */
export const staysInPage = (sighting: RegionSighting) =>
  holdsForMost(linksOf(sighting), (link) => leadsIntoPage(link, sighting));

/**
 * Its links repeat the page's own headings. A summary of a class's methods also links into its page, and is content.
 */
export function listsHeadings(sighting: RegionSighting): boolean {
  const unnumbered = (key: string) => key.replace(/^\d+/, "");
  const headingLines = sighting.reading.lines.filter(({ block }) => block.kind === "heading");
  const headings = new Set(headingLines.map(({ runs }) => unnumbered(runs.map(({ key }) => key).join(""))));
  const links = linksOf(sighting);
  const toHeadings = countOf(links, (link) => leadsIntoPage(link, sighting) && headings.has(unnumbered(link.key)));
  return toHeadings >= Math.max(MIN_CONTENTS_LINKS, links.length / 2);
}

/** It follows an `<hr>`, which parts a footer from the text. */
const followsRule = ({ region }: RegionSighting) => previousElement(region.element)?.name === "hr";

/**
 * It is a few links, or one row of them under an `<hr>`, with no heading such as "See also" and no sentence around
 * them.
 */
export function isBarOfLinks(sighting: RegionSighting): boolean {
  const lines = linesOf(sighting);
  const hasSentence = lines.some(({ block }) => block.text.endsWith("."));
  const isBar = linksOf(sighting).length <= MAX_NEIGHBOUR_LINKS || (lines.length === 1 && followsRule(sighting));
  return isBar && !hasSentence && !isSection(sighting);
}

/**
 * It is over the headline, or nothing of the page's own follows it. A manual repeats notes such as "Stable" between.
 */
export function framesPage(sighting: RegionSighting): boolean {
  const { reading, region } = sighting;
  const isAbove = placeOf(sighting) === "above" || region.start === 0;
  return isAbove || !reading.lines.slice(region.end).some(({ own }) => own > 0);
}

/** It has several headings that are links. */
export function isTeasers(sighting: RegionSighting): boolean {
  const isLinkedHeading = ({ block, size, linked }: PageLine) => block.kind === "heading" && linked > size * NEARLY_ALL;
  return countOf(linesOf(sighting), isLinkedHeading) > 1;
}

export const hasStamp = (sighting: RegionSighting) => linesOf(sighting).some(({ stamp }) => stamp);

export const hasName = ({ region }: RegionSighting) => namesOf(region.element).length > 0;

/** An `<hr>`, a stamp, or a name without a heading, shows that it is no part of the running text. */
export const isSetApart = (sighting: RegionSighting) =>
  followsRule(sighting) || hasStamp(sighting) || (hasName(sighting) && !isSection(sighting));

export const hasLink = ({ region }: RegionSighting) =>
  findFirst(region.element, ({ attribs }) => attribs.href !== undefined) !== undefined;

export const linksToNeighbour = ({ region }: RegionSighting) =>
  findFirst(region.element, (inner) => neighbourMark(inner) !== undefined) !== undefined;
