// Every code that may be the shop's own for its product, with its features.
import type { Origin } from "../../../core/article.ts";
import { appendTo } from "../../../core/lists.ts";
import type { Page } from "../../../html/page.ts";
import { essence } from "../../words.ts";
import { type Candidate, FAR, voteOf } from "./candidates.ts";
import { statedProducts } from "./declared/stated.ts";
import { gtinIn } from "./gtin.ts";
import { shownPricesOf } from "./price/shown-prices.ts";
import { codeAtStart, labelledValuesOf } from "./shown/labelled-values.ts";
import { distanceOf, isOwn, type Placement, placementOf, productLayoutOf } from "./shown/layout.ts";
import { type Box, namesOf, sizeOf, textOf } from "./shown/shown-text.ts";

/** The most trusted first. A candidate is spelled as in its most trusted sighting. */
const SOURCES = ["markup", "label", "element", "variant", "script", "weakLabel", "attribute", "id", "url"] as const;
type Source = (typeof SOURCES)[number];

const isOnPage = (source: Source) => source === "label" || source === "element";

interface CodeSighting {
  source: Source;
  origin: Origin;
  value: string;
  placement?: Placement;
}

const CODE_NAME = /\bsku\b|(?:product|item|article|art)-?(?:code|number|num|no|nr|id|ref)\b|\breference\b|identifier/;
const CODE_ATTRIBUTE = /^(?:data-)?(?:(?:product|item|article)[-_]?(?:sku|id|code|number)|sku(?:[-_]?id)?|pid)$/i;
const LEADING_LABEL = /^\D*[:#]\s*|^\p{L}{3,}\.? (?=\S+$)/u;
/** Whatever `codeAtStart` takes has one of these. */
const MAY_HOLD_CODE = /[\d_-]/;
const MAX_CODE_ELEMENT_CHARS = 50;
const MAX_SIGHTINGS_OF_SOURCE = 8;
const MAX_ATTRIBUTES = 200;
/** A word of an address that has at least four digits, or digits among its letters. */
const ID_IN_URL = /^(?:[a-z]{0,2}\d{4,}|(?=(?:[a-z]*\d){2})[a-z\d]{8,})$/i;
const MAX_ID_CHARS = 30;
const MAX_COUNTED_MENTIONS = 50;

const sighted = (source: Source, origin: Origin, value: string | undefined, placement?: Placement): CodeSighting[] =>
  value === undefined ? [] : [{ source, origin, value, ...(placement && { placement }) }];

function statedCodes(page: Page): CodeSighting[] {
  const shownPrice = shownPricesOf(page).find(({ isPlain }) => isPlain)?.value;
  return statedProducts(page).flatMap(({ origin, sku, productId, offers }) => {
    // The variant that the page has selected is one at the price that it shows.
    const selectedFirst = offers.toSorted((a, b) => Number(b.price === shownPrice) - Number(a.price === shownPrice));
    const source = origin === "script" ? origin : "markup";
    const offered = [...new Set(selectedFirst.flatMap((offer) => offer.sku ?? []))];
    return [
      ...sighted(source, origin, offered.includes(sku ?? "") ? undefined : sku),
      ...offered.flatMap((code) => sighted(offered.length === 1 ? source : "variant", origin, code)),
      ...sighted("id", origin, productId),
    ];
  });
}

function labelledCodes(page: Page): CodeSighting[] {
  const codes = labelledValuesOf(page).filter(({ kind }) => kind !== "brand" && kind !== "gtin");
  return codes.flatMap((code) => sighted(code.kind === "sku" ? "label" : "weakLabel", "page", code.value, code));
}

function readAddress(page: Page): string {
  const url = URL.parse(page.url ?? "");
  return essence(url ? url.pathname + url.search : "");
}

/**
 * The code in an element with a name such as `product-sku`, or one that the page's address repeats. It may follow a
 * label in a language that is not known.
 */
function codeInElement(page: Page, box: Box): string | undefined {
  if (sizeOf(box) === 0 || sizeOf(box) > MAX_CODE_ELEMENT_CHARS) return undefined;
  const { shown } = productLayoutOf(page);
  if (!MAY_HOLD_CODE.test(shown.text.slice(box.start, box.end))) return undefined;
  const text = textOf(shown, box).replace(LEADING_LABEL, "");
  if (codeAtStart(text) !== text) return undefined;
  const isInAddress = /\d{5}/.test(essence(text)) && page.derive(readAddress).includes(essence(text));
  return isInAddress || CODE_NAME.test(namesOf(box.element)) ? text : undefined;
}

function codeInAttribute({ element: { name, attribs } }: Box): string | undefined {
  const isCodeInput = name === "input" && CODE_ATTRIBUTE.test(attribs.name ?? "");
  const attribute = isCodeInput ? "value" : Object.keys(attribs).find((key) => CODE_ATTRIBUTE.test(key));
  const code = attribute && attribs[attribute];
  return code && codeAtStart(code) === code ? code : undefined;
}

function codesInBoxes(page: Page, source: Source, read: (box: Box) => string | undefined): CodeSighting[] {
  const layout = productLayoutOf(page);
  const coded = layout.shown.boxes.filter((box) => read(box) !== undefined);
  return coded
    .slice(0, MAX_ATTRIBUTES)
    .map((box) => ({ code: read(box), placement: placementOf(layout, box) }))
    .filter(({ placement }) => isOwn(placement))
    .sort((a, b) => distanceOf(a.placement) - distanceOf(b.placement))
    .flatMap(({ code, placement }) => sighted(source, "page", code, placement));
}

function codesInUrl(page: Page): CodeSighting[] {
  const url = URL.parse(page.url ?? "");
  const inPath =
    url?.pathname
      .replace(/%\w\w/g, "-")
      .split(/[^a-z\d]+/i)
      .reverse() ?? [];
  const inQuery = [...(url?.searchParams ?? [])].flatMap(([name, value]) => (CODE_ATTRIBUTE.test(name) ? value : []));
  const ids = [...inQuery, ...inPath].filter((word) => word.length <= MAX_ID_CHARS && ID_IN_URL.test(word));
  // In `/lamp-p4711.html` the letter stands for "product".
  return ids.flatMap((id) => sighted("url", "url", id.replace(/^p(?=\d+$)/, "")));
}

function mentionsIn(html: string, code: string): number {
  let mentions = 0;
  for (
    let at = html.indexOf(code);
    at >= 0 && mentions < MAX_COUNTED_MENTIONS;
    at = html.indexOf(code, at + code.length)
  )
    mentions++;
  return mentions;
}

function sightingsBySource(page: Page): CodeSighting[][] {
  const all = [
    ...statedCodes(page),
    ...labelledCodes(page),
    ...codesInBoxes(page, "element", (box) => codeInElement(page, box)),
    ...codesInBoxes(page, "attribute", codeInAttribute),
    ...codesInUrl(page),
  ].filter(({ value }) => essence(value) !== "");
  return SOURCES.map((source) =>
    all.filter((sighting) => sighting.source === source).slice(0, MAX_SIGHTINGS_OF_SOURCE),
  );
}

function readCandidates(page: Page): Candidate<string>[] {
  const bySource = sightingsBySource(page);
  const byKey = new Map<string, CodeSighting[]>();
  for (const sighting of bySource.flat()) appendTo(byKey, essence(sighting.value), sighting);
  const { text } = productLayoutOf(page).shown;
  const showsCode = bySource.flat().some(({ source, placement }) => isOnPage(source) && placement && isOwn(placement));
  const keysBySource = bySource.map((sightings) => sightings.map(({ value }) => essence(value)));
  return Array.from(byKey, ([key, agreeing], rankByTrust) => {
    const { value, origin, source } = agreeing[0] as CodeSighting;
    const placements = agreeing.flatMap(({ placement }) => placement ?? []);
    const features = {
      ...Object.fromEntries(SOURCES.map((name, at) => [name, voteOf(keysBySource[at] ?? [], key)])),
      rankByTrust,
      bestSource: SOURCES.indexOf(source),
      support: new Set(agreeing.map((sighting) => sighting.source)).size,
      distance: Math.min(FAR, ...placements.filter(isOwn).map(distanceOf)),
      isElsewhere: placements.length > 0 && !placements.some(isOwn),
      isShown: text.includes(value),
      // The code that a buyer can read and quote comes before one that only programs see.
      isOutshone: showsCode && !text.includes(value) && !page.derive(readAddress).includes(key),
      isInAddress: page.derive(readAddress).includes(key),
      mentions: mentionsIn(page.html, value),
      chars: key.length,
      isGtin: key.length > 8 && gtinIn(value) !== undefined,
    };
    return { value, origin, features };
  });
}

export const skuCandidates = (page: Page) => page.derive(readCandidates);
