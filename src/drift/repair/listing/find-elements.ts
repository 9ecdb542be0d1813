// Finds the elements of the stored rows on today's pages, whatever their markup has become, and a selector for them.
import type { Element } from "domhandler";
import { isBlank } from "../../../core/item.ts";
import { groupBy } from "../../../core/lists.ts";
import { rawValue, rowsOf } from "../../../extract/fields/evaluate.ts";
import type { Page } from "../../../html/page.ts";
import type { Selector } from "../../../html/selector.ts";
import { descendants, parentElement } from "../../../html/tree.ts";
import { smallElements } from "../../../selectors/anchors.ts";
import { countOf, sumOf, tally } from "../../../selectors/counting.ts";
import { selectorOf } from "../../../selectors/custom-fields.ts";
import { ancestorsOf } from "../../../selectors/relatives.ts";
import { outermost, withKin } from "../../../selectors/rows/groups.ts";
import { childElements } from "../../../selectors/rows/measures.ts";
import { selectorForRows } from "../../../selectors/rows/row-selector.ts";
import { commonShape, kindOf, likenessOf, shapeOf } from "../../../selectors/rows/shapes.ts";
import type { Directives } from "../../../spider/directives.ts";
import { type ComparedRow, isBareNumber } from "../../rows/pairing.ts";
import { type WayToRead, waysToRead } from "../ways-to-read.ts";
import { exactly, MIN_COVERED_SHARE, type RowSearch, readField, wantedOf } from "./found-rows.ts";

/** The elements that hold each stored value of one field. */
interface FieldHolders {
  name: string;
  byValue: Map<string, Map<Element, Page>>;
}

/** A stored row, and the elements that hold a value which is its alone. */
interface OwnHolders {
  stored: ComparedRow;
  holders: [Element, Page][];
}

/** An element that may be a stored row, with the number of that row's values in it. */
interface Place {
  page: Page;
  root: Element;
  stored: ComparedRow;
  held: number;
}

/** How far above one of its values a row's element may be. */
const MAX_ROW_DEPTH = 10;
const MAX_TELLING_FIELDS = 3;
/** A rank or a count tells a row less surely than a name does. */
const NUMBER_WEIGHT = 0.5;
/** A header or an advertisement among the rows is less like them than this. */
const MIN_ROW_LIKENESS = 0.5;

/** Each small element of the page, with each value that the field could take from it. */
function* readingsOn(page: Page, name: string, ways: readonly WayToRead[]): Generator<[Element, string]> {
  // Many elements and ways give the same text, and a date is slow to parse.
  const valueByText = new Map<string, string>();
  for (const { directive, ending, processors } of ways) {
    // Within a row, `:root` is the row itself.
    const ofItself = { ...directive, selector: selectorOf(`:root${ending}`) };
    for (const root of smallElements(page.document)) {
      const text = JSON.stringify([processors, rawValue(page, root, ofItself)]);
      const value = valueByText.get(text) ?? exactly(readField({ page, root }, name, ofItself) ?? null);
      valueByText.set(text, value);
      yield [root, value];
    }
  }
}

function holdersOf(pages: readonly Page[], extract: Directives, rows: readonly ComparedRow[]): FieldHolders[] {
  return Object.entries(extract).flatMap(([name, directive]) => {
    if (directive.kind !== "value" || !directive.selector || directive.gives === "all") return [];
    const values = rows.map((row) => wantedOf(row, name)).filter((value) => !isBlank(value));
    const byValue: FieldHolders["byValue"] = new Map(values.map((value) => [exactly(value), new Map()]));
    for (const page of pages)
      for (const [element, value] of readingsOn(page, name, waysToRead(directive, values)))
        byValue.get(value)?.set(element, page);
    return { name, byValue };
  });
}

/** For each of the fields that tell the most rows apart: the stored rows that it finds. */
function ownHolders(fields: FieldHolders[], rows: readonly ComparedRow[]): OwnHolders[][] {
  const byField = fields.map(({ name, byValue }) => {
    const counts = tally(rows.map((row) => exactly(wantedOf(row, name))));
    const found = rows.flatMap((stored) => {
      const value = exactly(wantedOf(stored, name));
      const holders = counts.get(value) === 1 ? [...(byValue.get(value) ?? [])] : [];
      return holders.length > 0 ? { stored, holders } : [];
    });
    return { found, merit: sumOf(found, ({ stored }) => (isBareNumber(wantedOf(stored, name)) ? NUMBER_WEIGHT : 1)) };
  });
  return byField
    .sort((one, other) => other.merit - one.merit)
    .slice(0, MAX_TELLING_FIELDS)
    .map(({ found }) => found);
}

