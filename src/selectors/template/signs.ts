// What one region of one page shows of being template or content.
import { withoutFragment } from "../../core/urls.ts";
import { closest, isElement } from "../../html/tree.ts";
import { hashRouteOf } from "../../spider/identity.ts";
import { type Line, linesOf, placeOf, type Sighting } from "./readings.ts";

export const NEARLY_ALL = 0.85;
const MAX_NEIGHBOUR_LINKS = 4;
const MIN_CONTENTS_LINKS = 3;

const linksOf = (sighting: Sighting) =>
  linesOf(sighting).flatMap(({ runs }) => runs.filter(({ href }) => href !== undefined));

export const shareOf = <T>(list: readonly T[], test: (entry: T) => boolean) =>
  list.filter(test).length / (list.length || 1);

export const isLoneHeading = ({ reading, region }: Sighting) =>
  region.end === region.start + 1 && reading.lines[region.start]?.block.kind === "heading";

/** As "NAME" does on a man page, unlike a site's name over the headline. */
export function headsOwnText(sighting: Sighting): boolean {
  const { reading, region } = sighting;
  return isLoneHeading(sighting) && region.end !== reading.headline && (reading.lines[region.end]?.own ?? 0) > 0;
}

/** One line right over the headline, such as a class's package, in what the page calls its main part. */
export function isKicker(sighting: Sighting): boolean {
  const { reading, region } = sighting;
  const links = linksOf(sighting);
  const isInMain = closest(region.element, ({ name, attribs }) => name === "main" || attribs.role === "main");
  return isInMain !== undefined && region.start + 1 === reading.headline && links.length <= 1;
}

/** Whether it holds a heading or a label, or follows one, as "See also" and its links do. */
export function isSection(sighting: Sighting): boolean {
  const { reading, region } = sighting;
  const isLabel = ({ block }: Line) => block.kind === "heading" || /:$|^see also/i.test(block.text);
  const start = region.start - 1 === reading.headline ? region.start : Math.max(0, region.start - 1);
  return reading.lines.slice(start, region.end).some(isLabel);
}

function leadsIntoPage(href: string, { reading: { page } }: Sighting): boolean {
  if (hashRouteOf(href) !== "") return false;
  return href.startsWith("#") || (href.includes("#") && withoutFragment(page.resolve(href) ?? "") === page.url);
}

export function staysInPage(sighting: Sighting): boolean {
  return shareOf(linksOf(sighting), ({ href = "" }) => leadsIntoPage(href, sighting)) > 0.5;
}

/** Its links repeat the page's own headings. A summary of a class's methods also links into its page, and is content. */
export function listsHeadings(sighting: Sighting): boolean {
  const links = linksOf(sighting);
  const unnumbered = (key: string) => key.replace(/^\d+/, "");
  const headings = new Set(
    sighting.reading.lines.flatMap(({ block, runs }) =>
      block.kind === "heading" ? unnumbered(runs.map(({ key }) => key).join("")) : [],
    ),
  );
  const toHeadings = links.filter(
    ({ href = "", key }) => leadsIntoPage(href, sighting) && headings.has(unnumbered(key)),
  );
  return toHeadings.length >= Math.max(MIN_CONTENTS_LINKS, links.length / 2);
}

/** A few links after the text, or a row of them under a rule, with no heading such as "See also" and no sentence around them. */
export function isClosingLinks(sighting: Sighting): boolean {
  const lines = linesOf(sighting);
  const links = linksOf(sighting);
  const isSentence = lines.some(({ block }) => block.text.endsWith("."));
  const isBar = links.length <= MAX_NEIGHBOUR_LINKS || (lines.length === 1 && followsRule(sighting));
  return isBar && !isSentence && !isSection(sighting);
}

/** A rule drawn across the page parts a footer from the text. */
export function followsRule({ region: { element } }: Sighting): boolean {
  let before = element.prev;
  while (before && !isElement(before)) before = before.prev;
  return before?.name === "hr";
}

/** It is over the headline, or nothing of the page's own follows it. A manual repeats notes such as "Stable" between. */
export function framesPage(sighting: Sighting): boolean {
  const { reading, region } = sighting;
  const isAbove = placeOf(sighting) === "above" || region.start === 0;
  return isAbove || !reading.lines.slice(region.end).some(({ own }) => own > 0);
}

/** Each linked heading leads to another page, and has some text under it. */
export function isTeasers(sighting: Sighting): boolean {
  const isHeadline = ({ block, size, linked }: Line) => block.kind === "heading" && linked > size * NEARLY_ALL;
  return linesOf(sighting).filter(isHeadline).length > 1;
}

/** Whether taking the region out would cost its page the headline, or some of its text. */
export function holdsText(sighting: Sighting): boolean {
  const { reading, region } = sighting;
  const holdsHeadline =
    reading.headline !== undefined && region.start <= reading.headline && reading.headline < region.end;
  return holdsHeadline || (placeOf(sighting) === "within" && linesOf(sighting).some(({ isProse }) => isProse));
}
