// The columns that most cards have, whatever their markup: a title, a link, a picture and a price.
import type { Element } from "domhandler";
import { closest, descendants, findFirst } from "../../../html/tree.ts";
import { holdsForMost, tally } from "../../counting.ts";
import { ancestorsOf } from "../../relatives.ts";
import { isHeading, isLink } from "../measures.ts";
import { marksOf, wordsOfName } from "../places.ts";
import { type ColumnRole, type FoundColumn, type Reading, textOf } from "./column.ts";
import { addressAttributeOf } from "./image-address.ts";
import { type GivesWanted, matchesInRows, selectorForWanted } from "./part-selectors.ts";
import { isBarePrice, pricesIn } from "./prices.ts";

/** Some of a list's rows, with the holders of each. */
export interface CardSample {
  rows: Element[];
  holders: Element[][];
}

const TITLE_POINTS = {
  heading: 3,
  named: 2,
  link: 1.5,
  mainLink: 1,
  first: 0.5,
  repeated: -5,
  otherThing: -3,
  long: -2,
};
const TITLE_WORD = /\b(?:title|name|headline|heading|hed)\b/;
const OTHER_THING_WORD =
  /\b(?:author|brand|vendor|category|user|company|sub ?title|eyebrow|kicker|badge|sr only|hidden)\b/;
const MAX_TITLE_CHARS = 220;
/** A text this long is worth one more point as a title, and a longer one no more. */
const FULL_TITLE_CHARS = 40;
const NAMED_LEVELS = 2;
const MIN_PICTURE_PIXELS = 40;
const ICON = /\.svg(?:$|\?)|\b(?:icons?|badges?|avatars?|swatch\w*|sprite|stars?)\b/i;

const mostOf = <T>(list: readonly T[], points: (entry: T) => number) =>
  list.map((entry) => ({ entry, points: points(entry) })).sort((one, other) => other.points - one.points)[0]?.entry;

const partsOf = (row: Element) => [row, ...descendants(row)];

/** The link that is around the element or within it, and within its row. */
export function linkAt(element: Element, row: Element): Element | undefined {
  const around = closest(element, (outer) => isLink(outer) || outer === row);
  return around && isLink(around) ? around : findFirst(element, isLink);
}

/** A card often links to its own page several times: from its picture, its title and a button. */
function commonestLinkIn(row: Element): Element | undefined {
  const links = partsOf(row).filter(isLink);
  const counts = tally(links.map(({ attribs }) => attribs.href));
  return mostOf(links, ({ attribs }) => counts.get(attribs.href) ?? 0);
}

function titlesOf({ rows, holders }: CardSample): (Element | undefined)[] {
  const rowsWithText = tally(holders.flatMap((ofRow) => [...new Set(ofRow.map(textOf))]));
  return rows.map((row, index) => {
    const mainHref = commonestLinkIn(row)?.attribs.href;
    const worded = (holders[index] ?? []).filter(
      (holder) => /\p{L}/u.test(textOf(holder)) && !isBarePrice(textOf(holder)),
    );
    return mostOf(worded, (holder) => {
      const text = textOf(holder);
      const boxes = [holder, ...ancestorsOf(holder, NAMED_LEVELS, row).filter((outer) => outer !== row)];
      const words = wordsOfName(boxes.flatMap(marksOf).join(" "));
      const link = linkAt(holder, row);
      const isLinked = link !== undefined && textOf(link).includes(text);
      const signs: Record<keyof typeof TITLE_POINTS, boolean> = {
        heading: isHeading(holder),
        named: TITLE_WORD.test(words),
        link: isLinked,
        mainLink: isLinked && link.attribs.href === mainHref,
        first: holder === worded[0],
        repeated: (rowsWithText.get(text) ?? 0) > Math.max(1, rows.length / 4),
        otherThing: OTHER_THING_WORD.test(words),
        long: text.length > MAX_TITLE_CHARS,
      };
      const forLength = Math.min(text.length / FULL_TITLE_CHARS, 1);
      return Object.entries(TITLE_POINTS).reduce(
        (sum, [sign, points]) => sum + (signs[sign as keyof typeof signs] ? points : 0),
        forLength,
      );
    });
  });
}

function pictureIn(row: Element): Element | undefined {
  return partsOf(row).find((image) => {
    const attribute = image.name === "img" ? addressAttributeOf(image) : undefined;
    if (attribute === undefined || Number(image.attribs.width) < MIN_PICTURE_PIXELS) return false;
    return !ICON.test(image.attribs[attribute] ?? "") && !ICON.test(image.attribs.class ?? "");
  });
}

/** Text is read from all matches, so there must be no second one. */
const givesText: GivesWanted = (matches, wanted) => matches.map(textOf).join("") === textOf(wanted);
/** A link and an image are read from the first match. */
const givesLink: GivesWanted = ([first], wanted) => first?.attribs.href === wanted.attribs.href;
const givesImage: GivesWanted = ([first], wanted) => first === wanted;

/** The selector whose first match in each row leads where its link does. */
export function linkSelectorFor(rows: readonly Element[], links: readonly (Element | undefined)[]): string | undefined {
  return selectorForWanted(rows, links, givesLink);
}

/** Their `matches` are for the sample's rows. */
export function mainColumnsOf(sample: CardSample): FoundColumn[] {
  const { rows, holders } = sample;
  const column = (role: ColumnRole, selector: string | undefined, reading: Reading = "text"): FoundColumn[] =>
    selector === undefined ? [] : [{ role, selector, reading, matches: matchesInRows(selector, rows) }];

  const titles = titlesOf(sample);
  const title = column("title", selectorForWanted(rows, titles, givesText));
  const hasTitles = holdsForMost(title[0]?.matches ?? [], ({ length }) => length);
  const links = rows.map((row, index) => (titles[index] && linkAt(titles[index], row)) ?? commonestLinkIn(row));
  const pictures = rows.map(pictureIn);
  const prices = rows.map((row, index) => pricesIn(row, holders[index]?.filter((one) => one !== titles[index]) ?? []));
  const outsideStruck = (css: string) => [`${css}:not(del *)`, `${css}:not(s):not(s *)`];
  return [
    ...(hasTitles ? title : []),
    ...column(
      "price",
      selectorForWanted(
        rows,
        prices.map(({ paid }) => paid),
        givesText,
        outsideStruck,
      ),
    ),
    ...column(
      "regular_price",
      selectorForWanted(
        rows,
        prices.map(({ struck }) => struck),
        givesText,
      ),
    ),
    ...column("link", linkSelectorFor(rows, links), { attribute: "href" }),
    ...column("image", selectorForWanted(rows, pictures, givesImage), { attribute: "src" }),
  ];
}