/** Every element around a row's own value that holds no other row's, and at least half of the row's values. */
function placesOf(fields: FieldHolders[], own: OwnHolders[]): Place[] {
  const around = own.flatMap(({ stored, holders }) => {
    const outer = holders.flatMap(([element, page]) =>
      [element, ...ancestorsOf(element, MAX_ROW_DEPTH)].map((root) => [root, page] as const),
    );
    return Array.from(new Map(outer), ([root, page]) => ({ page, root, stored }));
  });
  const rowsWithin = tally(around.map(({ root }) => root));
  return around
    .filter(({ root }) => rowsWithin.get(root) === 1)
    .flatMap((place) => {
      const inside = [place.root, ...descendants(place.root)];
      const holders = fields.flatMap(({ name, byValue }) => [byValue.get(exactly(wantedOf(place.stored, name)))]);
      const held = countOf(holders, (some) => inside.some((element) => some?.has(element)));
      // A value that no page shows any more has changed, and does not count against the row.
      return held * 2 >= countOf(holders, (some) => some?.size) ? { ...place, held } : [];
    });
}

/** Each stored row at its fullest place. */
function oneEach(places: readonly Place[]): Place[] {
  const fullestLast = places.toSorted((one, other) => one.held - other.held);
  return [...new Map(fullestLast.map((place) => [place.stored, place])).values()];
}

const valuesHeld = (places: readonly Place[]) => sumOf(oneEach(places), ({ held }) => held);
const pathOf = (element: Element) =>
  [element, ...ancestorsOf(element, Number.POSITIVE_INFINITY)].map(({ name }) => name).join("<");

/** A line of a grid may hold one stored row and several new ones. */
function holdsSeveralOf(inner: readonly Place[]): boolean {
  const hasTwin = ({ root }: Place) =>
    childElements(parentElement(root) as Element).some(
      (other) => other !== root && kindOf(other) === kindOf(root) && likenessOf(shapeOf(other), shapeOf(root)) === 1,
    );
  return countOf(inner, hasTwin) * 2 > inner.length;
}

/** The places at the path of tags that holds the most stored values, and of those the outermost. */
function bestPlaces(places: readonly Place[]): Place[] {
  const byPath = groupBy(places, ({ root }) => pathOf(root));
  const ranked = Array.from(byPath, ([path, atPath]) => ({ path, atPath, merit: valuesHeld(atPath) }));
  const [innermost] = ranked.sort((one, other) => other.merit - one.merit || other.path.length - one.path.length);
  let best = innermost;
  for (;;) {
    const outer = ranked.find(({ path }) => path === best?.path.replace(/^[^<]*</, ""));
    if (!best || !outer || outer === best || outer.merit < best.merit || holdsSeveralOf(best.atPath)) break;
    best = outer;
  }
  // A page may have each row a second time, in a shorter form for small screens.
  const mostHeld = new Map(oneEach(best?.atPath ?? []).map(({ stored, held }) => [stored, held]));
  return best?.atPath.filter(({ stored, held }) => held === mostHeld.get(stored)) ?? [];
}

/** The stored rows of one page, and the new ones among and around them. */
function wholeList(page: Page, known: readonly Element[]): Element[] {
  const members = new Set(known);
  const containers = new Set(known.map(({ parent }) => parent));
  const shape = commonShape(known);
  const isLike = (element: Element) =>
    containers.has(element.parent) && likenessOf(shapeOf(element), shape) >= MIN_ROW_LIKENESS;
  const siblings = page.named((known[0] as Element).name).filter((element) => members.has(element) || isLike(element));
  return withKin(page, outermost(siblings));
}

export function findElements(
  pages: readonly Page[],
  present: Selector,
  extract: Directives,
  rows: readonly ComparedRow[],
): RowSearch {
  const fields = holdersOf(pages, extract, rows);
  // The most telling field may lie outside the row, as in a table with two lines for each.
  const [places = []] = ownHolders(fields, rows)
    .map((own) => placesOf(fields, own))
    .sort((one, other) => valuesHeld(other) - valuesHeld(one));
  const best = bestPlaces(places);
  function givenBy(selector: Selector): Place[] | undefined {
    const matches = new Set(pages.flatMap(({ document }) => rowsOf(document, selector)));
    const given = oneEach(places.filter(({ root }) => matches.has(root)));
    return valuesHeld(given) >= valuesHeld(best) * MIN_COVERED_SHARE ? given : undefined;
  }
  const asItIs = givenBy(present);
  if (asItIs) return { found: asItIs, source: undefined };
  const lists = Array.from(
    groupBy(best, ({ page }) => page),
    ([page, onPage]) => {
      const known = onPage.map(({ root }) => root);
      return { page, rows: wholeList(page, known) };
    },
  );
  const source = selectorForRows(lists);
  return { found: givenBy(selectorOf(source)) ?? [], source };
}
